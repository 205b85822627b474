import type { Ports } from "../ports.ts";
import type { CheckHint, Observed, ProviderPlan, Target, Unreadable } from "../provider.ts";
import { isSubmission, type OperationRecord, type ResourceRecord } from "../records.ts";
import type { Workbench } from "../session.ts";
import type { Turn } from "./execution.ts";
import type { Hold } from "./lease.ts";

export interface StepScope {
  ports: Ports;
  hold: Hold;
  bench: Workbench;
  turn: Turn;
}

export interface Planned {
  presence: Observed<unknown>["presence"];
  plan: ProviderPlan<unknown, unknown>;
}

export type Survey = (Planned | Unreadable) & CheckHint;

/** The provider's view of what an operation is for. A check holds the resource to what was last applied. */
export function targetOf(
  bench: Workbench,
  { type, desired, resource: { name, uid } }: OperationRecord,
  resource: ResourceRecord | undefined,
): Promise<Target<unknown, unknown>> {
  const subject = resource ?? { name, uid };
  if (isSubmission(type)) return bench.target(subject, desired);
  return bench.target(subject, { intent: "apply", revision: (resource?.applied ?? desired).revision });
}

/** Observes targets that share a credential, and plans for each. Changes nothing. */
export async function survey(bench: Workbench, targets: Target<unknown, unknown>[]): Promise<Survey[]> {
  const observations = await bench.observe(targets);
  const now = bench.context.clock.now();
  return targets.map((target, index) => {
    const observation = observations[index];
    if (observation === undefined) throw new Error(`The provider did not observe ${target.name}.`);
    if (observation.presence === "unreadable") return observation;
    const { facts, ...found } = observation;
    return { ...found, plan: bench.provider.plan(target, facts, now) };
  });
}

/** The first thing that every kind of operation does. */
export async function observeAndPlan({ bench, hold }: StepScope, stored: ResourceRecord | undefined): Promise<Survey> {
  const target = await targetOf(bench, hold.operation, stored);
  // Nothing was ever made, so there is nothing to look for, and a wrong address or token cannot block the deletion.
  if (target.goal.intent !== "apply" && target.memo === undefined) {
    return { presence: "absent", plan: { stages: [], memo: undefined, outputs: {} } };
  }
  const [result] = await survey(bench, [target]);
  if (result === undefined) throw new Error(`The provider did not observe ${target.name}.`);
  return result;
}
