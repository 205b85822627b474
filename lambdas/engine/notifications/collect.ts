import { formatRef, parseRef } from "../../../schemas/kinds/registry.ts";
import { isSame } from "../../../schemas/values/diff.ts";
import { DAY, HOUR } from "../clock.ts";
import { messageOf } from "../errors.ts";
import { everyResource, readAll } from "../listing.ts";
import type { Ports } from "../ports.ts";
import { everyRollout, membersOf } from "../rollouts/records.ts";
import { MOST_WAITING, type Survey, updateIncidents } from "./incidents.ts";
import { type Notice, newRecord, noticesIn, type ReceiverRecord, receiversIn } from "./records.ts";
import { type Routed, readReceivers } from "./routes.ts";
import { resourceSubject, rolloutReport, rolloutSubject } from "./subjects.ts";
import { paceOf } from "./wake.ts";

const MOST_ROUNDS = 3;
/** How long a receiver that has lost its routes is tried with the messages that resolve its incidents. */
const FAREWELL = HOUR;
/** While it is stored, the same deed is not noted again. */
const NOTICE_LIFETIME = DAY;

export interface Owed {
  /** The receivers that have messages waiting. */
  records: ReceiverRecord[];
  /** When updates that are held back may go. */
  heldUntil: number[];
}

/**
 * Puts in each receiver's outbox what it has not been told. That follows from the stored records alone, so a crash
 * loses nothing. After a change it looks again, since another run may have passed over something newer meanwhile.
 */
export async function collect(ports: Ports): Promise<Owed> {
  const { store, clock, log } = ports;
  for (let round = 1; ; round++) {
    const receivers = await readReceivers(ports);
    const owed: Owed = { records: [], heldUntil: [] };
    if (receivers.length === 0) return owed;
    const notices = await readAll((cursor) => noticesIn(store).list("", cursor));
    const survey = await takeSurvey(ports, notices);
    const time = { now: clock.now(), hold: paceOf(ports).hold };
    const behind = new Set<string>();
    let hasChanged = false;

    for (const { record: seen, ...routed } of receivers) {
      const { id } = routed.receiver;
      const transition = (stored: ReceiverRecord | undefined): ReceiverRecord | undefined => {
        const current = stored ?? newRecord(routed.receiver);
        const isStale = current.round !== seen.round;
        const { next, heldUntil } = isStale ? { next: current, heldUntil: [] } : advance(routed, current, survey, time);
        owed.heldUntil.push(...heldUntil);
        hasChanged ||= isStale || next !== current;
        if (isStale || heldUntil.length > 0 || current.outbox.length >= MOST_WAITING) behind.add(id);
        return next === current ? stored : next;
      };
      try {
        const record = await receiversIn(store).update(id, transition);
        if (record?.outbox.length) owed.records.push(record);
      } catch (error) {
        behind.add(id);
        log.error("Notifications not collected", { receiver: id, error: messageOf(error) });
      }
    }

    for (const { id, at, receivers: ids } of notices) {
      const isWanted = receivers.some(({ receiver, routes }) => routes.length > 0 && ids.includes(receiver.id));
      const isOver = time.now - at > NOTICE_LIFETIME && !ids.some((each) => behind.has(each));
      if (isOver || !isWanted) await noticesIn(store).update(id, () => undefined);
    }
    if (!hasChanged || round === MOST_ROUNDS) return owed;
  }
}

/** `next` is the same record if nothing has changed, and undefined once a removed receiver is done with. */
function advance(
  routed: Routed,
  record: ReceiverRecord,
  survey: Survey,
  time: { now: number; hold: number },
): { next: ReceiverRecord | undefined; heldUntil: number[] } {
  const isRemoved = routed.routes.length === 0;
  const removedAt = isRemoved ? (record.removedAt ?? time.now) : undefined;
  const waiting = record.outbox.filter(({ type }) => !isRemoved || type === "incident.resolved");
  const { incidents, messages, heldUntil } =
    isRemoved || waiting.length < MOST_WAITING
      ? updateIncidents(routed, record.incidents, survey, time)
      : { incidents: record.incidents, messages: [], heldUntil: [] };
  const outbox = [...waiting, ...messages];
  if (removedAt && (outbox.length === 0 || time.now - removedAt > FAREWELL)) return { next: undefined, heldUntil };
  const next = { ...record, receiver: routed.receiver, incidents, outbox, removedAt };
  return { next: isSame(next, record) ? record : { ...next, round: record.round + 1 }, heldUntil };
}

async function takeSurvey({ store }: Ports, notices: Notice[]): Promise<Survey> {
  const { subjects, unreadable }: Survey = { subjects: new Map(), unreadable: new Set() };
  const onUnreadable = (name: string): void => {
    const ref = parseRef(name);
    if (ref) unreadable.add(formatRef(ref));
  };
  for await (const resource of everyResource(store, onUnreadable)) {
    subjects.set(formatRef(resource), resourceSubject(resource));
  }
  for await (const rollout of everyRollout(store)) {
    const id = `rollout/${rollout.id}`;
    const waves = rolloutReport(rollout) ? await membersOf(store, rollout).catch(() => undefined) : [];
    if (waves) subjects.set(id, rolloutSubject(rollout, waves));
    else unreadable.add(id);
  }
  for (const { id, report, receivers } of notices) {
    subjects.set(id, { labels: [], reports: [report], unsettled: [], state: report, receivers });
  }
  return { subjects, unreadable };
}
