import type { Claim } from "../../../../schemas/api/bodies.ts";
import { actionsOf } from "../../../../schemas/api/plan.ts";
import { holdsData } from "../../../../schemas/kinds/addon/objects.ts";
import type { AddOnSpec } from "../../../../schemas/kinds/addon/spec.ts";
import { secondsIn } from "../../../../schemas/values/duration.ts";
import { digestOf } from "../../../engine/ids.ts";
import type { ProviderPlan, Stage } from "../../../engine/provider.ts";
import { type ActionMaker, actionsWithin } from "../../../engine/toolkit/draft.ts";
import { idOf, inTiers, isWorkload } from "../../../vendors/kubernetes/objects.ts";
import {
  type AddOnAction,
  type AddOnTarget,
  type Comparison,
  clusterOf,
  type Facts,
  type Input,
  type Memo,
  renderingOf,
  type Wanted,
} from "../model.ts";
import { adoption, whyNotAdopt } from "./adoption.ts";
import { hookStages } from "./hooks.ts";
import { deletionStages, removalStages, unmark } from "./removal.ts";

type Plan = ProviderPlan<Memo, Input>;

const CALLS_AT_ONCE = 6;

const toStages = (stages: AddOnAction[][]): Stage<Input>[] =>
  stages.filter((actions) => actions.length > 0).map((actions) => ({ actions, concurrency: CALLS_AT_ONCE }));

export function plan(target: AddOnTarget, { clusterId, comparison, workloads }: Facts): Plan {
  const { goal } = target;
  const fresh: Memo = { format: 1, cluster: clusterOf(target), clusterId, inventory: [] };
  const isReplaced = clusterId !== undefined && target.memo !== undefined && target.memo.clusterId !== clusterId;
  const memo = isReplaced ? { ...fresh, spec: target.memo?.spec, isReturning: true } : (target.memo ?? fresh);
  const planned = { stages: [], memo, outputs: {}, conditions: workloads && [workloads] };
  if (comparison === undefined) return { ...planned, outputs: outputsOf(memo) };
  if (goal.intent === "orphan")
    return { ...planned, stages: toStages([comparison.leaving.map(({ entry }) => unmark(entry))]) };
  if (goal.intent === "delete")
    return { ...planned, stages: toStages(deletionStages(goal.lastSpec, memo, comparison)) };

  const isFirst = clusterId === undefined || memo.inventory.length === 0;
  const applied = planApply(goal.spec, goal.claim, target, clusterId ? memo : fresh, comparison, isFirst);
  return { ...planned, ...applied, outputs: outputsOf(applied.memo), missing: clusterId ? [] : [memo.cluster] };
}

function outputsOf({ inventory, cluster }: Memo): Plan["outputs"] {
  return { cluster, objects: inventory.filter(({ isHook }) => !isHook).length };
}

function planApply(
  spec: AddOnSpec,
  claim: Claim | undefined,
  { mark }: AddOnTarget,
  before: Memo,
  comparison: Comparison,
  isFirst: boolean,
): Omit<Plan, "outputs"> {
  const { wanted, leaving } = comparison;
  const foreign = wanted.filter((each) => each.foreign);
  const notOurs = foreign.flatMap((each) => whyNotAdopt(each, claim, mark.serviceId) ?? []);
  const refusals = [...notOurs, ...comparison.refusals];
  if (notOurs.length > 0) return { stages: [], memo: before, refusals, isForeign: true };

  const releases = [...new Set(foreign.flatMap((each) => each.foreign?.helmRelease ?? []))];
  // A release that Helm has installed is upgraded from here on.
  const isFromHelm = releases.length > 0 && !before.release?.rendering;
  const known = isFromHelm ? { ...before, release: { rendering: "helm", number: 0 } } : before;
  const action = actionsWithin<Input>(secondsIn(spec.timeout));
  const work = refusals.length > 0 ? [] : applyStages(spec, known, comparison, isFirst, action);
  // An add-on comes back after its cluster's replacement under every drift policy.
  const upkeep = before.isReturning === true && before.spec === digestOf(spec);
  const stages = toStages([
    // A hook may be an ordinary object too.
    [...new Map(foreign.flatMap((each) => adoption(each, action)).map((each) => [each.key, each])).values()],
    // It changes no value, so it is not drift.
    wanted
      .filter(({ need }) => need === "fields" && refusals.length === 0)
      .map((each) => ({ ...applying(each, action), upkeep: true })),
    ...work.map((actions) => actions.map((each) => ({ ...each, upkeep }))),
  ]);

  const rendering = renderingOf(spec);
  const entries = [...wanted.filter(({ hook }) => hook), ...wanted.filter(({ hook }) => !hook), ...leaving];
  const inventory = [...new Map(entries.flatMap(({ entry }) => (entry ? [[idOf(entry), entry]] : []))).values()];
  const isDone = refusals.length === 0 && actionsOf({ stages }).length === 0;
  const number = (known.release?.number ?? 0) + (known.release?.rendering === rendering ? 0 : 1);
  const done = { release: { rendering, number }, hooksDone: undefined, isReturning: undefined };
  const memo =
    refusals.length > 0 && foreign.length === 0
      ? before
      : { ...known, spec: digestOf(spec), inventory, ...(isDone && done) };
  const warnings = releases.map(
    (name) =>
      `Helm still has a record of release ${name}, so "helm uninstall" would delete these objects. Remove the record with: kubectl delete secret -n ${spec.namespace} -l owner=helm,name=${name}`,
  );
  return { stages, memo, refusals, warnings: [...comparison.warnings, ...warnings] };
}

function applying(
  { need, title, index, entry, changes, isAutoscaled }: Wanted,
  action: ActionMaker<Input>,
): AddOnAction {
  const verb = need === "fields" ? "Take over the fields of" : need === "create" ? "Create" : "Update";
  const input = { do: "apply", index, wasMarked: entry?.wasMarked, isAutoscaled } as const;
  return action(`${need === "fields" ? need : "apply"}:${index}:${title}`, `${verb} ${title}`, input, "safe", changes);
}

function applyStages(
  { namespace, ...spec }: AddOnSpec,
  memo: Memo,
  { wanted, leaving, lacksNamespace }: Comparison,
  isFirst: boolean,
  action: ActionMaker<Input>,
): AddOnAction[][] {
  const rendering = renderingOf({ namespace, ...spec });
  const hooks = (when: "pre" | "post"): AddOnAction[][] =>
    memo.release?.rendering === rendering
      ? []
      : hookStages(
          `${when}-${memo.release?.rendering ? "upgrade" : "install"}`,
          wanted,
          memo,
          rendering,
          secondsIn(spec.timeout),
        );
  const ordinary = wanted.filter(({ hook }) => !hook).sort((a, b) => a.index - b.index);
  const changing = ordinary.filter(({ need }) => need === "create" || need === "update");
  const [foundation = [], ...rest] = inTiers(changing, (each) => each).map((tier) =>
    tier.map((each) => applying(each, action)),
  );
  // A first plan names it even if it exists, so that a preview without a cluster reads the same.
  const needsNamespace =
    namespace !== "default" &&
    (isFirst || lacksNamespace) &&
    !ordinary.some(({ title }) => title === `Namespace ${namespace}`);
  if (needsNamespace) {
    foundation.unshift(
      action(`namespace:${namespace}`, `Create namespace ${namespace}, unless it exists`, {
        do: "namespace",
        name: namespace,
      }),
    );
  }

  const first = [foundation, ...hooks("pre"), ...rest];
  const last = [
    ...hooks("post"),
    ...removalStages(leaving, action, (entry) => (holdsData(entry) ? "destructive" : "disruptive")),
  ];
  const mustWait = [...first, ...last].flat().length > 0 && ordinary.some(isWorkload);
  const workloads = ordinary.filter(isWorkload).flatMap(({ entry }) => entry ?? []);
  return [...first, mustWait ? [action("await", "Wait for the workloads", { do: "await", workloads })] : [], ...last];
}
