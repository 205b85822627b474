import pLimit from "p-limit";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { announce } from "../events.ts";
import type { Ports } from "../ports.ts";
import { stateOf } from "../state.ts";
import { namesIn } from "./batches.ts";
import type { FailedBatch } from "./check.ts";

const CALLS_AT_ONCE = 8;

/** What could not be checked is not known to be well. The next check that works sets the phase again. */
export async function degradeUnchecked(ports: Ports, batch: FailedBatch): Promise<void> {
  const { store, clock } = ports;
  const { kind, error } = batch;
  // Waiting too long for a slot says nothing about them, and counts towards the alarm all the same.
  if (error.Error === "WorkersBusy") return;
  await pLimit(CALLS_AT_ONCE).map(await namesIn(store, batch), async (name) => {
    const message = `It could not be checked: the check kept ending with ${error.Error}.`;
    const remedy = `Look for "Check failed" in the service's logs, then run: slipway reconcile ${formatRef({ kind, name })}`;
    const failure = { code: "CheckCrashed", message, remedy };
    let wasReady = false;
    const stored = await store.resources.update({ kind, name }, (current) => {
      wasReady = current?.status.phase === "Ready" && stateOf(current).isCheckable;
      if (!current || !wasReady) return current;
      return { ...current, status: { ...current.status, phase: "Degraded", message, failure, checkedAt: clock.now() } };
    });
    if (stored && wasReady) await announce(ports, stored);
  });
}
