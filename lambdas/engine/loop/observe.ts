import type { Ports } from "../ports.ts";
import type { CheckHint, Observed, ProviderPlan, Target, Unreadable } from "../provider.ts";
import { isSubmission, type OperationRecord, type ResourceRecord } from "../records.ts";
import type { ProviderSession } from "../session.ts";
import type { ExecutionState } from "./execution.ts";
import type { OperationLease } from "./lease.ts";

export interface StepScope {
  ports: Ports;
  lease: OperationLease;
  session: ProviderSession;
  execution: ExecutionState;
}

export interface Planned {
  presence: Observed["presence"];
  plan: ProviderPlan;
}

export type PlanResult = (Planned | Unreadable) & CheckHint;

/** What the provider should aim at: the submitted spec for a change, and the last applied spec otherwise. */
export async function targetOf(
  session: ProviderSession,
  { type, desired, alongWith, resource: { name, uid } }: OperationRecord,
  resource: ResourceRecord | undefined,
): Promise<Target> {
  const subject = resource ?? { name, uid };
  if (isSubmission(type)) return { ...(await session.target(subject, desired)), alongWith };
  return await session.target(subject, { intent: "apply", revision: (resource?.applied ?? desired).revision });
}

/** Observes targets that share a credential, and plans for each. Changes nothing. */
export async function observeAndPlanAll(session: ProviderSession, targets: Target[]): Promise<PlanResult[]> {
  const observations = await session.observe(targets);
  const now = session.context.clock.now();
  return targets.map((target, index) => {
    const observation = observations[index];
    if (observation === undefined) throw new Error(`The provider did not observe ${target.name}.`);
    if (observation.presence === "unreadable") return observation;
    const { facts, ...found } = observation;
    return { ...found, plan: session.provider.plan(target, facts, now) };
  });
}

/** The first thing that every kind of operation does. */
export async function observeAndPlan(
  { session, lease }: StepScope,
  stored: ResourceRecord | undefined,
): Promise<PlanResult> {
  const target = await targetOf(session, lease.operation, stored);
  // Nothing was ever made, so there is nothing to look for, and a wrong address or token cannot block the deletion.
  if (target.goal.intent !== "apply" && target.memo === undefined) {
    return { presence: "absent", plan: { stages: [], memo: undefined, outputs: {} } };
  }
  const [result] = await observeAndPlanAll(session, [target]);
  if (result === undefined) throw new Error(`The provider did not observe ${target.name}.`);
  return result;
}
