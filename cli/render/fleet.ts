import { refString } from "../../client/refs.ts";
import type { Outdated } from "../../client/upgrades.ts";
import type { WatchEvent } from "../../client/watch.ts";
import { PHASES, type Phase, type ResourceSummary } from "../../schemas/api/bodies.ts";
import type { PauseView } from "../../schemas/api/control.ts";
import { minorNumber } from "../../schemas/values/version.ts";
import { count, money, totalCost } from "../../schemas/values/words.ts";
import { renderHealth, unspokenTroubles } from "./conditions.ts";
import { describeHolds } from "./holds.ts";
import { headings, table } from "./table.ts";
import { cyan, dim, duration, green, oneLine, printable, red, yellow } from "./text.ts";

export const NONE = "-";

export function renderResourceTable(resources: ResourceSummary[], now: number): string {
  return table([
    headings("resource", "phase", "health", "version", "cost/month", "age", "checked", "message"),
    ...printable(resources).map((resource) => [
      ...cellsOf(resource),
      duration(now - Date.parse(resource.metadata.createdAt)),
      ago(resource.status.checkedAt, now),
      oneLine(
        [resource.status.message, ...unspokenTroubles(resource.status), ...describeOutlook(resource.status, now)].join(
          "; ",
        ),
      ),
    ]),
  ]);
}

/** A cluster moves one minor version at a time, so the next one is shown beside the newest. */
export function renderUpgradeTable(clusters: Outdated[]): string {
  return table([
    headings("resource", "version", "newest patch", "next minor", "newest"),
    ...printable(clusters).map((cluster) => {
      const { upgrades, status } = cluster;
      const { version = NONE } = status.outputs;
      const ahead = (minors: number): string | undefined =>
        upgrades.find((each) => minorNumber(each) === minorNumber(version) + minors);
      return [refString(cluster), version, ahead(0), ahead(1), upgrades[0]].map((cell) => oneLine(cell ?? NONE));
    }),
  ]);
}

/** The table and a summary, in `height` lines. If not all fit, those that are simply Ready give way. */
export function renderLiveFleet(resources: ResourceSummary[], now: number, height: number): string[] {
  if (resources.length === 0) return [dim("No resources. Watching for one.")];
  const isUnremarkable = ({ status }: ResourceSummary): boolean =>
    status.phase === "Ready" && !status.isBusy && !status.paused && unspokenTroubles(status).length === 0;
  const byInterest = resources.toSorted((a, b) => Number(isUnremarkable(a)) - Number(isUnremarkable(b)));
  const fitting = new Set(byInterest.slice(0, Math.max(height - 3, 1)));
  const shown = resources.filter((resource) => fitting.has(resource));
  const hidden = resources.length - shown.length;
  return [
    ...renderResourceTable(shown, now).split("\n"),
    hidden > 0 ? dim(`and ${hidden} more`) : "",
    renderSummary(resources),
  ];
}

export function renderChangeLine({ type, resource }: WatchEvent): string {
  if (type === "DELETED") return `${refString(resource)}  Gone`;
  const shown = printable(resource);
  return [...cellsOf(shown), oneLine([shown.status.message, ...unspokenTroubles(shown.status)].join("; "))].join("  ");
}

function cellsOf(resource: ResourceSummary): string[] {
  const { phase, paused, isBusy, outputs } = resource.status;
  // A repair or a backup does not show in the phase.
  const isQuietlyBusy = isBusy && !["Pending", "Applying", "Deleting"].includes(phase);
  return [
    refString(resource),
    renderPhase(phase) + (paused ? yellow(" (paused)") : "") + (isQuietlyBusy ? cyan(" (busy)") : ""),
    renderHealth(resource.status.conditions) ?? NONE,
    oneLine(outputs.version ?? NONE),
    outputs.monthlyCost === undefined ? NONE : oneLine(money(outputs.monthlyCost, outputs.currency)),
  ];
}

/** `3 resources: 2 Ready, 1 Failed. Nodes cost $120 a month.` */
function renderSummary(resources: ResourceSummary[]): string {
  const phases = PHASES.flatMap((phase) => {
    const amount = resources.filter(({ status }) => status.phase === phase).length;
    return amount > 0 ? [`${amount} ${renderPhase(phase)}`] : [];
  });
  const total = totalCost(resources.map(({ status }) => status.outputs));
  const cost = total && ` Priced nodes cost ${total} a month.`;
  return `${count(resources.length, "resource")}: ${phases.join(", ")}.${cost}`;
}

const PHASE_COLORS: Record<Phase, (phase: string) => string> = {
  Pending: cyan,
  Applying: cyan,
  Deleting: cyan,
  Ready: green,
  Degraded: yellow,
  Drifted: yellow,
  AwaitingApproval: yellow,
  AwaitingWindow: yellow,
  Failed: red,
};

export function renderPhase(phase: Phase): string {
  return PHASE_COLORS[phase](phase);
}

/** What is going to happen without anyone asking. */
export function describeOutlook(
  { paused, holds, retryAt, expiresAt }: ResourceSummary["status"],
  now: number,
): string[] {
  return [
    ...(paused ? [describePause(paused, now)] : []),
    ...describeHolds(holds, now),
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
