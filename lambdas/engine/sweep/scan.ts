import { formatRef } from "../../../schemas/kinds/registry.ts";
import type { AccessTask } from "../access/ports.ts";
import { accessTasks } from "../access/remove.ts";
import { MINUTE } from "../clock.ts";
import { messageOf } from "../errors.ts";
import { isGcDue } from "../gc/gc.ts";
import { GC_TASK, type GcTask } from "../gc/ports.ts";
import { sweepNotifications } from "../notifications/notifier.ts";
import type { Batch, Ports, SweepStart } from "../ports.ts";
import { sweepRollouts } from "../rollouts/launch.ts";
import { stateOf } from "../state.ts";
import { Batcher } from "./batches.ts";
import { startDueWork } from "./due-work.ts";

export interface SweepRound {
  batches: (Batch | GcTask | AccessTask)[];
  more: boolean;
  cursor: string;
  rounds: number;
}

/** The last page may add as many again. */
const BATCHES_PER_ROUND = 100;
/** 200 batches cost under 6,000 of an execution's 25,000 history events, even if every check crashes. */
const ROUNDS_PER_EXECUTION = 4;
const STEP_BUDGET = 4 * MINUTE;

/**
 * Reads on through the resources, starts the work that their records show to be due, and puts the idle ones in batches
 * for a check.
 */
export async function scan(ports: Ports, start: SweepStart & { rounds?: number }): Promise<SweepRound> {
  const { store, clock } = ports;
  const { rest, rounds = 0 } = start;
  if (rest) return { batches: [rest].flat(), more: false, cursor: "", rounds };
  if (start.cursor && rounds >= ROUNDS_PER_EXECUTION) {
    await ports.workflows.startSweep({ cursor: start.cursor });
    return { batches: [], more: false, cursor: "", rounds };
  }

  const report = (resource: string, error: unknown): void => {
    ports.log.error("Check failed", { resource, error: messageOf(error) });
    ports.telemetry?.count("ChecksFailed");
  };
  if (!start.cursor) await sweepNotifications(ports).catch((error: unknown) => report("notifications", error));
  const batcher = new Batcher();
  const deadline = clock.now() + STEP_BUDGET;
  let cursor = start.cursor || undefined;
  do {
    const { items, next } = await store.resources.list({ cursor, onUnreadable: report });
    for (const resource of items) {
      await startDueWork(ports, resource).catch((error: unknown) => report(formatRef(resource), error));
      if (stateOf(resource).isCheckable) batcher.add(resource);
    }
    cursor = next;
  } while (cursor !== undefined && batcher.size < BATCHES_PER_ROUND && clock.now() < deadline);

  if (cursor === undefined) {
    await sweepRollouts(ports).catch((error: unknown) => report("rollouts", error));
    await store.sweeps.update("latest", (last) => ({ at: clock.now(), before: last?.at }));
    ports.telemetry?.count("SweepsCompleted");
  }
  // First in a sweep, so that no revocation waits behind the checks.
  const access = start.cursor ? [] : await accessTasks(ports).catch((error: unknown) => report("access", error));
  const gc = cursor === undefined && (await isGcDue(ports)) ? [GC_TASK] : [];
  return {
    batches: [...(access ?? []), ...(await batcher.finish(store)), ...gc],
    more: cursor !== undefined,
    cursor: cursor ?? "",
    rounds: rounds + 1,
  };
}
