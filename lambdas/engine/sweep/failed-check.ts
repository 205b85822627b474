import pLimit from "p-limit";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { announce } from "../events.ts";
import { conditionsFor } from "../health/conditions.ts";
import { wakeNotifier } from "../notifications/wake.ts";
import type { Batch, LogFields, Ports } from "../ports.ts";
import { stateOf } from "../state.ts";
import { namesIn } from "./batches.ts";

const CALLS_AT_ONCE = 8;

/** A resource that could not be checked must not stay Ready. The next check that works sets the phase again. */
export async function degradeUnchecked(ports: Ports, batch: FailedBatch): Promise<void> {
  const { store, clock } = ports;
  const { kind, madeAt, error } = batch;
  // Busy workers say nothing about the resources. The failure still counts towards the alarm.
  if (error.Error === "WorkersBusy") return;
  await pLimit(CALLS_AT_ONCE).map(await namesIn(store, batch), async (name) => {
    const message = `It could not be checked: the check kept ending with ${error.Error}.`;
    const remedy = `Look for "Check failed" in the service's logs, then run: slipway reconcile ${formatRef({ kind, name })}`;
    const failure = { code: "CheckCrashed", message, remedy };
    let wasReady = false;
    const stored = await store.resources.update({ kind, name }, (current) => {
      // One that the check reached before it crashed does not suffer for its neighbour.
      const isUnchecked = (current?.status.checkedAt ?? 0) < madeAt;
      wasReady = current?.status.phase === "Ready" && stateOf(current).isCheckable && isUnchecked;
      if (!current || !wasReady) return current;
      const status = { ...current.status, phase: "Degraded", message, failure, checkedAt: clock.now() } as const;
      const conditions = conditionsFor(status, undefined, current.status, status.checkedAt);
      return { ...current, status: { ...status, conditions } };
    });
    if (stored && wasReady) await announce(ports, stored);
  });
  await wakeNotifier(ports);
}

export type FailedBatch = Batch & { error: { Error: string } };

export function logFieldsOf({ kind, names }: Batch): LogFields {
  return { kind, names: Array.isArray(names) ? names.join() : `in document ${names.document}` };
}

/** It calls nothing, since whatever made the check crash may still be broken. */
export function reportFailedCheck({ log, telemetry }: Ports, batch: FailedBatch): void {
  log.error("Check failed", { ...logFieldsOf(batch), code: batch.error.Error });
  telemetry?.count("ChecksFailed");
}
