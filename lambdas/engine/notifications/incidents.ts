import { HOUR, MINUTE } from "../clock.ts";
import { randomId } from "../ids.ts";
import { isNotice, newMessage } from "./messages.ts";
import type { Detail, Incident, Message, ReceiverRecord, Report } from "./records.ts";
import { isRouted, type Routed } from "./routes.ts";
import type { Subject } from "./subjects.ts";

// What a receiver is owed: the difference between how things stand and what it has been told. No I/O.

/** A report joins an incident that is still spreading. An old one must not hide a new trouble from a pager. */
const SPREADING = { sinceLastGrowth: 20 * MINUTE, sinceOpening: 2 * HOUR };
/** An incident's first messages go at once, and the rest at the pace's `hold`. */
const PROMPT_MESSAGES = 3;
/** A full outbox takes no more. What still holds when there is room again is told then. */
export const MOST_WAITING = 50;

export interface Survey {
  /** By ID. That of a resource or a rollout is also its name in messages. */
  subjects: Map<string, Subject>;
  /** Nothing is known of these, so they have not recovered. */
  unreadable: Set<string>;
}

/** New reports with one event and cause, by their subjects' IDs. */
type Group = Pick<Report, "event" | "cause"> & { reports: Map<string, Report> };

const keyOf = ({ event, cause }: Pick<Report, "event" | "cause">): string => `${event}/${cause}`;

export function updateIncidents(
  routed: Routed,
  before: Incident[],
  survey: Survey,
  { now, hold }: { now: number; hold: number },
): Pick<ReceiverRecord, "incidents"> & { messages: Message[]; heldUntil: number[] } {
  const incidents = before.map((incident) => ({
    ...incident,
    members: incident.members.filter((id) => stillApplies(routed, incident, id, survey)),
  }));
  const messages: Message[] = [];
  const heldUntil: number[] = [];

  for (const { event, cause, reports } of newGroups(routed, incidents, survey)) {
    let incident = incidents.findLast((each) => keyOf(each) === keyOf({ event, cause }) && isSpreading(each, now));
    if (incident === undefined) {
      incident = { id: randomId(), event, cause, members: [], total: 0, messages: 0, openedAt: now, toldAt: now };
      incidents.push(incident);
    }
    if (incident.messages >= PROMPT_MESSAGES && incident.members.length > 0 && now < incident.toldAt + hold) {
      heldUntil.push(incident.toldAt + hold);
      continue;
    }
    incident.members = [...incident.members, ...reports.keys()];
    incident.total += reports.size;
    incident.messages++;
    incident.toldAt = now;
    const type = isNotice(event) ? "notice" : incident.messages === 1 ? "incident.opened" : "incident.updated";
    messages.push(newMessage(type, incident, [...reports.values()], now));
  }

  for (const [index, incident] of incidents.entries()) {
    if (incident.members.length > 0 || isNotice(incident.event)) continue;
    const last = before[index]?.members.map((id) => endOf(routed, incident, id, survey.subjects.get(id)));
    messages.push(newMessage("incident.resolved", incident, last ?? [], now));
  }
  return { incidents: incidents.filter(({ members }) => members.length > 0), messages, heldUntil };
}

function isSpreading({ openedAt, toldAt }: Incident, now: number): boolean {
  return now - toldAt < SPREADING.sinceLastGrowth && now - openedAt < SPREADING.sinceOpening;
}

function isFor(routed: Routed, { event }: Pick<Report, "event">, { receivers, labels }: Subject): boolean {
  if (receivers) return routed.routes.length > 0 && receivers.includes(routed.receiver.id);
  return isRouted(routed, event, labels);
}

function lasts(incident: Incident, { unsettled, reports }: Subject): boolean {
  return unsettled.includes(incident.event) || reports.some((report) => keyOf(report) === keyOf(incident));
}

function stillApplies(routed: Routed, incident: Incident, id: string, { subjects, unreadable }: Survey): boolean {
  const subject = subjects.get(id);
  if (subject === undefined) return unreadable.has(id) && routed.routes.length > 0;
  return lasts(incident, subject) && isFor(routed, incident, subject);
}

function newGroups(routed: Routed, incidents: Incident[], { subjects }: Survey): Group[] {
  const told = new Set(incidents.flatMap((incident) => incident.members.map((id) => `${id} ${keyOf(incident)}`)));
  const groups = new Map<string, Group>();
  for (const [id, subject] of subjects) {
    for (const report of subject.reports) {
      const key = keyOf(report);
      if (told.has(`${id} ${key}`) || !isFor(routed, report, subject)) continue;
      const group = groups.get(key) ?? { event: report.event, cause: report.cause, reports: new Map() };
      group.reports.set(id, report);
      groups.set(key, group);
    }
  }
  return [...groups.values()];
}

function endOf({ routes }: Routed, incident: Incident, id: string, subject: Subject | undefined): Detail {
  if (routes.length === 0 || (subject && lasts(incident, subject))) {
    const message = "It may not have recovered, but no route sends it here any longer.";
    return { subject: id, message, command: "slipway notify list" };
  }
  return subject?.state ?? { subject: id, message: "Slipway no longer manages it.", command: "slipway history" };
}
