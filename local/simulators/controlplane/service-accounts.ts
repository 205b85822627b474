import { raiseVersion } from "./envelope.ts";
import { nameOfKey, serviceAccountKey } from "./keys.ts";
import { draftNew, save } from "./objects.ts";
import { find, type Org, type World } from "./state.ts";
import type { WireObject } from "./wire.ts";

export function ensureServiceAccount(world: World, name: string): void {
  if (find(world, "serviceaccount", name)) return;
  save(world, draftNew({ ...world, denied: [] }, "serviceaccount", { name }, "POST"));
}

/** The reply has no name: Terraform's provider cuts it out of the key. */
export function addKey({ org, now }: World, account: WireObject, description: string): object {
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
