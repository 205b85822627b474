import { stripVTControlCharacters } from "node:util";
import type { FleetPlan } from "../../client/fleet/plan.ts";
import { planOf } from "../../client/previews.ts";
import { hasSucceeded, type OperationResult } from "../../client/track.ts";
import type { ServiceInfo } from "../../schemas/api/bodies.ts";
import { actionsOf, actionsToApprove, type Plan, RISKS, type Risk } from "../../schemas/api/plan.ts";
import type { Failure } from "../../schemas/api/problem.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { count } from "../../schemas/values/words.ts";
import { renderChange } from "./diff.ts";
import { renderFailure } from "./failure.ts";
import { fillHints } from "./hints.ts";
import { renderWavesTable } from "./markdown-waves.ts";
import { bytesIn, code, escapeHtml, fenced, names, paragraphs, row } from "./markup.ts";
import { costsOf, describeAction, describeCost, describeCosts, renderTotals } from "./plan.ts";
import { lines, oneLine, printable } from "./text.ts";

// A plan as a comment on a pull request. Text from a spec, a host or a provider appears only inside code, where GitHub
// reads no markup, HTML, link or @mention.

/** GitHub takes 65,536 characters. Counting bytes errs on the safe side, and the rest is for a workflow's own words. */
const MOST_BYTES = 60_000;
const MOST_ROWS = 100;
/** Less than this shows too little of a resource to be worth a section. */
const LEAST_SECTION_BYTES = 1500;

/** GitHub colours a line of a diff by its first character. */
const ACTION_MARKS: Record<Risk, string> = { safe: " ", disruptive: "!", destructive: "-" };

export interface PlanComment extends Pick<FleetPlan, "results" | "kept" | "skipped" | "rollout"> {
  service: ServiceInfo;
  set: string | undefined;
  selector: string | undefined;
}

interface Row {
  ref: string;
  change: string;
  plan: Plan;
  failure: Failure | undefined;
}

export function renderPlanComment({ service, set, selector, results, kept, skipped, rollout }: PlanComment): string {
  const items = results
    .filter((result) => !isUnremarkable(result))
    .map(toRow)
    .sort((a, b) => severity(b) - severity(a));
  const quiet = results.length - items.length;
  const head = paragraphs(
    heading(set),
    headline(items),
    ...alerts(service, items),
    skipped.length > 0 &&
      `> [!WARNING]\n> Left out, and not applied by this plan: ${names(skipped.map(({ resource }) => formatRef(resource)))}. The job's log says why.`,
    selector !== undefined && `Only what matches ${code(oneLine(selector))} is planned.`,
    rollout !== undefined && renderWavesTable(rollout),
    items.length > 0 && overview(items),
    kept.length > 0 && `In the set, but in no file: ${names(kept)}. They stay, unless \`--prune\` is given.`,
  );
  const notes = [...(quiet > 0 ? [`${count(quiet, "resource")} up to date`] : []), `Service ${code(service.id)}`];
  const foot = `<sub>${notes.join(" · ")}</sub>`;
  return paragraphs(head, ...sections(items, MOST_BYTES - bytesIn(head + foot)), foot);
}

/** For a failure that came before any plan, such as a mistake in a file. */
export function renderFailureComment(failure: Failure, set: string | undefined): string {
  const head = paragraphs(heading(set), "**Nothing could be planned.**");
  return paragraphs(head, fenced("text", failureLines(failure), MOST_BYTES - bytesIn(head)));
}

function isUnremarkable(result: OperationResult): boolean {
  return hasSucceeded(result) && result.upToDate === true && planOf(result).warnings.length === 0;
}

function toRow(result: OperationResult): Row {
  const ref = formatRef(result.resource);
  if (!hasSucceeded(result)) {
    const failure = result.failure ?? { code: result.state, message: result.message, remedy: "Plan again." };
    return { ref, change: "**cannot be planned**", plan: { stages: [], warnings: [] }, failure };
  }
  const plan = planOf(result);
  const item = (change: string): Row => ({ ref, change, plan, failure: undefined });
  if (result.leftTo && result.type === "delete") return item(`not pruned while rollout ${code(result.leftTo)} is open`);
  if (result.leftTo) return item(`left to rollout ${code(result.leftTo)}`);
  if (result.type === "delete") return item("**delete** (its file is gone)");
  if (result.resource.generation === 0) return item("new");
  if (actionsOf(plan).length > 0) return item("update");
  return item("none");
}

function amountAt(risk: Risk, plan: Plan): number {
  return actionsOf(plan).filter((action) => action.risk === risk).length;
}

/** What matters most comes first, and so is the last to be cut. */
function severity({ failure, plan }: Row): number {
  return failure ? RISKS.length : RISKS.findLastIndex((risk) => amountAt(risk, plan) > 0);
}

function heading(set: string | undefined): string {
  return `### Slipway plan${set === undefined ? "" : ` for ${code(set)}`}`;
}

function headline(items: Row[]): string {
  const failures = items.filter(({ failure }) => failure).length;
  if (failures > 0) return `**${count(failures, "resource")} cannot be planned, so nothing can be applied.**`;
  const totals = `**${stripVTControlCharacters(renderTotals(items.map(({ plan }) => plan)))}**`;
  const costs = costsOf(items.map(({ plan }) => plan));
  return costs.length === 0 ? totals : `${totals} Node cost of what changes: ${code(describeCosts(costs))}`;
}

function alerts({ mode, paused }: ServiceInfo, items: Row[]): (string | false)[] {
  const destroyed = items
    .filter(({ plan }) => actionsToApprove(plan).some(({ risk }) => risk === "destructive"))
    .map(({ ref }) => ref);
  return [
    destroyed.length > 0 && `> [!CAUTION]\n> Destructive actions need approval: ${names(destroyed)}.`,
    paused !== undefined && "> [!WARNING]\n> The whole service is paused, so an apply would wait.",
    mode === "sandbox" && "> [!NOTE]\n> Sandbox: the providers are simulated, so no real cluster is made or changed.",
  ];
}

function overview(items: Row[]): string {
  const table = lines(
    row("Resource", "Change", "Safe", "Disruptive", "Destructive", "Node cost"),
    row("---", "---", "--:", "--:", "--:", "---"),
    ...items.slice(0, MOST_ROWS).map(({ ref, change, plan }) => {
      const amounts = RISKS.map((risk) => String(amountAt(risk, plan) || ""));
      return row(code(ref), change, ...amounts, plan.monthlyCost ? code(describeCost(plan.monthlyCost)) : "");
    }),
  );
  return paragraphs(table, items.length > MOST_ROWS && `And ${items.length - MOST_ROWS} more.`);
}

/** Shares the room out, so that one long plan cannot crowd out the others. */
function sections(items: Row[], room: number): string[] {
  const all = items.filter(({ failure, plan }) => failure || actionsOf(plan).length + plan.warnings.length > 0);
  const whole = all.map((item) => section(item, Number.POSITIVE_INFINITY));
  if (bytesIn(paragraphs(...whole)) <= room) return whole;

  const notice = "**This plan is too long for a comment, and is cut short.** The job's log has all of it.";
  const shown: string[] = [];
  let left = room - bytesIn(notice);
  for (const [index, item] of all.entries()) {
    if (left < LEAST_SECTION_BYTES) break;
    const text = section(item, Math.max(left / (all.length - index), LEAST_SECTION_BYTES));
    shown.push(text);
    left -= bytesIn(`${text}\n\n`);
  }
  return [notice, ...shown];
}

function section(item: Row, room: number): string {
  const { ref, failure, plan } = item;
  const isOpen = severity(item) > RISKS.indexOf("safe") || plan.warnings.length > 0;
  const opening = `<details${isOpen ? " open" : ""}><summary><code>${escapeHtml(ref)}</code></summary>`;
  const frame = (body: string): string => paragraphs(opening, body, "</details>");
  const left = room - bytesIn(frame(" "));
  return frame(failure ? fenced("text", failureLines(failure), left) : fenced("diff", planLines(plan), left));
}

function planLines(plan: Plan): string[] {
  return [
    ...printable(plan.warnings).map((warning) => `! warning: ${oneLine(warning)}`),
    ...actionsOf(plan).flatMap((action) => [
      `${ACTION_MARKS[action.risk]} ${action.risk}: ${describeAction(action)}`,
      ...action.changes.flatMap(renderChange).map((line) => stripVTControlCharacters(line).replace(/^(.) /, "$1     ")),
    ]),
  ];
}

function failureLines(failure: Failure): string[] {
  // The comment's readers do not reach the service with this run's options.
  return fillHints(renderFailure(failure), {}).split("\n");
}
