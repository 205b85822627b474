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

const KEEP_TTL: Action = {
  key: "keep-ttl",
  summary: "Keep the countdown to its deletion",
  risk: "destructive",
  changes: [],
};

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
  const incoming = isSettings && type === "apply" ? (resource.spec as Settings) : {};
  const demands = [...before.approvals, ...after.approvals, ...demandsOnSettings(incoming)];
  // A countdown that was approved under other labels has not had what these demand.
  const isCounting = type === "apply" && stored?.expiry !== undefined && stored.expiry.ttl === desired.policy.ttl;
  const gainsDemand = after.approvals.some((demand) => demand.secondPerson && !before.approvals.includes(demand));
  const consequences = [
    ...liftingActions(settings, subject, desired),
    ...(isCounting && gainsDemand ? [KEEP_TTL] : []),
  ];
  // What is left of work that has begun may have other keys than those that were approved.
  const mark = (action: Action): Action =>
    hasPassedGuards && action.risk !== "destructive" ? action : withDemands(action, demands);
  const stages = [...unguarded, { actions: consequences }].map(({ actions }) => ({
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
  // Whoever approves new settings has to count as a person under them too, or could not undo them.
  const judges = demandsOnSettings(incoming).some(({ secondPerson }) => secondPerson)
    ? [settings, incoming]
    : [settings];
  // The deletion at the end of a countdown is approved whole, and was judged when that began.
  const isJudging = needsTwo && approval !== undefined && approval.actions !== "all";
  const [lack] = isJudging ? judges.flatMap((roles) => whyNoSecondPerson(approval.by, submittedBy, roles) ?? []) : [];
  if (lack) warnings.push(`Its approval does not count. ${lack.message} ${lack.remedy}`);
  const windowOpensAt = desired.skipsWindow ? undefined : opensAt;
  return { stages, failure, warnings, approval: lack ? undefined : approval, windowOpensAt, isGuarded };
}
