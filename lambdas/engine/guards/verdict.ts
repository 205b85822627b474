import { type Action, actionsOf, actionsToApprove, needsSecondPerson } from "../../../schemas/api/plan.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { demandsOnSettings } from "../../../schemas/kinds/settings/approvals.ts";
import { SETTINGS, type Settings } from "../../../schemas/kinds/settings/kind.ts";
import { startedSteps } from "../loop/step-log.ts";
import type { Ports } from "../ports.ts";
import type { ProviderPlan } from "../provider.ts";
import type { OperationRecord, ResourceRecord } from "../records.ts";
import { describeOpening, type Verdict } from "../rules/decisions.ts";
import { unprotectActions } from "../rules/record-changes.ts";
import { readSettings } from "../settings.ts";
import { withDemands } from "./approvals.ts";
import { liftingActions } from "./lifting.ts";
import { whyNoSecondPerson } from "./people.ts";
import { checkRules, costOf } from "./rules.ts";
import { guardsOn, hasGuards, readSubject } from "./select.ts";
import { nextOpening } from "./windows.ts";

export async function verdictOn(
  ports: Ports,
  operation: OperationRecord,
  stored: ResourceRecord | undefined,
  plan: ProviderPlan,
): Promise<Verdict> {
  const { store, clock } = ports;
  const { type, desired, resource: ref, steps, hasPassedGuards, isProbe } = operation;
  const unguarded = [...plan.stages, { actions: unprotectActions(desired) }];
  const settings = await readSettings(ports);
  const isSettings = ref.kind === SETTINGS.kind;
  if (isProbe || !(hasGuards(settings) || isSettings))
    return { stages: unguarded, approval: desired.approval, warnings: [] };

  const subject = await readSubject(store, ref.kind, desired, stored);
  const resource = await store.documents.get<Resource>(desired.revision);
  const after = guardsOn(settings, subject, desired.labels);
  const before = guardsOn(settings, subject, subject.applied?.metadata.labels ?? desired.labels);
  const incoming = isSettings ? demandsOnSettings(resource.spec as Settings) : [];
  const demands = [...before.approvals, ...after.approvals, ...incoming];
  // What is left of work that has begun may have other keys than those that were approved.
  const mark = (action: Action): Action =>
    hasPassedGuards && action.risk !== "destructive" ? action : withDemands(action, demands);
  const stages = [...unguarded, { actions: liftingActions(settings, subject, desired) }].map(({ actions }) => ({
    actions: actions.map(mark),
  }));

  const work = actionsOf(plan).filter(({ upkeep }) => !upkeep);
  const facts = { resource, clusterLabels: subject.clusterLabels, actions: work, cost: costOf(stored, plan) };
  const isJudged = type === "apply" && startedSteps(steps).length === 0;
  const { failure, warnings } = checkRules(isJudged ? after.rules : [], facts, subject.applied, before.rules);

  const isGuarded = work.some(({ risk, countdown }) => risk !== "safe" && !countdown);
  // A restore is for an emergency, and forgetting a resource disrupts nothing.
  const isTimed = isGuarded && !hasPassedGuards && !desired.restore && type !== "orphan";
  const opensAt = isTimed ? nextOpening(settings, subject, desired, clock.now()) : undefined;
  if (opensAt)
    warnings.push(`It ${desired.skipsWindow ? "goes ahead of" : "has to wait for"} ${describeOpening(opensAt)}.`);

  const needsTwo = needsSecondPerson(actionsToApprove({ stages }));
  if (needsTwo) warnings.push("It needs the approval of a second person.");
  else if (actionsToApprove({ stages }).some(({ risk }) => risk !== "destructive"))
    warnings.push("Its disruptive actions need approval.");
  const { approval, submittedBy } = desired;
  // A time to live had its second person when it was approved.
  const isLacking =
    needsTwo && approval?.actions !== "all" && approval && whyNoSecondPerson(approval.by, submittedBy, settings);
  const windowOpensAt = desired.skipsWindow ? undefined : opensAt;
  return { stages, failure, warnings, approval: isLacking ? undefined : approval, windowOpensAt, isGuarded };
}
