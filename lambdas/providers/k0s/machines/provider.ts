import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import type { Ports } from "../../../engine/ports.ts";
import type { Observation, ObserveContext, ProviderPlan, Task } from "../../../engine/provider.ts";
import { driverOver, type SendCall } from "../../../vendors/machines/calls.ts";
import type { Driver } from "../../../vendors/machines/driver.ts";
import { hostActContext, hostContext } from "../context.ts";
import type { Input } from "../input.ts";
import type { ClusterTarget, Memo } from "../memo.ts";
import type { Facts } from "../observe.ts";
import { actOnMachines } from "./act/actor.ts";
import { MachineSession } from "./act/session.ts";
import { withMachinesAsHosts } from "./hosts.ts";
import { type MachinesMemo, scopeOf } from "./memo.ts";
import { type MachineFacts, observeMachines } from "./observe.ts";
import type { AnyInput } from "./plan/actions.ts";
import { costBetween, runningCost } from "./plan/checks.ts";
import { planMachines } from "./plan/plan.ts";
import { orphanWarning, teardownOf } from "./plan/removal.ts";

export interface MachineSettings {
  send: SendCall;
  /** The ranges from which the service logs in, if they are fixed. */
  serviceRanges: string[];
}

type Functions<F, I> = ReturnType<Task<K0sSpec, Memo, F, I>["prepare"]>;
export type HostFunctions = Functions<Facts, Input>;
export type AnyFacts = Facts | MachineFacts;

/** Undefined for a cluster that has no machines, and is to have none. */
function memoFor({ goal, memo }: ClusterTarget): MachinesMemo | undefined {
  const spec = goal.spec?.machines;
  const stored = memo?.machines;
  if (spec === undefined) return stored;
  const { provider, location, credential: name } = spec;
  // Until something has been asked for, a wrong provider or location can be corrected.
  if (stored && Object.values(stored.parts).some((part) => part?.askedAt))
    return provider === stored.account.provider ? { ...stored, account: { provider, name } } : stored;
  const choosesNetwork = stored?.choosesNetwork ?? !memo?.hosts.length;
  return {
    account: { provider, name },
    location,
    serial: 0,
    machines: [],
    parts: {},
    healedAt: [],
    choosesNetwork,
    healing: stored?.healing,
  };
}

/** For work that only needs the hosts as they are, such as a backup. */
export function seeingMachines(functions: HostFunctions): HostFunctions {
  const asHosts = (target: ClusterTarget): ClusterTarget =>
    target.memo?.machines ? withMachinesAsHosts(target, target.memo.machines) : target;
  return {
    observe: (targets, context) => functions.observe(targets.map(asHosts), context),
    plan: (target, facts, now) => functions.plan(asHosts(target), facts, now),
    actor: (target, context) => functions.actor(asHosts(target), context),
  };
}

/** Makes and deletes a cluster's machines around the functions that put k0s on hosts. */
export function withMachines(
  ports: Ports,
  { send, serviceRanges }: MachineSettings,
  hosts: HostFunctions,
  task: Pick<ClusterTarget, "restore"> = {},
): Functions<AnyFacts, AnyInput> {
  const driverOf = ({ name, mark }: ClusterTarget, memo: MachinesMemo): Driver =>
    driverOver(send, memo.account, scopeOf(name, mark, memo));

  const observeOne = async (target: ClusterTarget, context: ObserveContext): Promise<Observation<AnyFacts>> => {
    const observeHosts = async (each: ClusterTarget): Promise<Observation<Facts>> =>
      (await hosts.observe([each], context))[0] as Observation<Facts>;
    const memo = memoFor(target);
    if (memo === undefined) return await observeHosts(target);
    const observer = {
      driver: driverOf(target, memo),
      context: hostContext(ports, target.name, context),
      serviceRanges,
      observeHosts,
    };
    return await observeMachines({ ...target, ...task }, memo, observer).catch((error: unknown) => {
      if (error instanceof SlipwayError) return { presence: "unreadable", error };
      throw error;
    });
  };

  const plan = (target: ClusterTarget, facts: AnyFacts, now: number): ProviderPlan<Memo, AnyInput> => {
    if (!("estate" in facts)) return hosts.plan(target, facts, now);
    const { spec, intent } = target.goal;
    const scope = scopeOf(target.name, target.mark, facts.memo);
    const k0s = facts.k0s && hosts.plan(withMachinesAsHosts(target, facts.memo), facts.k0s, now);
    if (spec)
      return planMachines(
        target,
        { ...facts, spec, scope, serviceRanges, isRestoring: task.restore !== undefined, now },
        k0s,
      );

    const { stages = [], warnings = [] } = k0s ?? {};
    const stored: Memo = target.memo ?? { format: 1, hosts: [] };
    // Without its spec, healing does not bring back what a deletion that stopped part-way has taken.
    const kept = {
      memo: { ...stored, machines: stored.machines && { ...stored.machines, spec: undefined } },
      outputs: {},
    };
    if (intent === "orphan") return { ...kept, stages, warnings: [...warnings, orphanWarning(scope)] };
    const teardown = teardownOf(facts, scope, now);
    return {
      ...kept,
      stages: [...stages, ...teardown.stages.map((actions) => ({ actions }))],
      warnings: [...warnings, ...teardown.warnings],
      monthlyCost: costBetween(runningCost(facts), 0, facts.memo.currency),
    };
  };

  return {
    observe: (targets, context) => Promise.all(targets.map((target) => observeOne(target, context))),
    plan,
    actor(target, context) {
      const memo = target.memo?.machines;
      const onHosts = seeingMachines(hosts).actor(target, context);
      const findTrouble = async (): Promise<string | undefined> => {
        const seen = await observeOne(target, context);
        return seen.presence === "unreadable"
          ? seen.error.message
          : plan(target, seen.facts, context.clock.now()).degraded;
      };
      const scope = memo && scopeOf(target.name, target.mark, memo);
      const around = {
        target,
        context: hostActContext(ports, target.name, context),
        vault: ports.vault,
        serviceRanges,
        findTrouble,
      };
      const session = memo && scope && new MachineSession({ ...around, scope, driver: driverOf(target, memo) }, memo);
      return {
        // Without a session, the last action of a deletion has been done already.
        act: (input, attempt) =>
          "do" in input
            ? onHosts.act(input, attempt)
            : session
              ? actOnMachines(session, input, attempt)
              : Promise.resolve({ status: "done" }),
        close: () => onHosts.close?.(),
      };
    },
  };
}
