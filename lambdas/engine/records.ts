import type { Claim, OPERATION_TYPES, OUTCOMES, Phase, Step } from "../../schemas/api/bodies.ts";
import type { Condition } from "../../schemas/api/conditions.ts";
import type { Action } from "../../schemas/api/plan.ts";
import type { Failure } from "../../schemas/api/problem.ts";
import type { Reason } from "../../schemas/api/reason.ts";
import type { Relations } from "../../schemas/kinds/dependencies.ts";
import type { Ref } from "../../schemas/kinds/registry.ts";
import type { Policy } from "../../schemas/kinds/resource.ts";
import type { CredentialRef } from "../../schemas/kinds/vendors.ts";
import { randomId } from "./ids.ts";
import type { TaskRequest } from "./provider.ts";

// What is stored. Times are milliseconds since the epoch, and a digest names a blob by its SHA-256.

export type OperationType = (typeof OPERATION_TYPES)[number];
export type Intent = Exclude<OperationType, "check" | "backup" | "scale">;

/** True for an apply, a delete and an orphan, which each carry out a submitted generation. */
export function isSubmission(type: OperationType): type is Intent {
  return type !== "check" && type !== "backup" && type !== "scale";
}

export interface Approval {
  /** Their keys. The deletion that an approved `policy.ttl` brings is approved whole. */
  actions: string[] | "all";
  by: string;
}

/** What a generation asks for. */
export interface Desired {
  intent: Intent;
  /** The digest of the resource as submitted, with references in place of secrets. A deletion keeps the last one. */
  revision: string;
  labels: Record<string, string>;
  policy: Policy;
  credential?: CredentialRef | undefined;
  relations?: Relations | undefined;
  claim?: Claim | undefined;
  /** Makes it a task that rebuilds the resource. `id` tells it from an earlier one, and the rest is the provider's. */
  restore?: { id: string; [field: string]: unknown } | undefined;
  /** The name under which it is applied together with others, and pruned when its file is gone. */
  set?: string | undefined;
  /** Of the reviewed plan. Kept until the generation is applied, so that retries are bound by it too. */
  fingerprint?: string | undefined;
  /** Kept until the generation is applied, so that it covers the remainder after a failure. */
  approval?: Approval | undefined;
  /** Kept until the generation is applied, so that its approval and its retries carry it too. */
  reason?: Reason | undefined;
  /** Who has submitted it, which decides who may be its second person. Kept until the generation is applied. */
  submittedBy?: string[] | undefined;
  /** It was submitted with `--now`. Kept until the generation is applied. */
  skipsWindow?: boolean | undefined;
  /** When it was last planned or submitted, which decides the holds on pools that it goes by. */
  plannedAt?: number | undefined;
  /** The generation that it replaced. Kept until the generation is applied. */
  previous?:
    | (Pick<Desired, "intent" | "revision" | "set"> & { isProtected: boolean; isRestoring?: boolean | undefined })
    | undefined;
  /** For a pruning: the revisions that other members of the set have to be applied with first, by resource. */
  after?: Record<string, string> | undefined;
}

/** The key of the action that lifts protection. */
export const UNPROTECT = "unprotect";

/** The change that lifts protection is itself still bound by it. */
export function isBoundByProtection({ policy, previous }: Desired): boolean {
  return policy.protect || previous?.isProtected === true;
}

/** For later requests, a resource stays protected until the lifting has been approved. */
export function isProtected(desired: Desired): boolean {
  return desired.policy.protect || (isBoundByProtection(desired) && !desired.approval?.actions.includes(UNPROTECT));
}

export function isSameRequest(one: Desired, other: Desired): boolean {
  const asked = ({ intent, revision, claim, restore, set, fingerprint }: Desired): string =>
    [intent, revision, claim, restore?.id, set, fingerprint].join();
  return asked(one) === asked(other);
}

/** The actions of a reviewed plan that has begun. Later plans of the same change must stay within them. */
export interface Reviewed {
  fingerprint: string;
  actions: (Pick<Action, "key" | "risk" | "host"> & { fields: string[] })[];
}

export interface StoredCondition extends Omit<Condition, "since" | "generation"> {
  since: number;
  /** It is not True now, but has been. */
  hasHeld?: boolean | undefined;
  isUndecided?: boolean | undefined;
  /** A check has found it False past its grace, while the phase says something else, such as Drifted. */
  isLasting?: boolean | undefined;
}

export interface Status {
  phase: Phase;
  generation: number;
  message: string;
  operationId?: string | undefined;
  checkedAt?: number | undefined;
  failure?: Failure | undefined;
  awaiting?: Action[] | undefined;
  /** The resources that a failed change had waited for. The sweep tries it again once they are out of its way. */
  blockedBy?: string[] | undefined;
  windowOpensAt?: number | undefined;
  conditions?: StoredCondition[] | undefined;
}

export interface KubeconfigInfo {
  issuedAt: number;
  expiresAt: number;
  /** The provider's own note of what the kubeconfig was made for; when that changes, it issues a new one. */
  source: string;
}

export interface Lease {
  runId: string;
  expiresAt: number;
}

/** An operation's place in a resource's queue. */
export interface QueueEntry {
  id: string;
  type: OperationType;
  /** `now` also gives up the actions that have begun. */
  cancel?: { by: string; now: boolean } | undefined;
}

export interface Pause {
  by: string;
  since: number;
  until?: number | undefined;
  /** Why the service has paused itself, and what to do. */
  reason?: string | undefined;
}

/** The countdown that an approved `policy.ttl` has started. */
export interface Expiry {
  ttl: string;
  at: number;
  approvedBy: string;
  announcedAt?: number | undefined;
}

/** A pool that was scaled apart from its spec. It stays on record after `until`, until an apply has gone past it. */
export interface PoolHold {
  pool: string;
  count: number;
  /** What the newest spec, and the applied one, had at the time. */
  specCount: number;
  appliedCount: number;
  by: string;
  reason?: string | undefined;
  until: number;
}

/** One pool's part of a request to scale. The hold's time runs from when that has been done. */
export interface PoolScaling extends Omit<PoolHold, "until"> {
  seconds: number;
  mayShrink: boolean;
}

/** A run of failures, and when the sweep may try again. */
export interface Backoff {
  since: number;
  failures: number;
  retryAt: number;
}

/** Each sort of work backs off by itself, so that a repair which keeps failing does not let a kubeconfig lapse. */
export type Backoffs = Partial<Record<"change" | "repair" | "upkeep", Backoff | undefined>>;

/** The one item that decides everything about a resource: each change of it is a single conditional write. */
export interface ResourceRecord extends Ref {
  uid: string;
  createdAt: number;
  generation: number;
  desired: Desired;
  /** The newest generation that has converged. */
  applied?: ({ generation: number } & Pick<Desired, "revision" | "credential" | "relations" | "set">) | undefined;
  /** A later submission has begun to act and has not finished, so `applied` no longer says what should exist. */
  midChange?: boolean | undefined;
  reviewed?: Reviewed | undefined;
  /** The revision that it was adopted with. Until a spec is applied, drift is only reported. */
  adopted?: string | undefined;
  active?: (QueueEntry & { lease: Lease }) | undefined;
  /** The operation to run next. A newer submission replaces it. */
  queued?: QueueEntry | undefined;
  /** A scaling that comes after `queued`, so that neither it nor an apply takes the other's place. */
  deferred?: QueueEntry | undefined;
  holds?: PoolHold[] | undefined;
  pause?: Pause | undefined;
  /** The rollout that last submitted it, which after a crash must not do so again. */
  rollout?: { id: string; attempt: number } | undefined;
  expiry?: Expiry | undefined;
  setbacks?: Backoffs | undefined;
  /** Scheduled checks skip it until this time, unless an operation succeeds first. */
  restsUntil?: number | undefined;
  status: Status;
  outputs: Record<string, unknown>;
  /** The provider's. It is written before the first action, so without one nothing has been made. */
  memo?: unknown;
  kubeconfig?: KubeconfigInfo | undefined;
}

export interface RetryState {
  since: number;
  attempts: number;
}

export interface StepRecord extends Step {
  startedAt?: number | undefined;
  finishedAt?: number | undefined;
  notBefore?: number | undefined;
  /** When an action with a `pace` may start. */
  turnAt?: number | undefined;
  checkpoint?: string | undefined;
  retry?: RetryState | undefined;
  failure?: Failure | undefined;
  isTransient?: boolean | undefined;
  /** A check runs it to undo drift, and not as upkeep. */
  isRepair?: boolean | undefined;
  /** It belongs to a run before the present one. */
  isEarlier?: boolean | undefined;
}

export interface StoredOutcome {
  state: (typeof OUTCOMES)[number];
  message: string;
  finishedAt: number;
  /** The phase that the resource goes to. Without one its status stays as it is. */
  phase?: Phase | undefined;
  failure?: Failure | undefined;
  awaiting?: Action[] | undefined;
  blockedBy?: string[] | undefined;
  windowOpensAt?: number | undefined;
  /** Its health, if that was looked at. */
  conditions?: StoredCondition[] | undefined;
  upToDate?: boolean | undefined;
  /** The rollout that will make this change, so that an apply does not. */
  leftTo?: string | undefined;
  fingerprint?: string | undefined;
  /** The failure may pass by itself, so the sweep tries again. */
  isTransient?: boolean | undefined;
}

/** One execution's progress through an operation. A resumed operation starts a new one, from a fresh observation. */
export interface Run {
  id: string;
  /** The digest of the stages being carried out. */
  stages?: string | undefined;
  rounds: number;
  /** When it began to wait for other resources, and since when none of them has been seen at work. */
  waiting?: { since: number; lastProgress?: number | undefined; hasNoCycle?: boolean } | undefined;
  awaitsHealthSince?: number | undefined;
  observeRetry?: RetryState | undefined;
}

export interface OperationRecord {
  id: string;
  type: OperationType;
  preview: boolean;
  /** Makes a preview run the `keyTrial` task, for the SSH key with this ID. */
  keyTrial?: string | undefined;
  /** Makes a preview fail if the stored resource is unhealthy or gone. */
  isProbe?: boolean | undefined;
  /** The resources that a preview's caller is about to change too, so the plan does not warn of waiting for them. */
  alongWith?: string[] | undefined;
  /** The rollouts that a preview's caller has asked to go ahead of. */
  overrides?: string[] | undefined;
  /** Makes a check leave drift alone, while repairs back off. */
  upkeepOnly?: boolean | undefined;
  /** What an operation of the type `scale` is to do. */
  scale?: PoolScaling[] | undefined;
  resource: Ref & { uid: string; generation: number };
  /** The operation's authority, fixed when it was accepted. */
  desired: Desired;
  requestedBy: string;
  reason?: Reason | undefined;
  createdAt: number;
  /** The digest of the plan that people are shown. */
  plan?: string | undefined;
  steps: StepRecord[];
  /** Its disruptive work has had its approval and its window, and now runs to the end. */
  hasPassedGuards?: boolean | undefined;
  run?: Run | undefined;
  outcome?: StoredOutcome | undefined;
  /** The store sets it, once the fleet's history has an entry for it. */
  isInJournal?: boolean | undefined;
}

/** The task that an operation runs, if any. Each has a field of its own in the stored format. */
export function taskOf({ type, createdAt, keyTrial, scale, desired }: OperationRecord): TaskRequest | undefined {
  if (keyTrial) return { name: "keyTrial", request: keyTrial };
  if (scale) return { name: "scale", request: scale };
  if (type === "backup") return { name: "backup", request: { requestedAt: createdAt } };
  return type === "apply" && desired.restore ? { name: "restore", request: desired.restore } : undefined;
}

/** The credential for checks and deletion. A newer spec may name one that has never worked. */
export function appliedCredential({ applied, desired }: ResourceRecord): CredentialRef | undefined {
  return (applied ?? desired).credential;
}

export function newResource({ kind, name }: Ref, desired: Desired, now: number): ResourceRecord {
  const status = { phase: "Pending", generation: 0, message: "Accepted" } as const;
  return { kind, name, uid: randomId(), createdAt: now, generation: 1, desired, status, outputs: {} };
}

/** An operation's place in the queue, as long as it runs or is yet to. */
export function entryOf(resource: ResourceRecord | undefined, id: string): QueueEntry | undefined {
  return [resource?.active, resource?.queued, resource?.deferred].find((entry) => entry?.id === id);
}
