import type { Settings } from "../../../schemas/kinds/settings/kind.ts";
import { OWN_WINDOW, openingOf } from "../../../schemas/kinds/settings/windows.ts";
import { isPaused } from "../pause.ts";
import type { Ports } from "../ports.ts";
import type { Desired, ResourceRecord } from "../records.ts";
import { accept } from "../requests/accept.ts";
import { readSettings } from "../settings.ts";
import { awaitsWindow, stateOf } from "../state.ts";
import { guardsOn, readSubject, type Subject } from "./select.ts";

/** When a disruptive change may begin, if not now. New labels do not open a window that the applied ones keep shut. */
export function nextOpening(
  settings: Settings,
  subject: Subject,
  { labels }: Desired,
  now: number,
): number | undefined {
  const earlier = subject.applied ? guardsOn(settings, subject, subject.applied.metadata.labels).windows : [];
  const windows = earlier.length > 0 ? earlier : guardsOn(settings, subject, labels).windows;
  const schedules = windows.flatMap((window) => (window.opens === OWN_WINDOW ? (subject.ownWindow ?? []) : window));
  const soonest = Math.min(...schedules.map((schedule) => openingOf(schedule, now)));
  return soonest > now && schedules.length > 0 ? soonest : undefined;
}

/** Takes a waiting change up again once its window has opened, has moved, or is no longer in the settings. */
export async function resumeIfWindowOpen(ports: Ports, seen: ResourceRecord): Promise<void> {
  const isWaiting = (resource: ResourceRecord): boolean =>
    resource.status.windowOpensAt !== undefined && awaitsWindow(resource) && stateOf(resource).isIdle;
  if (!isWaiting(seen) || (await isPaused(ports, seen))) return;
  const subject = await readSubject(ports.store, seen.kind, seen.desired, seen);
  const opensAt = nextOpening(await readSettings(ports), subject, seen.desired, ports.clock.now());
  if (opensAt === seen.status.windowOpensAt) return;
  await accept(ports, seen, (resource) =>
    resource && isWaiting(resource) ? { resource, type: resource.desired.intent, requestedBy: "schedule" } : undefined,
  );
}
