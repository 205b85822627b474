import { actionsOf, actionsToApprove } from "../../../schemas/api/plan.ts";
import type { Failure } from "../../../schemas/api/problem.ts";
import { KINDS } from "../../../schemas/kinds/registry.ts";
import { startedSteps } from "../loop/step-log.ts";
import type { Ports } from "../ports.ts";
import type { ProviderPlan } from "../provider.ts";
import type { OperationRecord, ResourceRecord } from "../records.ts";
import { describeOpening } from "../rules/decisions.ts";
import { readSettings } from "../settings.ts";
import { withDemands } from "./approvals.ts";
import { checkRules, costOf } from "./rules.ts";
import { guardsOn, hasGuards, readSubject } from "./select.ts";
import { nextOpening } from "./windows.ts";

/** A scaling is for now, and cannot wait for a window or an approval. So it is refused where an apply would wait. */
export async function refusalOfScaling(
  ports: Ports,
  { scale, desired, steps }: OperationRecord,
  stored: ResourceRecord | undefined,
  plan: ProviderPlan,
): Promise<Failure | undefined> {
  if (scale === undefined || stored === undefined || startedSteps(steps).length > 0) return undefined;
  const settings = await readSettings(ports);
  const subject = hasGuards(settings) && (await readSubject(ports.store, stored.kind, desired, stored));
  if (!subject || subject.applied === undefined) return undefined;

  const { applied, clusterLabels } = subject;
  const { rules, approvals } = guardsOn(settings, subject, applied.metadata.labels);
  const { withCount } = KINDS[stored.kind].scaling ?? {};
  const scaled = (from: unknown, counts: { pool: string; count: number }[]): unknown =>
    counts.reduce((spec, { pool, count }) => withCount?.(spec, pool, count) ?? spec, from);
  const held = { ...applied, spec: scaled(applied.spec, stored.holds ?? []) };
  const actions = actionsOf(plan).map((action) => withDemands(action, approvals));
  const facts = {
    resource: { ...held, spec: scaled(held.spec, scale) },
    clusterLabels,
    actions,
    cost: costOf(stored, plan),
  };
  const { failure } = checkRules(rules, facts, held, rules);
  if (failure || actions.every(({ risk }) => risk === "safe")) return failure;

  const opensAt = nextOpening(settings, subject, desired, ports.clock.now());
  const wait =
    actionsToApprove({ stages: [{ actions }] }).length > 0 ? "approval" : opensAt && describeOpening(opensAt);
  if (!wait) return undefined;
  const message = `Taking nodes away is disruptive, and has to wait for ${wait}.`;
  return { code: "Guarded", step: "plan", message, remedy: "Put the count in its file, and apply that." };
}
