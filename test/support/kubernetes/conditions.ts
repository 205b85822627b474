import { REF } from "../digitalocean.ts";
import type { World } from "../world.ts";

export async function conditionsOf({ api }: World, ref = REF) {
  return Object.fromEntries((await api.status(ref)).conditions!.map((condition) => [condition.type, condition]));
}

export async function statusesOf({ api }: World, ref = REF) {
  return Object.fromEntries((await api.status(ref)).conditions!.map(({ type, status }) => [type, status]));
}
