import { K0S_CHANNELS, urlIn } from "../../schemas/workers.ts";
import type { Observation, ObserveContext, Provider, Providers } from "../engine/provider.ts";
import { scopeOf } from "../providers/k0s/machines/memo.ts";
import { type ClusterTarget, memoSchema } from "../providers/k0s/memo.ts";
import { k0sQueries } from "../providers/k0s/queries.ts";
import { cloudProviders } from "./cloud-providers.ts";
import { machineDrivers } from "./machine-drivers.ts";

/** The API runs no k0s cluster, and so has only what needs no SSH: the queries, and the trial of a new credential. */
export function apiProviders(env: NodeJS.ProcessEnv): Providers {
  const K0sCluster: Partial<Provider> = {
    queries: k0sQueries({ channelsUrl: urlIn(env, K0S_CHANNELS) }),
    memoSchema,
    observe: (targets, context) =>
      Promise.all(targets.map((target) => seeMachines(env, target as ClusterTarget, context))),
  };
  return { ...cloudProviders(env), K0sCluster: K0sCluster as Provider };
}

/** One of the recorded machines proves the account, and the others may have died since the last check. */
async function seeMachines(
  env: NodeJS.ProcessEnv,
  { name, mark, memo }: ClusterTarget,
  context: ObserveContext,
): Promise<Observation> {
  const seen = (isPresent: boolean): Observation => ({ presence: isPresent ? "present" : "absent", facts: undefined });
  if (memo?.machines === undefined) return seen(true);
  const { account, machines } = memo.machines;
  const connection = { token: await context.credential(), clock: context.clock };
  const driver = machineDrivers(env, context.answerBy)[account.provider](
    connection,
    scopeOf(name, mark, memo.machines),
  );
  const recorded = machines.flatMap(({ id }) => id ?? []);
  const listed = await driver.list("machine");
  return seen(recorded.length === 0 || listed.some(({ id }) => recorded.includes(id)));
}
