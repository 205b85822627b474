import * as z from "zod";
import type { K0sSpec } from "../../../schemas/kinds/k0s/cluster.ts";
import type { Ports } from "../../engine/ports.ts";
import type { Observation, ObserveContext, Provider, ProviderPlan } from "../../engine/provider.ts";
import type { OwnEntrance } from "../../vendors/kubernetes/entrance.ts";
import { actor } from "./act/actor.ts";
import { hostActContext, hostContext } from "./context.ts";
import { enterCluster } from "./entrance.ts";
import type { Input } from "./input.ts";
import type { AnyInput } from "./machines/plan/actions.ts";
import {
  type AnyFacts,
  type HostFunctions,
  type MachineSettings,
  seeingMachines,
  withMachines,
} from "./machines/provider.ts";
import { type ClusterTarget, type Memo, memoSchema, restoreSchema } from "./memo.ts";
import { type Facts, observe } from "./observe.ts";
import { planApply } from "./plan/apply.ts";
import { planBackup } from "./plan/backups.ts";
import { planRemoval } from "./plan/removal.ts";
import { planRestore } from "./plan/restore.ts";
import type { ReleaseSettings } from "./releases.ts";
import type { KeyTrial } from "./service/ssh-access.ts";

type Planner = (target: ClusterTarget, spec: K0sSpec, facts: Facts, now: number) => ProviderPlan<Memo, Input>;

const backupRequestSchema = z.object({ requestedAt: z.number() });

export function k0sProvider(
  ports: Ports,
  releases: ReleaseSettings,
  machines: MachineSettings,
): Provider<K0sSpec, Memo, AnyFacts, AnyInput> & OwnEntrance {
  const observeOne = (target: ClusterTarget, context: ObserveContext, trial?: KeyTrial): Promise<Observation<Facts>> =>
    observe(target, hostContext(ports, target.name, context, trial), releases);

  const plannedBy = (planner: Planner, task: Pick<ClusterTarget, "restore" | "isBackingUp"> = {}): HostFunctions => ({
    observe: (targets, context) => Promise.all(targets.map((target) => observeOne({ ...target, ...task }, context))),
    plan: (target, facts, now) =>
      target.goal.spec ? planner({ ...target, ...task }, target.goal.spec, facts, now) : planRemoval(target, facts),
    actor: (target, context) => actor(target, hostActContext(ports, target.name, context)),
  });

  /** A plan may do without a host that cannot be reached, but that host has then not shown that it takes the key. */
  const tryKey = async (target: ClusterTarget, context: ObserveContext, keyId: string): Promise<Observation<Facts>> => {
    const trial: KeyTrial = { keyId, failures: [] };
    const observation = await observeOne(target, context, trial);
    const [error] = trial.failures;
    return error && observation.presence !== "unreadable" ? { presence: "unreadable", error } : observation;
  };

  return {
    memoSchema,
    enter: ({ name, mark, memo }, context) =>
      enterCluster(hostContext(ports, name, context), mark, memoSchema.optional().parse(memo)),
    ...withMachines(
      ports,
      machines,
      plannedBy((target, spec, facts, now) => planApply(target, spec, facts, releases, now)),
    ),
    tasks: {
      backup: {
        done: "Backed up",
        prepare(request) {
          const { requestedAt } = backupRequestSchema.parse(request);
          const planner: Planner = (target, spec, facts) => planBackup(target, spec, facts, requestedAt);
          return seeingMachines(plannedBy(planner, { isBackingUp: true }));
        },
      },
      restore: {
        prepare(request) {
          const restore = restoreSchema.parse(request);
          const planner: Planner = (target, spec, facts, now) =>
            planRestore(target, spec, facts, releases, { ...restore, now });
          return withMachines(ports, machines, plannedBy(planner, { restore }), { restore });
        },
      },
      keyTrial: {
        done: "Every host accepts the new key",
        prepare: (request) =>
          seeingMachines({
            ...plannedBy(({ memo }) => ({ stages: [], memo: memo ?? { format: 1, hosts: [] }, outputs: {} })),
            observe: (targets, context) =>
              Promise.all(targets.map((each) => tryKey(each, context, z.string().parse(request)))),
          }),
      },
    },
  };
}
