import { randomBytes } from "node:crypto";

/** A key in the form that clients take apart: the first segment names the key, and the second its org and account. */
export function serviceAccountKey(org: string, account: string, id = randomBytes(8).toString("hex")): string {
  const owner = Buffer.from(`${org}.${account}.${id}`).toString("base64url");
  return `s${id}.${owner}.simulated${Buffer.from(id).toString("base64url")}`;
}

export function nameOfKey(key: string): string {
  return key.split(".")[0] ?? "";
}

export function orgOfKey(key: string): string | undefined {
  const owner = key.startsWith("s") ? key.split(".")[1] : undefined;
  return owner && Buffer.from(owner, "base64url").toString().split(".")[0];
}
