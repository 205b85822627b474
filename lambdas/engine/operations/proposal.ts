import { actionsOf, type Plan } from "../../../schemas/api/plan.ts";
import { iso } from "../clock.ts";
import { verdictOn } from "../guards/verdict.ts";
import { foresee } from "../health/inspect.ts";
import { withCountdown } from "../loop/countdown.ts";
import type { Planned, StepScope } from "../loop/observe.ts";
import { planForDisplay } from "../loop/proceed.ts";
import type { ProviderPlan } from "../provider.ts";
import type { ResourceRecord } from "../records.ts";
import { adoptionPart, isAdoption, type Verdict } from "../rules/decisions.ts";
import { type Blocker, missingBlocker } from "../rules/dependencies.ts";
import { recordChanges } from "../rules/record-changes.ts";
import { warningsAbout } from "./warnings.ts";

/** What a submission would do. A preview and the change itself work it out alike. */
export interface Proposal {
  /** All that differs from the spec. */
  whole: ProviderPlan;
  /** The part of it that runs, which for an adoption is only the mark. */
  plan: ProviderPlan;
  adopts: boolean;
  blockers: Blocker[];
  verdict: Verdict;
  /** What a reviewed plan's fingerprint is taken from. */
  redacted: Pick<ProviderPlan, "stages">;
  describe(): Promise<Plan>;
}

/** `dependencies` are the other resources that it would have to wait for. */
export async function propose(
  { ports, lease: { operation }, session }: StepScope,
  stored: ResourceRecord | undefined,
  { presence, plan: providers }: Planned,
  dependencies: Blocker[],
): Promise<Proposal> {
  const whole = withCountdown(providers, operation, stored);
  const adopts = presence === "present" && isAdoption(whole, operation.desired, stored);
  const plan = adopts ? adoptionPart(whole) : whole;
  const hasWork = operation.type === "delete" || actionsOf(plan).some(({ upkeep }) => !upkeep);
  const blockers = hasWork ? [...dependencies, ...(plan.missing ?? []).map(missingBlocker)] : [];
  // An adoption changes nothing, but the rules judge what its spec would cost.
  const verdict = await verdictOn(ports, operation, stored, { ...whole, stages: plan.stages });

  const describe = async (): Promise<Plan> => {
    const warnings = await warningsAbout(ports, { operation, stored, plan, presence, adopts, blockers });
    const ahead = stored && presence === "present" ? await foresee({ ports, session }, stored, plan) : [];
    const first = { actions: await recordChanges(ports.store, operation, stored, actionsOf(plan)) };
    const all = [...(plan.warnings ?? []), ...ahead, ...warnings, ...verdict.warnings];
    const shown = planForDisplay({ ...plan, stages: [first, ...verdict.stages], warnings: all });
    return { ...shown, windowOpensAt: iso(verdict.windowOpensAt) };
  };
  return {
    whole,
    plan,
    adopts,
    blockers,
    verdict,
    redacted: session.redactor.redact({ stages: plan.stages }),
    describe,
  };
}
