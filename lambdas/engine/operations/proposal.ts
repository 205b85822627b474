import { actionsOf, type Plan } from "../../../schemas/plan.ts";
import { withCountdown } from "../loop/countdown.ts";
import type { Planned, StepScope } from "../loop/observe.ts";
import { publicPlan } from "../loop/proceed.ts";
import { warningsAbout } from "../loop/warnings.ts";
import type { ProviderPlan } from "../provider.ts";
import type { ResourceRecord } from "../records.ts";
import { adoptionPart, isAdoption } from "../rules/decisions.ts";
import { notThere, type Obstacle } from "../rules/dependencies.ts";
import { amendmentsOf, liftsOfProtection } from "../rules/record-changes.ts";

type AnyPlan = ProviderPlan<unknown, unknown>;

/** What a submission would do. A preview and the change itself work it out alike. */
export interface Proposal {
  /** All that differs from the spec. */
  whole: AnyPlan;
  /** The part of it that runs, which for an adoption is only the mark. */
  plan: AnyPlan;
  adopts: boolean;
  obstacles: Obstacle[];
  /** What a reviewed plan's fingerprint is taken from. */
  redacted: Pick<AnyPlan, "stages">;
  describe(): Promise<Plan>;
}

/** `dependencies` are the other resources that it would have to wait for. */
export function propose(
  { ports, hold: { operation }, bench }: StepScope,
  stored: ResourceRecord | undefined,
  { presence, plan: providers }: Planned,
  dependencies: Obstacle[],
): Proposal {
  const whole = withCountdown(providers, operation, stored);
  const adopts = presence === "present" && isAdoption(whole, operation.desired, stored);
  const plan = adopts ? adoptionPart(whole) : whole;
  const hasWork = operation.type === "delete" || actionsOf(plan).some(({ upkeep }) => !upkeep);
  const obstacles = hasWork ? [...dependencies, ...(plan.missing ?? []).map(notThere)] : [];

  const describe = async (): Promise<Plan> => {
    const warnings = await warningsAbout(ports, { operation, stored, plan, presence, adopts, obstacles });
    const first = { actions: await amendmentsOf(ports.store, operation, stored, actionsOf(plan)) };
    const stages = [first, ...plan.stages, { actions: liftsOfProtection(operation.desired) }];
    return publicPlan({ ...plan, stages, warnings: [...(plan.warnings ?? []), ...warnings] });
  };
  return { whole, plan, adopts, obstacles, redacted: bench.redactor.redact({ stages: plan.stages }), describe };
}
