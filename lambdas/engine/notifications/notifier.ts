import { SECOND } from "../clock.ts";
import { messageOf } from "../errors.ts";
import type { Ports } from "../ports.ts";
import { collect, type Owed } from "./collect.ts";
import { deliver, dueTimeOf } from "./deliver.ts";
import { MOST_WAITING } from "./incidents.ts";
import { readRecords, receiversIn } from "./records.ts";
import { paceOf, wakeAt, wakeIn } from "./wake.ts";

export interface NotifierRun {
  notifyAt: number;
  waitSeconds?: number;
}

/** The machine's `notify` step. It has an execution of its own, so no operation or sweep waits for a receiver. */
export async function runNotifier(ports: Ports, { notifyAt }: NotifierRun): Promise<Required<NotifierRun>> {
  const waitSeconds = Math.ceil((notifyAt - ports.clock.now()) / SECOND);
  if (waitSeconds > 0) return { notifyAt, waitSeconds };

  const { records, heldUntil } = await collect(ports);
  const deliveries = records.map(async ({ receiver, outbox }) => {
    const record = await deliver(ports, receiver.id);
    if (record === undefined) return;
    // A full outbox has room again, and a removed receiver can be forgotten.
    const isDrained = record.outbox.length === 0;
    const again = isDrained && (record.removedAt !== undefined || outbox.length >= MOST_WAITING);
    await wakeForNext(ports, { records: [record], heldUntil: again ? [ports.clock.now()] : [] });
  });
  const results = await Promise.allSettled([...deliveries, wakeForNext(ports, { records: [], heldUntil })]);
  for (const result of results) if (result.status === "rejected") throw result.reason;
  return { notifyAt, waitSeconds: 0 };
}

async function wakeForNext(ports: Ports, owed: Owed): Promise<void> {
  const at = nextTime(ports, owed);
  if (at !== undefined) await wakeAt(ports, at);
}

function nextTime(ports: Ports, { records, heldUntil }: Owed): number | undefined {
  const now = ports.clock.now();
  const at = Math.min(...heldUntil, ...records.flatMap((record) => dueTimeOf(record, now) ?? []));
  return at - now <= paceOf(ports).patience ? at : undefined;
}

/** The backstop. A sweep does this first, so a trouble is on record before the sweep's own work can end it. */
export async function sweepNotifications(ports: Ports): Promise<void> {
  const notifyAt = nextTime(ports, await collect(ports));
  if (notifyAt !== undefined) await ports.workflows.startNotifier({ notifyAt });
}

/** For a service that knows every earlier run to be dead. It tries each receiver at once. */
export async function takeOverNotifications(ports: Ports): Promise<void> {
  try {
    await wakeIn(ports).update("next", () => undefined);
    for (const { receiver, outbox } of await readRecords(ports.store)) {
      if (outbox.length === 0) continue;
      await receiversIn(ports.store).update(receiver.id, (record) => {
        const backoff = record?.backoff && { ...record.backoff, retryAt: 0 };
        return record && { ...record, leaseUntil: undefined, backoff };
      });
    }
    await sweepNotifications(ports);
  } catch (error) {
    ports.log.error("Notifications not collected", { error: messageOf(error) });
  }
}
