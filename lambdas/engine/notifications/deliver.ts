import { MINUTE, SECOND } from "../clock.ts";
import type { Ports } from "../ports.ts";
import { type SendFault, send } from "./receivers/send.ts";
import { type Message, type ReceiverRecord, receiversIn } from "./records.ts";

/** Outlasts one attempt, and then frees the receiver of a sender that was killed. */
const LEASE = 2 * MINUTE;
/** No attempt starts after this. The rest goes to the next run. */
const BUDGET = MINUTE;
/** The waits are 2, 8, 32, 128 and 512 seconds, and then the longest. */
const RETRY = { first: 2 * SECOND, factor: 4, longest: 10 * MINUTE };

/** When the first message may be sent. Undefined if there is none, or another sender is at work. */
export function dueTimeOf({ outbox, leaseUntil = 0, backoff }: ReceiverRecord, now: number): number | undefined {
  return outbox.length === 0 || leaseUntil > now ? undefined : Math.max(backoff?.retryAt ?? 0, now);
}

/** Sends a receiver's messages in order, until one fails. A message leaves the outbox only once it has been taken. */
export async function deliver(ports: Ports, id: string): Promise<ReceiverRecord | undefined> {
  const { store, clock, log } = ports;
  const deadline = clock.now() + BUDGET;
  for (;;) {
    let isMine = false;
    const record = await receiversIn(store).update(id, (current) => {
      const now = clock.now();
      isMine = current !== undefined && dueTimeOf(current, now) === now && now < deadline;
      return current && isMine ? { ...current, leaseUntil: now + LEASE } : current;
    });
    const message = record?.outbox[0];
    if (!isMine || !record || !message) return record;

    const fault = await send(ports, record.receiver, message);
    const fields = { receiver: id, to: record.receiver.to, messageId: message.id, title: message.title };
    if (fault) log.error("Notification not delivered", { ...fields, error: fault.failure.message });
    else log.info("Notification delivered", fields);
    await receiversIn(store).update(id, (current) => {
      if (current === undefined) return current;
      const outbox = afterAttempt(current.outbox, message, fault);
      return { ...withResult(current, fault, clock.now()), outbox, leaseUntil: undefined };
    });
  }
}

/** If the receiver objects to the message itself, its incident goes last, so that it blocks no other. */
function afterAttempt(outbox: Message[], sent: Message, fault: SendFault | undefined): Message[] {
  if (fault === undefined) return outbox.filter(({ id }) => id !== sent.id);
  const goesLast = ({ incident }: Message): number =>
    Number(fault.isAboutMessage === true && incident === sent.incident);
  return outbox.toSorted((a, b) => goesLast(a) - goesLast(b));
}

export function withResult(record: ReceiverRecord, fault: SendFault | undefined, now: number): ReceiverRecord {
  if (fault === undefined) return { ...record, deliveredAt: now, backoff: undefined };
  const { since = now, attempts = 0 } = record.backoff ?? {};
  const wait = Math.min(Math.max(RETRY.first * RETRY.factor ** attempts, fault.retryAfter ?? 0), RETRY.longest);
  return { ...record, backoff: { failure: fault.failure, since, attempts: attempts + 1, retryAt: now + wait } };
}
