import { MINUTE } from "../core/clock.ts";
import { LeaseLostError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import { Hold } from "../core/loop/lease.ts";
import { advance, type Turn } from "../core/loop/turn.ts";
import type { Ports } from "../core/ports.ts";
import { recordsIn } from "../store/records.ts";
import type { Table } from "../store/table.ts";
import type { StepHandler } from "./worker.ts";

// The workers share the account's Lambda quota with the API, and a new account may reserve none of its 10. So a step
// that may take minutes runs only while it holds a slot, and there are fewer slots than the quota.

/** In tenths of the quota. Each sort of step uses the first so many slots, so none can shut out those after it. */
const TENTHS = { changeOnHosts: 4, check: 6, other: 7 };
/** Outlasts a step and the wait after it, and then frees the slot of a function that was killed. */
const TENURE = 20 * MINUTE;
/** A large quota has too many slots to read them all. */
const MOST_TRIED = 8;
const WAIT_SECONDS = { least: 5, spread: 15 };

interface Slot {
  holder: string;
  until: number;
}

/** The machines try a check again that ends with this. */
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
        isOpen(slot) ? { holder, until: clock.now() + TENURE } : slot,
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

    const turn = event.input;
    const changesHosts = event.step === "act" && turn.worker === "ssh";
    const number = await take(turn.runId, changesHosts ? "changeOnHosts" : "other");
    if (number === undefined) return comeBackLater(ports, turn);
    let next: Turn | undefined;
    try {
      next = (await worker(event)) as Turn;
      return next;
    } finally {
      // A host that is drained or half upgraded must not queue behind operations that have yet to start.
      if (!(changesHosts && next?.next === "act")) await free(number, turn.runId);
    }
  };
}

async function comeBackLater(ports: Ports, turn: Turn): Promise<Turn> {
  try {
    const hold = await Hold.of(ports, turn);
    if (!hold.operation.preview) await hold.renew();
  } catch (error) {
    if (error instanceof LeaseLostError) return advance(turn, "stop");
    throw error;
  }
  return advance(turn, turn.next, WAIT_SECONDS.least + Math.random() * WAIT_SECONDS.spread);
}
