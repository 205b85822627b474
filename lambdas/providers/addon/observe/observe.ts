import type { AddOnSpec } from "../../../../schemas/kinds/addon/spec.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import { canonicalJson, digestOf, sha256 } from "../../../engine/ids.ts";
import type { Ports } from "../../../engine/ports.ts";
import { type Observation, type ObserveContext, type Observed, observeEach } from "../../../engine/provider.ts";
import type { Kubernetes } from "../../../vendors/kubernetes/client.ts";
import { ClusterView } from "../cluster-view.ts";
import { keptValues, loadObjects, resolveRefs } from "../desired.ts";
import { unknownIgnored } from "../ignored.ts";
import { markOf } from "../live.ts";
import { type AddOnTarget, type Comparison, clusterOf, type Entry, type Facts, renderingOf } from "../model.ts";
import { firstTrouble, toCondition } from "../workloads.ts";
import { Comparer, toBeCreated } from "./compare.ts";
import { findLeaving } from "./leaving.ts";

/** Undefined if the cluster has yet to be made, or is gone. */
export type Enter = (cluster: string, context: ObserveContext) => Promise<Kubernetes | undefined>;

const NOTHING: Comparison = { wanted: [], leaving: [], lacksNamespace: false, refusals: [], warnings: [] };

/** Enters each cluster once, for all its add-ons. */
export async function observe(
  ports: Ports,
  enter: Enter,
  targets: AddOnTarget[],
  context: ObserveContext,
): Promise<Observation<Facts>[]> {
  const clients: Kubernetes[] = [];
  const views = new Map<string, Promise<ClusterView | undefined>>();
  const open = async (cluster: string): Promise<ClusterView | undefined> => {
    const api = await enter(cluster, context);
    if (api) clients.push(api);
    return api && (await ClusterView.open(api, targets.filter((each) => clusterOf(each) === cluster).map(markOf)));
  };
  try {
    return await observeEach(targets, async (target) => {
      const cluster = clusterOf(target);
      views.set(cluster, views.get(cluster) ?? open(cluster));
      const view = await views.get(cluster)?.catch((error: unknown) => {
        // The apply that comes first may be what brings the cluster back.
        if (!(error instanceof SlipwayError && target.alongWith?.includes(cluster))) throw error;
        return undefined;
      });
      return await observeOne(ports, target, view, context);
    });
  } finally {
    for (const api of clients) api.close();
  }
}

async function observeOne(
  ports: Ports,
  target: AddOnTarget,
  view: ClusterView | undefined,
  context: ObserveContext,
): Promise<Observed<Facts>> {
  const { goal, memo } = target;
  const inventory = view && memo?.clusterId === view.id ? memo.inventory : [];
  const presence = view ? "present" : "absent";
  const found = (comparison: Comparison): Observed<Facts> => ({
    presence,
    facts: { clusterId: view?.id, comparison, workloads: undefined },
  });
  if (goal.intent === "apply" && view)
    return { presence, facts: await compare(ports, target, goal.spec, view, inventory, context) };
  if (goal.intent === "apply") {
    const objects = await loadObjects(ports.uploads, goal.spec);
    return found({ ...NOTHING, wanted: objects.map(toBeCreated), refusals: unknownIgnored(target, objects) });
  }

  const leaving = view ? await findLeaving({ view, target, store: ports.store }, inventory, []) : [];
  const hasHooks = goal.intent === "delete" && inventory.some(({ isHook }) => isHook);
  const hooks = hasHooks ? (await loadObjects(ports.uploads, goal.lastSpec)).filter(({ hook }) => hook) : [];
  return found({ ...NOTHING, leaving, wanted: hooks.map(toBeCreated) });
}

async function compare(
  { uploads, store }: Ports,
  target: AddOnTarget,
  spec: AddOnSpec,
  view: ClusterView,
  inventory: Entry[],
  context: ObserveContext,
): Promise<Facts> {
  const { memo, ignored = [] } = target;
  const values = await resolveRefs(target, spec, context);
  const inputs = sha256(canonicalJson([spec, [...values], ...ignored]));
  const facts = { clusterId: view.id, workloads: toCondition(await firstTrouble(view, inventory)) };

  const isAsPlanned =
    memo?.clusterId === view.id && memo.spec === digestOf(spec) && memo.release?.rendering === renderingOf(spec);
  const isVerified = async (entry: Entry): Promise<boolean> => {
    const live = await view.marked(entry);
    return live ? entry.verified === (await view.syncDigest(entry, live, inputs)) : entry.ran !== undefined;
  };
  const verdicts = await Promise.all(inventory.filter(({ isHook }) => !isHook).map(isVerified));
  if (isAsPlanned && verdicts.every(Boolean)) return { ...facts, comparison: undefined };

  const objects = await loadObjects(uploads, spec);
  const kept = await keptValues(view.api, objects, spec, context);
  const sides = { target, spec, objects, values, kept, inputs, inventory, view, store, context };
  return { ...facts, comparison: await new Comparer(sides).compare() };
}
