import type { Phase, ResourceSummary } from "../../schemas/api/bodies.ts";
import type { PauseView } from "../../schemas/api/control.ts";
import { cyan, duration, green, oneLine, printable, red, yellow } from "./text.ts";

const PHASE_COLORS: Record<Phase, (phase: string) => string> = {
  Pending: cyan,
  Applying: cyan,
  Deleting: cyan,
  Ready: green,
  Degraded: yellow,
  Drifted: yellow,
  AwaitingApproval: yellow,
  Failed: red,
};

export function renderPhase(phase: Phase): string {
  return PHASE_COLORS[phase](phase);
}

/** What is going to happen without anyone asking. */
export function describeOutlook({ paused, retryAt, expiresAt }: ResourceSummary["status"], now: number): string[] {
  return [
    ...(paused ? [describePause(paused, now)] : []),
    ...(retryAt ? [`next try ${fromNow(retryAt, now)}`] : []),
    ...(expiresAt ? [`expires ${fromNow(expiresAt, now)}`] : []),
  ];
}

export function describePause({ scope, by, until }: PauseView, now: number): string {
  const end = until ? `resumes ${fromNow(until, now)}` : "until it is resumed";
  return `paused by ${oneLine(printable(by))}${scope === "service" ? " with the whole service" : ""}, ${end}`;
}

export function ago(time: string | undefined, now: number): string {
  return time === undefined ? "never" : `${duration(now - Date.parse(time))} ago`;
}

function fromNow(time: string, now: number): string {
  return Date.parse(time) > now ? `in ${duration(Date.parse(time) - now)}` : "at the next check";
}
