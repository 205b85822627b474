import type { NotifyEvent } from "../../../schemas/kinds/settings/notify.ts";
import { escaped, listSome } from "../../../schemas/values/words.ts";
import { randomId } from "../ids.ts";
import type { Detail, Incident, Message } from "./records.ts";

// These keep a message near the 20 KB that Standard Webhooks advises.
const MOST_DETAILS = 5;
const MOST_SUBJECTS = 200;
const LONGEST_TEXT = 1000;

const HEADINGS: Record<NotifyEvent, string> = {
  Failed: "Failed",
  Degraded: "Degraded",
  Drifted: "Drifted",
  AwaitingApproval: "Awaiting approval",
  Expiring: "Expiring",
  Halted: "Halted",
  AwaitingPromotion: "Awaiting promotion",
  BreakGlass: "Admin credential read",
  WindowOverridden: "Window overridden",
  Healing: "Replacing a dead machine",
};

/** A notice reports a deed, so no recovery follows it. */
export function isNotice(event: NotifyEvent): boolean {
  return ["BreakGlass", "WindowOverridden", "Healing"].includes(event);
}

/** A title has only Slipway's words and validated names, so it needs no escaping anywhere. */
export function newMessage(type: Message["type"], incident: Incident, about: Detail[], at: number): Message {
  const { id, event, total } = incident;
  const subjects = [...new Set(about.map(({ subject }) => subject))];
  const start = type === "incident.resolved" ? "Resolved: " : "";
  const end = total > about.length ? ` (${total} in all)` : "";
  return {
    id: `msg_${randomId(12)}`,
    type,
    at,
    incident: id,
    event,
    title: `${start}${HEADINGS[event]}: ${listSome(subjects, 3)}${end}`,
    total,
    subjects: subjects.slice(0, MOST_SUBJECTS),
    details: about.slice(0, MOST_DETAILS).map(({ subject, labels, code, message, remedy, command }) => ({
      subject,
      labels,
      code,
      message: shorten(escaped(message), LONGEST_TEXT),
      remedy: remedy && shorten(escaped(remedy), LONGEST_TEXT),
      command,
    })),
  };
}

export function testMessage(caller: string, at: number): Message {
  const message = `${escaped(caller)} has sent this test. Nothing is wrong.`;
  const details = [{ subject: "settings/default", message, command: "slipway notify list" }];
  const ids = { id: `msg_${randomId(12)}`, incident: randomId() };
  return { ...ids, type: "test", at, title: "A test from Slipway", total: 1, subjects: ["settings/default"], details };
}

/** Cuts out the middle, since a vendor's reason often comes last. */
export function shorten(text: string, most: number): string {
  const characters = [...text];
  if (characters.length <= most) return text;
  const half = Math.floor((most - 1) / 2);
  return `${characters.slice(0, half).join("")}…${characters.slice(-half).join("")}`;
}
