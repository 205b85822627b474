import pLimit from "p-limit";
import { isKept } from "../../../../schemas/kinds/addon/hooks.ts";
import { CRD, groupOf, typeOf } from "../../../../schemas/kinds/addon/objects.ts";
import { formatRef, parseRef } from "../../../../schemas/kinds/registry.ts";
import type { Store } from "../../../engine/ports.ts";
import { contentsOf } from "../../../engine/rules/dependencies.ts";
import { Discovery } from "../../../vendors/kubernetes/discovery.ts";
import { type Address, pathOf } from "../../../vendors/kubernetes/objects.ts";
import type { ClusterView } from "../cluster-view.ts";
import { liveSchema, markOf, markOn } from "../live.ts";
import { type AddOnTarget, clusterOf, type Entry, type Leaving, memoSchema } from "../model.ts";

const CALLS_AT_ONCE = 6;

interface Scope {
  view: ClusterView;
  target: AddOnTarget;
  store: Store;
}

/**
 * Those of the entries that exist and have the add-on's mark. Any other is not Slipway's to delete. A namespace or a CRD
 * is kept if deleting it would take along an object that stays, of this add-on or of another.
 */
export async function findLeaving(
  { view: { api }, target, store }: Scope,
  entries: Entry[],
  staying: Address[],
): Promise<Leaving[]> {
  const discovery = new Discovery(api);
  const found = await pLimit(CALLS_AT_ONCE).map(entries, async (known) => {
    const entry = await discovery.stillServed(known);
    const live = entry && (await api.get(pathOf(entry), liveSchema));
    if (!entry || !live || markOn(live) !== markOf(target)) return [];
    return { entry: { ...entry, verified: undefined }, isKept: isKept(live) };
  });
  const leaving = found.flat();
  if (!leaving.some(({ entry }) => ["Namespace", CRD].includes(typeOf(entry)))) return leaving;

  const kept = leaving.flatMap(({ entry, isKept }) => (isKept ? entry : []));
  const needing = [...staying, ...kept, ...(await othersObjects(store, target))];
  const isNeeded = (entry: Entry): boolean =>
    typeOf(entry) === CRD
      ? needing.some((each) => `${each.plural}.${groupOf(each)}` === entry.name)
      : typeOf(entry) === "Namespace" &&
        (entry.name === target.goal.spec?.namespace || needing.some(({ namespace }) => namespace === entry.name));
  return leaving.map(({ entry, isKept }) => ({ entry, isKept: isKept || isNeeded(entry) }));
}

/** An add-on whose deletion is approved has nothing that stays. */
async function othersObjects(store: Store, target: AddOnTarget): Promise<Entry[]> {
  const cluster = parseRef(clusterOf(target));
  const addOns = cluster ? await contentsOf(store, cluster) : [];
  return addOns
    .filter(({ name, desired }) => name !== target.name && !(desired.intent === "delete" && desired.approval))
    .filter((addOn) => target.goal.intent !== "delete" || !target.alongWith?.includes(formatRef(addOn)))
    .flatMap(({ memo }) => memoSchema.optional().parse(memo)?.inventory ?? []);
}
