import pLimit from "p-limit";
import { isKept } from "../../../../schemas/kinds/addon/hooks.ts";
import { Discovery } from "../../../vendors/kubernetes/discovery.ts";
import { pathOf } from "../../../vendors/kubernetes/objects.ts";
import type { ClusterView } from "../cluster-view.ts";
import { liveSchema, markOf, markOn } from "../live.ts";
import type { AddOnTarget, Entry, Leaving } from "../model.ts";

const CALLS_AT_ONCE = 6;

/** Those of the entries that exist and have the add-on's mark. Any other is not Slipway's to delete. */
export async function findLeaving({ api }: ClusterView, target: AddOnTarget, entries: Entry[]): Promise<Leaving[]> {
  const discovery = new Discovery(api);
  const found = await pLimit(CALLS_AT_ONCE).map(entries, async (known) => {
    const entry = await discovery.stillServed(known);
    const live = entry && (await api.get(pathOf(entry), liveSchema));
    if (!entry || !live || markOn(live) !== markOf(target)) return [];
    return { entry: { ...entry, verified: undefined }, isKept: isKept(live) };
  });
  return found.flat();
}
