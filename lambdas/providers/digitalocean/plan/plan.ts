import type { Claim } from "../../../../schemas/api/bodies.ts";
import type { Problem } from "../../../../schemas/api/problem.ts";
import { isKubeconfigDue, type ProviderPlan } from "../../../engine/provider.ts";
import { inOrder, toPlan } from "../../../engine/toolkit/draft.ts";
import { mayClaim, notOurs } from "../../../engine/toolkit/ownership.ts";
import { markTag } from "../../../vendors/digitalocean/mark.ts";
import type { Cluster } from "../../../vendors/digitalocean/wire.ts";
import { compareCluster, named } from "../differences.ts";
import { specFor } from "../ignored.ts";
import { type DoksFacts, type DoksInput, type DoksMemo, type DoksTarget, kubeconfigSource } from "../model.ts";
import type { NamedSpec } from "../settings.ts";
import { describeState, healthProblem, toOutputs } from "../status.ts";
import { markOn } from "../tags.ts";
import { costSaved, pricesToKeep, runningCost } from "./cost.ts";
import { awaitAnswer, pendingCreates, planCreation, removeDuplicates } from "./creation.ts";
import { action, type DoksDraft, kubeconfigAction } from "./draft.ts";
import { planPools } from "./pools.ts";
import { planRemoval, replacementWarnings } from "./removal.ts";
import { planSettings } from "./settings.ts";
import { aheadOfSpec, planUpgrade, UPGRADE_TIMEOUT_SECONDS } from "./upgrade.ts";

export function plan(target: DoksTarget, facts: DoksFacts, now: number): ProviderPlan<DoksMemo, DoksInput> {
  const { accountId, cluster } = facts;
  const latest = target.goal.spec?.version === "latest" ? target.memo?.latest : undefined;
  const prices = pricesToKeep(target, facts);
  const memo: DoksMemo = { format: 1, accountId, ...pendingCreates(target, facts, now), latest, prices };
  const priced = cluster ?? (target.goal.intent === "apply" && target.goal.claim ? facts.namesake : undefined);
  const outputs = { ...(cluster && toOutputs(cluster)), ...(priced && { monthlyCost: runningCost(priced, prices) }) };
  const whole = inOrder(draft(target, facts, now), removeDuplicates(target, facts));
  return { ...toPlan(whole, memo, outputs), needsNodes: true };
}

function draft(target: DoksTarget, facts: DoksFacts, now: number): DoksDraft {
  const { goal } = target;
  const { cluster, namesake } = facts;
  const isOurs = cluster !== undefined && markOn(cluster) === markTag(target.mark);
  if (goal.intent !== "apply" && cluster === undefined) return awaitAnswer(target, facts, now);
  if (goal.intent === "orphan") {
    if (!isOurs || cluster.status.state === "deleting") return {};
    return { stages: [[action("unmark", `Take the ownership tag off cluster ${cluster.name}`, { do: "unmark" })]] };
  }
  if (goal.intent === "delete") {
    if (cluster === undefined) return {};
    return isOurs
      ? inOrder(planRemoval(cluster, goal.lastSpec, facts), costSaved(cluster, target.memo?.prices))
      : { refusals: [notOurs(`cluster ${cluster.name}`, markOn(cluster), true)] };
  }

  const spec = named(target, goal.spec);
  const planFor = (live: Cluster): DoksDraft =>
    inOrder(planOwned(target, spec, live, facts, now), {
      degraded: healthProblem(live),
      warnings: aheadOfSpec(specFor(target, spec, live), live),
    });
  if (isOurs) return planFor(cluster);
  const foreign = cluster ?? namesake;
  if (foreign === undefined) return planCreation(target, spec, facts);
  const refusal = whyNotAdopt(foreign, spec, goal.claim, cluster !== undefined);
  return refusal ? { refusals: [refusal], isForeign: true } : inOrder(adoption(foreign), planFor(foreign));
}

function whyNotAdopt(
  cluster: Cluster,
  spec: NamedSpec,
  claim: Claim | undefined,
  wasOurs: boolean,
): Problem | undefined {
  const { name, region, status } = cluster;
  if (status.state === "deleting") {
    return { message: `Someone is deleting a cluster named ${name}.`, remedy: "Apply it again when that is gone." };
  }
  if (!wasOurs && region !== spec.region) {
    const remedy = `Choose another name, or set the region to ${region} to adopt that cluster.`;
    return { message: `The account has a cluster named ${name} in ${region}.`, remedy };
  }
  return mayClaim(claim, markOn(cluster)) ? undefined : notOurs(`cluster ${name}`, markOn(cluster), wasOurs);
}

function adoption(cluster: Cluster): DoksDraft {
  const seen = markOn(cluster);
  const summary = `${seen ? "Take over" : "Adopt"} cluster ${cluster.name}, by putting the ownership tag on it`;
  const marking = action(`mark:${cluster.id}`, summary, { do: "mark", clusterId: cluster.id, seen });
  return { stages: [[{ ...marking, adopts: true }]] };
}

function planOwned(target: DoksTarget, spec: NamedSpec, cluster: Cluster, facts: DoksFacts, now: number): DoksDraft {
  const { state } = cluster.status;
  if (state === "deleting")
    return inOrder(planRemoval(cluster, spec, facts), planCreation(target, spec, facts, cluster));

  const differences = compareCluster(target, spec, cluster);
  if (differences.replacing.length > 0) {
    const { namesake } = facts;
    const clash = { message: `The account has another cluster named ${spec.name}.`, remedy: "Choose another name." };
    return inOrder(
      { refusals: namesake && namesake.id !== cluster.id ? [clash] : [] },
      // Approval may take long, so the old cluster's kubeconfig is still renewed.
      state === "running" ? upkeep(target, spec, cluster, now, ":outgoing") : {},
      planRemoval(cluster, spec, facts, differences.replacing),
      planCreation(target, spec, facts, cluster),
      { warnings: replacementWarnings(spec, cluster) },
    );
  }
  if (state === "error") {
    const message = `DigitalOcean reports the cluster as ${describeState(cluster)}.`;
    return { refusals: [{ message, remedy: "Ask DigitalOcean's support, or delete it and apply again." }] };
  }

  const work = inOrder(
    planSettings(differences.spec, cluster),
    { memo: { connectsRegistry: (target.memo?.connectsRegistry && !cluster.registry_enabled) || undefined } },
    differences.mayUpgrade ? planUpgrade(target, spec, cluster, facts) : {},
    planPools(target, differences.spec, differences, facts),
  );
  return inOrder(waitUntilSettled(target, cluster, work), upkeep(target, spec, cluster, now), work);
}

/** An upgrade that DigitalOcean has begun by itself is waited for only if something has to be changed. */
export function waitUntilSettled({ memo }: DoksTarget, cluster: Cluster, work: DoksDraft): DoksDraft {
  const { state } = cluster.status;
  const waiting = action(`await:${cluster.id}`, `Wait for cluster ${cluster.name}`, { do: "await" });
  if (state === "provisioning" || !cluster.endpoint) return { stages: [[waiting]] };
  if (state !== "upgrading" || !(memo?.upgrading || work.stages?.flat().length)) return {};
  return { stages: [[{ ...waiting, timeoutSeconds: UPGRADE_TIMEOUT_SECONDS }]], memo: { upgrading: memo?.upgrading } };
}

function upkeep(target: DoksTarget, spec: NamedSpec, cluster: Cluster, now: number, keySuffix = ""): DoksDraft {
  if (!isKubeconfigDue(target.kubeconfig, kubeconfigSource(cluster, spec), now)) return {};
  const renewal = kubeconfigAction(target, target.kubeconfig ? "Renew the kubeconfig" : "Store the kubeconfig");
  return { stages: [[{ ...renewal, key: renewal.key + keySuffix, upkeep: true }]] };
}
