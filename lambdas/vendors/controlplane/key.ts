/** Whose a service account key is. Other tokens do not say. */
export function ownerOfKey(token: string): { org: string; account: string } | undefined {
  const [name, encoded = ""] = token.split(".");
  const [, org, account] = /^([a-z0-9-]+)\.([a-z0-9-]+)\./.exec(Buffer.from(encoded, "base64url").toString()) ?? [];
  return name?.startsWith("s") && org && account ? { org, account } : undefined;
}

/** What the key is listed and revoked by. It is no secret. */
export function nameOfKey(key: string): string {
  return key.split(".")[0] ?? "";
}
