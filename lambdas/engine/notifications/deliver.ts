import { MINUTE, SECOND } from "../clock.ts";
import type { Ports } from "../ports.ts";
import { MOST_WAITING } from "./incidents.ts";
import { type SendFault, send } from "./receivers/send.ts";
import { type Message, type ReceiverRecord, receiversIn } from "./records.ts";

/** Outlasts one attempt, and then frees the receiver of a sender that was killed. */
const LEASE = 2 * MINUTE;
/** No attempt starts after this. The rest goes to the next run. */
const BUDGET = MINUTE;
/** The waits are 2, 8, 32, 128 and 512 seconds, and then the longest. */
const RETRY = { first: 2 * SECOND, factor: 4, longest: 10 * MINUTE };

/** When the next message may be sent. Undefined if there is none, or another sender is at work. */
export function dueTimeOf(record: ReceiverRecord, now: number): number | undefined {
  const { outbox, leaseUntil = 0, backoff } = record;
  if (outbox.length === 0 || leaseUntil > now) return undefined;
  return firstNotRejected(record) ? now : Math.max(backoff?.retryAt ?? 0, now);
}

/** A receiver that only objects to some messages is up, so the others need not wait for their retries. */
function firstNotRejected({ outbox, backoff }: ReceiverRecord): Message | undefined {
  return outbox.find(({ incident }) => backoff?.rejected?.includes(incident) === false);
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
    const message = record && (firstNotRejected(record) ?? record.outbox[0]);
    if (!isMine || !record || !message) return record;

    const fault = await send(ports, record.receiver, message);
    const fields = { receiver: id, to: record.receiver.to, messageId: message.id, title: message.title };
    if (fault) log.error("Notification not delivered", { ...fields, error: fault.failure.message });
    else log.info("Notification delivered", fields);
    await receiversIn(store).update(id, (current) => {
      if (current === undefined) return current;
      const outbox = afterAttempt(current, message, fault);
      return { ...withResult(current, message, fault, clock.now()), outbox, leaseUntil: undefined };
    });
  }
}

/** If the receiver objects to the message itself, its incident goes last, so that it blocks no other. */
function afterAttempt(
  { outbox, deliveredAt = 0 }: ReceiverRecord,
  sent: Message,
  fault: SendFault | undefined,
): Message[] {
  // Otherwise a receiver that takes only some sorts of message would in the end get none.
  const isInTheWay = fault?.isAboutMessage && outbox.length >= MOST_WAITING && deliveredAt > sent.at;
  if (fault === undefined || isInTheWay) return outbox.filter(({ id }) => id !== sent.id);
  const goesLast = ({ incident }: Message): number =>
    Number(fault.isAboutMessage === true && incident === sent.incident);
  return outbox.toSorted((a, b) => goesLast(a) - goesLast(b));
}

export function withResult(
  record: ReceiverRecord,
  sent: Message,
  fault: SendFault | undefined,
  now: number,
): ReceiverRecord {
  if (fault === undefined) return { ...record, deliveredAt: now, backoff: undefined };
  const { since = now, attempts = 0, rejected = [] } = record.backoff ?? {};
  const wait = Math.min(Math.max(RETRY.first * RETRY.factor ** attempts, fault.retryAfter ?? 0), RETRY.longest);
  const backoff = { failure: fault.failure, since, attempts: attempts + 1, retryAt: now + wait };
  const objection = fault.isAboutMessage && { rejected: [...new Set([...rejected, sent.incident])] };
  return { ...record, backoff: { ...backoff, ...objection } };
}
