import type { Ports } from "../engine/ports.ts";
import type { Providers } from "../engine/provider.ts";
import type { Table } from "../engine/store/table.ts";
import { type StepHandler, workerHandler } from "../engine/worker.ts";
import { withoutOverlap } from "./overlap.ts";
import { awsService, CLIENT } from "./ports.ts";
import { askLambda, concurrencyQuota, withSlots } from "./slots.ts";

/** A worker on Lambda, where it has to share the account's concurrency. */
export function deployedWorker(
  env: NodeJS.ProcessEnv,
  providersOf: (env: NodeJS.ProcessEnv, ports: Ports) => Providers,
  { readsQuota = false } = {},
): StepHandler {
  const { ports, table } = awsService(env);
  const quota = concurrencyQuota(ports, table, readsQuota ? () => askLambda(CLIENT) : undefined);
  return sharingQuota(workerHandler(ports, providersOf(env, ports)), ports, table, quota);
}

export function sharingQuota(
  steps: StepHandler,
  ports: Ports,
  table: Table,
  quota: () => Promise<number>,
): StepHandler {
  const worker = withoutOverlap(withSlots(steps, ports, table, quota), ports, table);
  return async (event) => {
    // Every execution starts here, also one whose other steps are all the SSH worker's.
    if (event.step === "claim" || event.step === "scan") await quota();
    return worker(event);
  };
}
