import type { LambdaClientConfig } from "@aws-sdk/client-lambda";
import { HOUR, MINUTE } from "../engine/clock.ts";
import { LeaseLostError, messageOf } from "../engine/errors.ts";
import { sha256 } from "../engine/ids.ts";
import { advance, type ExecutionState } from "../engine/loop/execution.ts";
import { OperationLease } from "../engine/loop/lease.ts";
import { isPaused } from "../engine/pause.ts";
import type { Ports } from "../engine/ports.ts";
import { recordsIn } from "../engine/store/records.ts";
import type { Table } from "../engine/store/table.ts";
import type { StepHandler } from "../engine/worker.ts";

// The workers share the account's Lambda quota with the API, and a new account may reserve none of its 10. So a step
// that may take minutes runs only while it holds a slot, and there are fewer slots than the quota.

/**
 * The share of the slots that each sort of step may use, in tenths of the quota, so that slow sorts cannot starve the
 * rest.
 */
const TENTHS = { changeOnHosts: 4, check: 6, other: 7 };
/** Outlasts a step and the wait after it, and then frees the slot of a function that was killed. */
const SLOT_LIFETIME = 20 * MINUTE;
/** A large quota has too many slots to read them all. */
const MOST_TRIED = 8;
const WAIT_SECONDS = { least: 5, spread: 15 };
/** A plan that has waited longer than this for a slot is made again, since the hosts may have changed. */
const FRESH_PLAN = 2 * MINUTE;

interface QueuedExecution extends ExecutionState {
  waitingSince?: number;
  /** It plans again after a long wait, in the slot that it will act in. */
  hasSlot?: boolean;
}

interface Slot {
  holder: string;
  until: number;
}

/** The state machines retry a check that fails with this. */
class WorkersBusyError extends Error {
  override readonly name = "WorkersBusy";
}

export function withSlots(worker: StepHandler, ports: Ports, table: Table, quota: () => Promise<number>): StepHandler {
  const { store, clock } = ports;
  const slots = recordsIn<number, Slot>(table, store.documents, { keyOf: (slot) => ({ pk: "slots", sk: `${slot}` }) });

  /** A holder always tries the same slots, so it finds its own again after a wait or a crash. */
  async function take(holder: string, sort: keyof typeof TENTHS): Promise<number | undefined> {
    const count = Math.max(1, Math.floor(((await quota()) * TENTHS[sort]) / 10));
    const first = Number.parseInt(sha256(holder).slice(0, 8), 16);
    const tried = Array.from({ length: Math.min(count, MOST_TRIED) }, (_, index) => (first + index) % count);
    const found = await Promise.all(tried.map(slots.get));
    const isOpen = (slot: Slot | undefined): boolean => !slot || slot.holder === holder || slot.until <= clock.now();
    const own = tried.filter((_, index) => found[index]?.holder === holder);
    for (const number of [...own, ...tried.filter((_, index) => isOpen(found[index]))]) {
      const taken = await slots.update(number, (slot) =>
        isOpen(slot) ? { holder, until: clock.now() + SLOT_LIFETIME } : slot,
      );
      if (taken?.holder === holder) return number;
    }
    return undefined;
  }

  const free = (number: number, holder: string): Promise<unknown> =>
    slots.update(number, (slot) => (slot?.holder === holder ? undefined : slot));

  return async (event) => {
    if (event.step === "check") {
      const holder = `check-${sha256(JSON.stringify(event.input)).slice(0, 16)}`;
      const number = await take(holder, "check");
      if (number === undefined) throw new WorkersBusyError("Other steps hold all the slots.");
      return worker(event).finally(() => free(number, holder));
    }
    if (event.step !== "plan" && event.step !== "act") return worker(event);

    const execution: QueuedExecution = event.input;
    const changesHosts = execution.worker === "ssh" && (event.step === "act" || execution.hasSlot === true);
    const number = await take(execution.runId, changesHosts ? "changeOnHosts" : "other");
    if (number === undefined) return waitForSlot(ports, execution);
    const isStale =
      changesHosts && event.step === "act" && clock.now() - (execution.waitingSince ?? clock.now()) > FRESH_PLAN;
    let next: QueuedExecution | undefined;
    try {
      next = isStale ? { ...advance(execution, "plan"), hasSlot: true } : ((await worker(event)) as ExecutionState);
      return next;
    } finally {
      // A host that is drained or half upgraded must not queue behind operations that have yet to start.
      if (!(changesHosts && next?.next === (isStale ? "plan" : "act"))) await free(number, execution.runId);
    }
  };
}

async function waitForSlot(ports: Ports, execution: QueuedExecution): Promise<QueuedExecution> {
  try {
    const lease = await OperationLease.of(ports, execution);
    const { preview, steps } = lease.operation;
    const resource = preview ? undefined : await lease.renew();
    if (resource && (await isPaused(ports, resource))) return advance(execution, "finish");
    // The plan step ends a cancelled operation, and has slots that changes on hosts cannot take.
    const isBetweenActions = execution.next === "act" && steps.every(({ state }) => state !== "running");
    if (resource?.active?.cancel && isBetweenActions) return advance(execution, "plan");
  } catch (error) {
    if (error instanceof LeaseLostError) return advance(execution, "stop");
    throw error;
  }
  const seconds = WAIT_SECONDS.least + Math.random() * WAIT_SECONDS.spread;
  return { ...advance(execution, execution.next, seconds), waitingSince: execution.waitingSince ?? ports.clock.now() };
}

/** Assumed until the real quota has been read. */
const OF_A_NEW_ACCOUNT = 10;

export async function askLambda(config: LambdaClientConfig): Promise<number | undefined> {
  const { GetAccountSettingsCommand, LambdaClient } = await import("./lambda.ts");
  const { AccountLimit } = await new LambdaClient(config).send(new GetAccountSettingsCommand());
  return AccountLimit?.UnreservedConcurrentExecutions;
}

/**
 * How many functions the account may run at once. It is kept in the table, because the SSH worker's VPC may have no way
 * to Lambda's API: only a worker that is given `ask` brings it up to date.
 */
export function concurrencyQuota(
  { store, clock, log }: Ports,
  table: Table,
  ask?: () => Promise<number | undefined>,
): () => Promise<number> {
  const records = recordsIn<"lambda", { quota: number; at: number }>(table, store.documents, {
    keyOf: (sk) => ({ pk: "quotas", sk }),
  });
  let known = { quota: OF_A_NEW_ACCOUNT, until: 0 };
  return async () => {
    const now = clock.now();
    if (now < known.until) return known.quota;
    const stored = await records.update("lambda", async (last) => {
      if (ask === undefined || (last && now - last.at < HOUR)) return last;
      const quota = await ask().catch((error: unknown) =>
        log.error("Lambda did not give its quota", { error: messageOf(error) }),
      );
      return quota ? { quota, at: now } : last;
    });
    known = { quota: stored?.quota ?? OF_A_NEW_ACCOUNT, until: now + MINUTE };
    return known.quota;
  };
}
