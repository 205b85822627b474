import pLimit from "p-limit";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { dispatch } from "../dispatch.ts";
import { messageOf } from "../errors.ts";
import { readAll } from "../listing.ts";
import type { Ports } from "../ports.ts";
import { resumeIfUnblocked } from "../sweep/due-work.ts";

// A wake-up is only a hint. If one is lost, the waiter's own timer or the sweep stands in for it.

const WAKES_AT_ONCE = 16;

export async function askToBeWoken({ store }: Ports, { kind, name }: Ref, blocker: string): Promise<void> {
  await store.waiters.update(`${blocker}/${formatRef({ kind, name })}`, () => ({ kind, name }));
}

/** Has those that wait for a resource look again. Their entries stay until they expire, since that is harmless. */
export async function wakeWaiters(ports: Ports, finished: Ref): Promise<void> {
  const { store, log } = ports;
  const blocker = formatRef(finished);
  const report = (error: unknown): void =>
    log.error("Waiters not woken", { resource: blocker, error: messageOf(error) });
  const wake = async (ref: Ref): Promise<void> => {
    const waiter = await store.resources.get(ref);
    if (waiter === undefined) return;
    await dispatch(ports, waiter);
    await resumeIfUnblocked(ports, waiter);
  };
  const waiters = await readAll((cursor) => store.waiters.list(`${blocker}/`, cursor)).catch(report);
  await pLimit(WAKES_AT_ONCE).map(waiters ?? [], (ref) => wake(ref).catch(report));
}
