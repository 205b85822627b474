import { randomBytes } from "node:crypto";
import { draftNew, save } from "./objects.ts";
import { type CplnWorld, find, type Org } from "./state.ts";
import { raiseVersion, type WireObject } from "./wire.ts";

export function ensureServiceAccount(world: CplnWorld, name: string): void {
  if (find(world, "serviceaccount", name)) return;
  save(world, draftNew({ ...world, denied: [] }, "serviceaccount", { name }, "POST"));
}

/** The reply has no name: Terraform's provider cuts it out of the key. */
export function addKey({ org, now }: CplnWorld, account: WireObject, description: string): object {
  const key = serviceAccountKey(org.name, account.name);
  const created = new Date(now).toISOString();
  org.mintedKeys.push(key);
  account.keys = [...(account.keys ?? []), { name: nameOfKey(key), description, created }];
  raiseVersion(account, now);
  return { description, created, key };
}

export function isLiveKey({ mintedKeys, stored }: Org, key: string): boolean {
  return (
    mintedKeys.includes(key) && stored.some(({ object }) => object.keys?.some(({ name }) => name === nameOfKey(key)))
  );
}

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
