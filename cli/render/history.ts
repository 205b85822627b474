import type { RevisionDiff } from "../../client/diff.ts";
import type { Operation, OperationSummary } from "../../schemas/api/bodies.ts";
import type { AccessEvent, HistoryItem } from "../../schemas/api/history.ts";
import type { Revision } from "../../schemas/api/revisions.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { describeReason } from "../../schemas/values/words.ts";
import { renderChange } from "./diff.ts";
import { renderFailure } from "./failure.ts";
import { hint } from "./hints.ts";
import { renderPlanBody } from "./plan.ts";
import { describeStep } from "./progress.ts";
import { headings, table } from "./table.ts";
import { cyan, dim, duration, green, lines, oneLine, printable, red, sections, time, yellow } from "./text.ts";

const STATE_COLORS: Record<OperationSummary["state"], (state: string) => string> = {
  Queued: cyan,
  Running: cyan,
  Succeeded: green,
  Superseded: dim,
  Paused: yellow,
  AwaitingApproval: yellow,
  AwaitingWindow: yellow,
  Cancelled: yellow,
  Failed: red,
};

interface Scope {
  /** Without one, it is the fleet's. */
  ref?: Ref;
  since: string | undefined;
  accessSince?: string;
}

export function renderHistory(items: HistoryItem[], { ref, since, accessSince }: Scope): string {
  const start = since ? `Since ${time(since)}.` : `Access is listed since ${time(accessSince ?? "")}.`;
  const further = `${start} To go further back, add --since 90d`;
  if (items.length === 0) return `Nothing has happened. ${further}`;
  const rows = [
    headings("resource", "operation", "time", "revision", "type", "by", "approved by", "state", "message", "reason"),
    ...printable(items).map((item) => [
      formatRef(item.resource),
      ...("person" in item ? accessRow(item) : operationRow(item)),
    ]),
  ];
  const list = table(ref ? rows.map((row) => row.slice(1)) : rows);
  return `${list}\n\n${dim(further)}\nTo see a plan and its steps: ${hint(`history ${ref ? formatRef(ref) : "RESOURCE"} OPERATION`)}`;
}

function operationRow(operation: OperationSummary): string[] {
  return [
    operation.id,
    time(operation.createdAt),
    String(operation.resource.generation),
    operation.isRepair ? "repair" : operation.type + (operation.skipsWindow ? " --now" : ""),
    oneLine(operation.requestedBy),
    oneLine(operation.approvedBy ?? "-"),
    stateOf(operation),
    oneLine(operation.message),
    oneLine(describeReason(operation.reason)),
  ];
}

function accessRow({ createdAt, type, requestedBy, message }: AccessEvent): string[] {
  return [
    "-",
    time(createdAt),
    "-",
    type === "break-glass" ? red(type) : type,
    oneLine(requestedBy),
    "-",
    "-",
    oneLine(message),
  ];
}

export function renderRevisionDiff(ref: Ref, { from, to, changes }: RevisionDiff): string {
  const ends = printable([from, to]).map(({ number, submittedAt, submittedBy, reason }, index) => [
    dim(index === 0 ? "From" : "To"),
    `revision ${number}`,
    time(submittedAt),
    oneLine(submittedBy),
    oneLine(describeReason(reason)),
  ]);
  return sections({
    [formatRef(ref)]: `${table(ends)}\n\n${lines(...changes.flatMap(renderChange)) || "They are the same."}`,
  });
}

export function renderRevisions(newestFirst: Revision[]): string {
  const noteOn = ({ number, digest, isApplied, operation }: Revision): string => {
    if (operation.type !== "apply") return `a request to ${operation.type} it`;
    const twin = newestFirst.find(
      (other) => other.number < number && other.digest === digest && other.operation.type === "apply",
    );
    return [isApplied && "applied", twin && `same as ${twin.number}`].filter(Boolean).join(", ");
  };
  return table([
    headings("revision", "time", "by", "approved by", "state", "operation", "note", "reason"),
    ...printable(newestFirst).map((revision) => [
      String(revision.number),
      time(revision.submittedAt),
      oneLine(revision.submittedBy),
      oneLine(revision.approvedBy ?? "-"),
      stateOf(revision.operation),
      revision.operation.id,
      noteOn(revision),
      oneLine(describeReason(revision.reason)),
    ]),
  ]);
}

export function renderOperation(untrusted: Operation): string {
  const operation = printable(untrusted);
  const { id, type, resource, createdAt, finishedAt, approvedBy, reason, links, failure } = operation;
  const overview: [name: string, value: string | undefined][] = [
    ["Type", operation.preview ? `preview of ${type}` : operation.isRepair ? "repair" : type],
    ["Revision", operation.preview ? undefined : String(resource.generation)],
    ["Requested", `${time(createdAt)} by ${operation.requestedBy}`],
    ["Reason", reason?.message],
    ["Commit", reason?.commit && `${reason.commit}${reason.isDirty ? ", with uncommitted changes" : ""}`],
    ["Approved by", approvedBy],
    ["Window", operation.skipsWindow ? "overridden with --now" : undefined],
    ["State", stateOf(operation)],
    ["Message", operation.message],
    ["Finished", finishedAt && `${time(finishedAt)}, after ${between(createdAt, finishedAt)}`],
    ["Execution", links?.execution],
    ["Logs", links?.logs],
  ];
  const rows = overview.flatMap(([name, value]) => (value ? [[dim(name), oneLine(value)]] : []));
  return sections({
    [`${formatRef(resource)} ${id}`]: table(rows),
    Plan: untrusted.plan && (renderPlanBody(untrusted.plan) || "No changes."),
    Steps: table(operation.steps.map(stepRow)),
    Failure: failure && renderFailure(failure),
  });
}

function stepRow(step: Operation["steps"][number]): string[] {
  const { state, startedAt: start, finishedAt: end } = step;
  return [state, start ? time(start) : "", start && end ? between(start, end) : "", describeStep(step)];
}

function stateOf({ state }: OperationSummary): string {
  return STATE_COLORS[state](state);
}

function between(start: string, end: string): string {
  return duration(Date.parse(end) - Date.parse(start));
}
