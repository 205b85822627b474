import { needsNodes } from "../../../../schemas/kinds/controlplane/mk8s.ts";
import { digestOf } from "../../../engine/ids.ts";
import type { ProviderPlan } from "../../../engine/provider.ts";
import { inOrder, toPlan } from "../../../engine/toolkit/draft.ts";
import { mayClaim, notOurs } from "../../../engine/toolkit/ownership.ts";
import type { CplnObject } from "../../../vendors/controlplane/client.ts";
import { isCreatePending } from "../../../vendors/pending-creates.ts";
import { type Difference, hideSecretsIn } from "../compare.ts";
import {
  apiServerUrl,
  assessRisk,
  type CplnKind,
  droppedPools,
  isEnvelope,
  specSchemaFor,
  toOutputs,
} from "../kinds.ts";
import {
  type CplnFacts,
  type CplnInput,
  type CplnMemo,
  type CplnSpec,
  type CplnTarget,
  parseKubeconfigSource,
} from "../model.ts";
import { ownFields } from "../resource.ts";
import { isProtected, markOn, markValue, PROTECTED_TAG } from "../tags.ts";
import { checkSpec, checkUpgrade, creationProblems, replacementWarnings } from "./checks.ts";
import { action, type CplnDraft, type PlanContext, toChange } from "./draft.ts";
import { planKubeconfig, revocations } from "./keys.ts";

export function plan(
  kind: CplnKind,
  target: CplnTarget,
  facts: CplnFacts,
  now: number,
): ProviderPlan<CplnMemo, CplnInput> {
  const { live, org } = facts;
  const own = live && markOn(live) === markValue(target.mark) ? live : undefined;
  const known = own ?? (live?.id === target.memo?.id ? live : undefined);
  const context = { ...facts, kind, target, now, title: `${kind.noun} ${target.name}` };
  const askedAt = live === undefined && isCreatePending(target.memo?.askedAt, now) ? target.memo?.askedAt : undefined;
  const memo: CplnMemo = { format: 1, org, id: known?.id, askedAt, keyAccounts: target.memo?.keyAccounts };
  const planned = toPlan(draft(context, own, known !== undefined), memo, known ? toOutputs(known, org) : {});
  return { ...planned, needsNodes: kind.wire === "mk8s" && needsNodes(target.goal.spec) };
}

function draft(context: PlanContext, own: CplnObject | undefined, wasOurs: boolean): CplnDraft {
  const { live, target, title } = context;
  const { goal } = target;
  // Keys are revoked even for an orphan, since nobody else knows what they are for.
  const revoking: CplnDraft = { stages: [revocations(context)] };
  // A deletion waits while a create may still take effect, or its object would be left unmanaged.
  if (goal.intent !== "apply" && live === undefined && isCreatePending(target.memo?.askedAt, context.now)) {
    const summary = `Wait for the ${title} that Control Plane was asked for, in case it appears`;
    return { stages: [[action("await-answer", summary, { do: "await-answer" })]] };
  }
  if (goal.intent === "orphan") {
    const unmarking = own ? [action("unmark", `Take the ownership tag off ${title}`, { do: "unmark" })] : [];
    return inOrder(revoking, { stages: [unmarking] });
  }

  const refusal: CplnDraft = { refusals: [notOurs(title, live && markOn(live), wasOurs)], isForeign: true };
  if (goal.intent === "delete") {
    if (own) return inOrder(planRemoval(context, own), revoking);
    return wasOurs ? refusal : revoking;
  }

  const checks = checkSpec(context, goal.spec);
  if (live === undefined) return inOrder(checks, planCreation(context, goal.spec));
  if (own) return inOrder(checks, planOwned(context, goal.spec, own));
  if (!mayClaim(goal.claim, markOn(live))) return refusal;
  const summary = `${markOn(live) ? "Take over" : "Adopt"} ${title}, by putting the ownership tag on it`;
  const marking = action(`mark:${live.id}`, summary, { do: "mark", id: live.id, seen: markOn(live) });
  return inOrder(checks, { stages: [[{ ...marking, adopts: true }]] }, planOwned(context, goal.spec, live));
}

function planCreation(context: PlanContext, spec: CplnSpec): CplnDraft {
  const { kind, org, title } = context;
  const shown = Object.entries(hideSecretsIn(specSchemaFor(kind), ownFields(spec)));
  const creation = action(
    "create",
    `Create ${title} in org ${org}`,
    { do: "create" },
    "safe",
    shown.map(([field, to]) => ({ field, to })),
  );
  return inOrder(
    { stages: [[creation]], refusals: creationProblems(context, spec), memo: { awaitsReady: kind.wire === "mk8s" } },
    planKubeconfig(context, spec, undefined),
  );
}

function planOwned(context: PlanContext, spec: CplnSpec, live: CplnObject): CplnDraft {
  const { kind, target, title, differences, readiness } = context;
  if (target.memo?.deleting && target.memo.id === live.id) {
    return inOrder(planRemoval(context, live), planCreation(context, spec));
  }
  const isCluster = kind.wire === "mk8s";
  const upkeep = planKubeconfig(context, spec, live);
  // A new account's key is issued last. Checks use the last applied spec, and would revoke it if the update failed.
  const switchesAccount = parseKubeconfigSource(target.kubeconfig)?.account !== spec.kubeconfigServiceAccount;
  const replacing = differences.filter(({ fixed }) => fixed);
  if (replacing.length > 0) {
    // Approval may take long, so the old cluster's kubeconfig is still renewed, and the creation must not revoke its
    // keys.
    const creation = planCreation(
      { ...context, keys: new Map([...context.keys.keys()].map((name) => [name, []])) },
      spec,
    );
    return inOrder(
      { stages: apiServerUrl(live) && !switchesAccount ? upkeep.stages : [] },
      planRemoval(context, live, replacing),
      creation,
      { memo: upkeep.memo, warnings: replacementWarnings(context) },
    );
  }

  // An update may be what mends a cluster that never became ready, so it is not made to wait for that.
  const isAwaited = target.memo?.awaitsReady && readiness?.ready === false;
  const isReady = !isCluster || (apiServerUrl(live) !== undefined && !isAwaited);
  const update = planUpdate(context, live);
  const waiting = action(`await:${live.id}`, `Wait for ${title}`, { do: "await" });
  const awaitsReady = isCluster && (!isReady || !differences.every(isEnvelope));
  if (isReady && switchesAccount) return inOrder(update, upkeep, { memo: { awaitsReady } });
  return isReady
    ? inOrder(upkeep, update, { memo: { awaitsReady } })
    : inOrder(update, { stages: [[waiting]], memo: { awaitsReady } }, upkeep);
}

function planUpdate(context: PlanContext, live: CplnObject): CplnDraft {
  const { kind, title, differences, children } = context;
  if (differences.length === 0) return {};
  const hasWorkloads = children.some((child) => child.startsWith("workload/"));
  const risk = assessRisk(differences, (difference) => kind.disrupts(difference, hasWorkloads));
  const drops = droppedPools(differences);
  const changes = differences.map(toChange);
  const update = action(
    drops.length > 0
      ? `drop-pools:${live.id}:${digestOf(drops)}`
      : `update:${live.id}:${risk}:${digestOf(changes.map(({ field, to }) => [field, to]))}`,
    drops.length > 0 ? `Change ${title}, and remove its pool ${drops.join(" and ")}` : `Change ${title}`,
    { do: "update", risk, drops, hasWorkloads },
    risk,
    changes,
  );
  return inOrder({ stages: [[update]] }, checkUpgrade(context));
}

/** Deletes the object: for good, or because of `replacing`. */
function planRemoval(
  { target, title, children }: PlanContext,
  live: CplnObject,
  replacing: Difference[] = [],
): CplnDraft {
  const { memo } = target;
  const { id } = live;
  if (memo?.deleting && memo.id === id) {
    const waiting = action(`gone:${id}`, `Wait until ${title} is gone`, { do: "delete", id, children });
    return { stages: [[waiting]], memo: { deleting: true } };
  }
  if (isProtected(live)) {
    const remedy = `Set the tag to false in spec.tags, and apply that first.`;
    return { refusals: [{ message: `The tag ${PROTECTED_TAG} forbids deleting ${title}.`, remedy }] };
  }
  if (live.origin === "builtin") {
    const remedy =
      replacing.length > 0 ? `Set provider to ${live.provider}.` : "Forget it with: slipway delete --orphan";
    return { refusals: [{ message: `Control Plane's own ${title} cannot be deleted or replaced.`, remedy }] };
  }

  const doomed = [...new Set([...(memo?.doomed ?? []), ...children])].sort();
  const reasons = replacing.map(toChange);
  const fields = reasons.map(({ field }) => field).join(", ");
  const deletion = action(
    // An approval names the key, and so covers these reasons and these children alone.
    `${fields ? "replace" : "delete"}:${id}:${digestOf([reasons.map(({ field, to }) => [field, to]), doomed])}`,
    fields ? `Delete ${title} to make it anew, since it cannot change its ${fields}` : `Delete ${title}`,
    { do: "delete", id, children: doomed },
    "destructive",
    [...reasons, ...children.map((child) => child.split("/")).map(([field = "", from]) => ({ field, from }))],
  );
  return {
    stages: [[{ ...deletion, replaces: fields !== "" }]],
    warnings: children.some((child) => child.startsWith("volumeset/"))
      ? ["The data in its volume sets goes with it."]
      : [],
    memo: { doomed },
  };
}
