import type { Operation, OperationSummary } from "../../schemas/api/bodies.ts";
import type { Revision } from "../../schemas/api/revisions.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { describeReason } from "../../schemas/values/words.ts";
import { renderFailure } from "./failure.ts";
import { hint } from "./hints.ts";
import { renderPlanBody } from "./plan.ts";
import { describeStep } from "./progress.ts";
import { headings, table } from "./table.ts";
import { cyan, dim, duration, green, oneLine, printable, red, sections, time, yellow } from "./text.ts";

const STATE_COLORS: Record<OperationSummary["state"], (state: string) => string> = {
  Queued: cyan,
  Running: cyan,
  Succeeded: green,
  Superseded: dim,
  Paused: yellow,
  AwaitingApproval: yellow,
  Cancelled: yellow,
  Failed: red,
};

export function renderHistory(ref: Ref, operations: OperationSummary[]): string {
  const list = table([
    headings("operation", "time", "revision", "type", "by", "approved by", "state", "message", "reason"),
    ...printable(operations).map((operation) => [
      operation.id,
      time(operation.createdAt),
      String(operation.resource.generation),
      operation.isRepair ? "repair" : operation.type,
      oneLine(operation.requestedBy),
      oneLine(operation.approvedBy ?? "-"),
      stateOf(operation),
      oneLine(operation.message),
      oneLine(describeReason(operation.reason)),
    ]),
  ]);
  return `${list}\n\nTo see a plan and its steps: ${hint(`history ${formatRef(ref)} OPERATION`)}`;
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
