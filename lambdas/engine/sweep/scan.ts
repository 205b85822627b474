import pLimit from "p-limit";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { MAIN_WORKER } from "../../../schemas/workers.ts";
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

/** The last entry of a round that has not reached the end. It starts the next, once all before it are under way. */
export interface NextRound {
  worker: typeof MAIN_WORKER;
  chore: "next";
  cursor: string;
}

export type Chore = GcTask | AccessTask | NextRound;

export interface SweepRound {
  batches: (Batch | Chore)[];
}

/** The last page may add as many again. 200 cost under 6,000 of an execution's 25,000 history events, even if all crash. */
const BATCHES_PER_ROUND = 100;
const STEP_BUDGET = 4 * MINUTE;
const CALLS_AT_ONCE = 16;

/**
 * Reads on through the resources, starts the work that their records show to be due, and puts the idle ones in batches
 * for a check.
 */
export async function scan(ports: Ports, start: SweepStart): Promise<SweepRound> {
  const { store, clock } = ports;
  if (start.rest) return { batches: [start.rest].flat() };

  const report = (resource: string, error: unknown): void => {
    ports.log.error("Check failed", { resource, error: messageOf(error) });
    ports.telemetry?.count("ChecksFailed");
  };
  if (!start.cursor) await sweepNotifications(ports).catch((error: unknown) => report("notifications", error));
  const batcher = new Batcher();
  const deadline = clock.now() + STEP_BUDGET;
  let cursor = start.cursor;
  do {
    const { items, next } = await store.resources.list({ cursor, onUnreadable: report });
    await pLimit(CALLS_AT_ONCE).map(items, (resource) =>
      startDueWork(ports, resource).catch((error: unknown) => report(formatRef(resource), error)),
    );
    for (const resource of items) if (stateOf(resource).isCheckable) batcher.add(resource);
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
  const next: NextRound[] = cursor === undefined ? [] : [{ worker: MAIN_WORKER, chore: "next", cursor }];
  return { batches: [...(access ?? []), ...(await batcher.finish(ports)), ...gc, ...next] };
}
