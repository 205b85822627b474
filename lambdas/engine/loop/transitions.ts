import { withoutPendingFields } from "../desired.ts";
import { conditionsFor, healthOf, withNewHealth } from "../health/conditions.ts";
import {
  type Desired,
  isSubmission,
  newResource,
  type OperationRecord,
  type ResourceRecord,
  type Status,
  type StoredOutcome,
} from "../records.ts";
import { backoffsAfter } from "../rules/backoff.ts";
import { stateOf } from "../state.ts";
import { startedSteps } from "./step-log.ts";

// How a resource's record changes when an operation ends. These functions do no I/O.

/** Deletes the record, unless a request is queued, which then gets a new resource under the same name. */
export function afterRemoval(resource: ResourceRecord, now: number): ResourceRecord | undefined {
  const { kind, name, generation, desired, queued, pause } = resource;
  if (queued === undefined) return undefined;
  return { ...newResource({ kind, name }, { ...desired, previous: undefined }, now), generation, queued, pause };
}

export function afterOutcome(
  stored: ResourceRecord,
  operation: OperationRecord,
  outcome: StoredOutcome,
): ResourceRecord {
  const { phase, message, failure, awaiting, blockedBy, windowOpensAt, finishedAt } = outcome;
  const { generation } = operation.resource;
  const resource = {
    ...stored,
    active: undefined,
    setbacks: backoffsAfter(stored, operation, outcome),
    restsUntil: outcome.state === "Succeeded" ? undefined : stored.restsUntil,
  };
  const news = phase && {
    phase,
    generation,
    message,
    failure,
    awaiting,
    blockedBy,
    windowOpensAt,
    operationId: operation.id,
    checkedAt: finishedAt,
  };
  const status = news && { ...news, conditions: conditionsFor(news, outcome.conditions, stored.status, finishedAt) };

  // A check must not overwrite the status that says why the newest change has not been applied.
  if (operation.type === "check") {
    const isCurrent = status && stateOf(resource).isConverged;
    return { ...resource, status: isCurrent ? status : withNewHealth(stored.status, outcome.conditions) };
  }

  if (!isSubmission(operation.type)) return resource;

  const isNewest = generation === resource.generation;
  if (outcome.state === "Succeeded") {
    const { revision, credential, relations, set } = operation.desired;
    return {
      ...resource,
      status: status ?? resource.status,
      applied: { generation, revision, credential, relations, set },
      midChange: undefined,
      reviewed: undefined,
      desired: isNewest ? withoutPendingFields(resource.desired) : resource.desired,
    };
  }
  // An applied generation that fails when it is submitted again no longer counts as applied. No generation is 0.
  const applied =
    resource.applied?.generation === generation ? { ...resource.applied, generation: 0 } : resource.applied;
  return { ...resource, status: status ?? resource.status, applied };
}

/**
 * A change that had not begun is withdrawn: the resource goes back to `fallback`, the spec that it was last applied
 * with, and is looked after as before. Otherwise it stays Failed until someone submits again.
 */
export function afterCancellation(
  stored: ResourceRecord,
  operation: OperationRecord,
  outcome: StoredOutcome,
  fallback: Desired | undefined,
): ResourceRecord {
  // A cancelled check that ran no action leaves the status as it was.
  if (operation.type === "check" && startedSteps(operation.steps).length === 0) return { ...stored, active: undefined };
  const resource = afterOutcome(stored, operation, outcome);
  const { applied, queued, midChange } = resource;
  if (!isSubmission(operation.type) || (queued && isSubmission(queued.type))) return resource;
  if (midChange || !applied || !fallback) return resource;

  const generation = resource.generation + 1;
  const message = `${outcome.message}, before anything was changed`;
  const stillHolds = stored.status.generation === stored.applied?.generation;
  const status: Status = stillHolds
    ? { ...stored.status, generation, operationId: operation.id }
    : {
        ...resource.status,
        phase: "Pending",
        generation,
        message,
        failure: undefined,
        conditions: healthOf(stored.status),
      };
  return { ...resource, generation, desired: fallback, applied: { ...applied, generation }, status };
}
