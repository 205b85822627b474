import type { Health, Operation, OperationSummary, ResourceSummary } from "../../../schemas/api/bodies.ts";
import type { PauseView } from "../../../schemas/api/control.ts";
import type { Failure } from "../../../schemas/api/problem.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { API_VERSION } from "../../../schemas/kinds/resource.ts";
import { iso, MINUTE, SECOND } from "../clock.ts";
import { NotFoundError, SlipwayError, toFailure } from "../errors.ts";
import { viewCondition, viewConditions } from "../health/conditions.ts";
import { type PauseInForce, type Pauses, readPauses } from "../pause.ts";
import type { Ports } from "../ports.ts";
import {
  entryOf,
  isProtected,
  isSubmission,
  type OperationRecord,
  type ResourceRecord,
  type StoredOutcome,
} from "../records.ts";
import { retryTimeOf } from "../rules/backoff.ts";
import { summarize } from "../rules/decisions.ts";
import { viewHolds } from "../scaling/holds.ts";
import { stateOf } from "../state.ts";
import { expiryTimeOf } from "../sweep/expiry.ts";
import { shownPlan } from "./masking.ts";

/** Nothing resumes a preview, so one that is this old without an outcome was lost. */
const PREVIEW_LIFETIME = 20 * MINUTE;

export function summarizeResource(resource: ResourceRecord, pauses: Pauses, now: number): ResourceSummary {
  const { kind, name, uid, generation, desired, outputs, active, queued } = resource;
  const { blockedBy: _internal, windowOpensAt, ...status } = resource.status;
  const createdAt = iso(resource.createdAt);
  const operationId = (queued ?? active)?.id ?? status.operationId;
  const paused = pauses(resource);
  const inFlight = statusInFlight(resource, paused !== undefined);
  return {
    apiVersion: API_VERSION,
    kind,
    metadata: { name, labels: desired.labels, set: desired.set, uid, generation, createdAt },
    policy: { ...desired.policy, protect: isProtected(desired) },
    relations: desired.relations,
    status: {
      ...(inFlight ?? { ...status, failure: viewFailure(status.failure, resource) }),
      conditions: viewConditions(resource),
      outputs,
      operationId,
      isBusy: !stateOf(resource).isIdle,
      isCancelling: (queued ?? active)?.cancel && true,
      checkedAt: iso(status.checkedAt),
      windowOpensAt: inFlight ? undefined : iso(windowOpensAt),
      paused: viewPause(paused),
      holds: viewHolds(resource, now),
      retryAt: inFlight ? undefined : iso(retryTimeOf(resource)),
      expiresAt: iso(expiryTimeOf(resource)),
    },
  };
}

/** The list entry for an unreadable record, so that it neither fails the list nor seems deleted. */
export function summarizeUnreadable({ kind, name }: Ref, error: unknown, now: number): ResourceSummary {
  const failure =
    error instanceof SlipwayError
      ? toFailure(error)
      : { code: "RecordUnreadable", message: "Its stored record cannot be read.", remedy: "See the service's logs." };
  return {
    apiVersion: API_VERSION,
    kind,
    metadata: { name, labels: {}, uid: "", generation: 0, createdAt: iso(now) },
    policy: { drift: "unknown", protect: false },
    status: { phase: "Failed", generation: 0, message: failure.message, failure, outputs: {} },
  };
}

/** Providers do not know a resource's name, and without one the command would retry the whole fleet. */
function viewFailure(failure: Failure | undefined, ref: Ref): Failure | undefined {
  return failure && { ...failure, remedy: failure.remedy.replace(/slipway reconcile$/, `$& ${formatRef(ref)}`) };
}

export function viewPause(pause: PauseInForce | undefined): PauseView | undefined {
  return pause && { ...pause, since: iso(pause.since), until: iso(pause.until) };
}

function statusInFlight(resource: ResourceRecord, isPaused: boolean): ResourceRecord["status"] | undefined {
  const { active, desired, generation } = resource;
  const { change, isChanging } = stateOf(resource);
  if (!isChanging) return undefined;
  const running = active !== undefined && isSubmission(active.type);
  const [phase, doing] =
    desired.intent !== "apply"
      ? (["Deleting", "Being deleted"] as const)
      : running
        ? (["Applying", "Being applied"] as const)
        : (["Pending", "Waiting for its turn"] as const);
  const message = change === "cancelling" ? "Being cancelled" : isPaused ? "Held until the pause is over" : doing;
  return { phase, generation, message };
}

/**
 * The resource decides whether an operation is live, so replacing a queued operation needs no write to it, and an
 * outcome shows only once the resource reflects it.
 */
export function summarizeOperation(
  operation: OperationRecord,
  resource: ResourceRecord | undefined,
  pauses: Pauses,
  now: number,
  later?: OperationRecord,
): OperationSummary {
  const { id, type, preview, requestedBy, reason, outcome } = operation;
  const createdAt = iso(operation.createdAt);
  const approvedBy = operation.desired.approval?.by;
  const isRepair = operation.steps.some((step) => step.isRepair) || undefined;
  const base = {
    id,
    type,
    preview,
    resource: operation.resource,
    requestedBy,
    reason,
    approvedBy,
    skipsWindow: isSubmission(type) ? operation.desired.skipsWindow : undefined,
    isRepair,
    createdAt,
  };

  const entry = entryOf(resource, id);
  const pause = entry && !entry.cancel ? pauses(resource) : undefined;
  // While a run has the lease, it may still be in a call to the provider, so it is not Paused yet.
  if (pause && (resource?.active?.lease.expiresAt ?? 0) <= now) {
    return { ...base, state: "Paused", message: `Paused by ${pause.by}` };
  }
  const stopping = entry?.cancel && `Being cancelled by ${entry.cancel.by}`;
  if (resource?.active?.id === id) return { ...base, state: "Running", message: stopping ?? "Running" };
  if (entry) return { ...base, state: "Queued", message: stopping ?? "Waiting for its turn" };
  if (outcome) {
    const { state, phase } = outcome;
    const finishedAt = iso(outcome.finishedAt);
    if (state === "AwaitingApproval" && (resource?.status.operationId !== id || stateOf(resource).isChanging)) {
      return {
        ...base,
        state: "Superseded",
        message: `It needed approval, and ${supersededReason(operation, later)}`,
        finishedAt,
      };
    }
    if (state === "AwaitingWindow" && (resource?.status.operationId !== id || stateOf(resource).isChanging))
      return {
        ...base,
        state: "Superseded",
        message: "It waited for a window, and a later operation took over",
        finishedAt,
      };
    const failure = viewFailure(outcome.failure, operation.resource);
    const left = preview || state === "Cancelled" ? undefined : phase;
    return { ...base, state, phase: left, message: messageOf(operation, outcome), failure, finishedAt };
  }
  if (!preview) return { ...base, state: "Superseded", message: "A newer request took its place" };
  if (now - operation.createdAt < PREVIEW_LIFETIME) return { ...base, state: "Running", message: "Planning" };
  const failure = { code: "PreviewLost", message: "The preview did not finish.", remedy: "Ask for it again." };
  return { ...base, state: "Failed", message: failure.message, failure };
}

/** Newest first. An operation that awaited approval says what the next change made of it. */
export function summarizeHistory(
  operations: OperationRecord[],
  resource: ResourceRecord | undefined,
  pauses: Pauses,
  now: number,
): OperationSummary[] {
  return operations.map((operation, index) => {
    const later = operations.slice(0, index).findLast(({ type }) => isSubmission(type));
    return summarizeOperation(operation, resource, pauses, now, later);
  });
}

function supersededReason({ resource }: OperationRecord, later: OperationRecord | undefined): string {
  if (later?.resource.generation === resource.generation) {
    if (later.desired.approval) return `was approved by ${later.desired.approval.by}`;
    if (later.outcome?.state === "Cancelled") return "was cancelled";
  }
  return "a later request took its place";
}

/** Every successful check ends as "Up to date", so its message also lists what it did. */
function messageOf({ type, steps, scale }: OperationRecord, { state, phase, message }: StoredOutcome): string {
  if (scale && state === "Succeeded")
    return `${message} ${scale.map(({ pool, count }) => `${pool} to ${count}`).join(", ")}`;
  if (type !== "check" || state !== "Succeeded" || steps.length === 0) return message;
  const work = `${steps.some(({ isRepair }) => isRepair) ? "Repaired" : "Done"}: ${summarize(steps)}`;
  return phase === "Ready" ? work : `${work}. ${message}`;
}

export async function viewOperation(ports: Ports, id: string): Promise<Operation> {
  const { store, clock, workflows } = ports;
  const first = await store.operations.get(id);
  if (first === undefined) {
    throw new NotFoundError("There is no such operation.", "Find a resource's operations with: slipway history REF");
  }
  const resource = first.preview ? undefined : await store.resources.get(first.resource);
  // It may have finished between the two reads, and would then pass for superseded.
  const isLive = first.preview || entryOf(resource, id);
  const operation = first.outcome || isLive ? first : ((await store.operations.get(id)) ?? first);
  const summary = summarizeOperation(operation, resource, await readPauses(ports), clock.now());
  const stopped = summary.finishedAt && ({ state: "failed", note: "Stopped before it had finished" } as const);
  return {
    ...summary,
    plan: operation.plan === undefined ? undefined : await shownPlan(ports, operation.resource.kind, operation.plan),
    upToDate: operation.outcome?.upToDate,
    conditions: operation.outcome?.conditions?.map((each) => viewCondition(each, operation.resource.generation)),
    leftTo: operation.outcome?.leftTo,
    fingerprint: operation.outcome?.fingerprint,
    links: operation.run && workflows.linksTo?.({ operationId: id, runId: operation.run.id }),
    steps: operation.steps.map(({ key, summary, host, state, note, startedAt, finishedAt }) => ({
      key,
      summary,
      host,
      ...((state === "running" && stopped) || { state, note }),
      startedAt: iso(startedAt),
      finishedAt: iso(finishedAt),
    })),
  };
}

export async function viewHealth({ store }: Ports): Promise<Health> {
  const { at, before } = (await store.sweeps.get("latest")) ?? {};
  return { lastSweepAt: iso(at), sweepIntervalSeconds: at && before && Math.round((at - before) / SECOND) };
}
