import type { Action } from "../../../schemas/api/plan.ts";
import type { Failure } from "../../../schemas/api/problem.ts";
import type { Reason } from "../../../schemas/api/reason.ts";
import type { WaveView } from "../../../schemas/api/rollouts.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import { DAY } from "../clock.ts";
import { pagesOf } from "../listing.ts";
import type { Store } from "../ports.ts";
import type { Desired, Lease, ResourceRecord } from "../records.ts";

export interface Member {
  /** As its preview found it: "" and 0 if it did not exist. */
  resource: Ref & { uid: string; generation: number };
  desired: Desired;
  /** The actions that need approval, which the settings may demand of disruptive ones too. */
  destructive: Action[];
  /** The revision that was stored, if it was another. */
  replaces?: string | undefined;
  /** It needs no change, so its wave only checks it. */
  upToDate?: boolean | undefined;
  /** A rollout that this one replaced has applied it, and has not seen it through a soak. */
  isUnproven?: boolean | undefined;
  /** Of its preview, if it is held to those actions. */
  fingerprint?: string | undefined;
}

export function isDeletion({ desired }: Member): boolean {
  return desired.intent === "delete";
}

export function isAsPlanned({ resource }: Member, stored: ResourceRecord | undefined): boolean {
  return (stored?.uid ?? "") === resource.uid && (stored?.generation ?? 0) === resource.generation;
}

export interface Soak {
  endsAt: number;
  /** When other work last kept a member from its check. */
  busyAt?: number | undefined;
  /** When the latest round of checks began, and how many members it has reached. */
  round: { at: number; reached: number };
}

/** How far the present wave has come. Without one, its members have yet to be submitted. */
export interface Progress {
  submittedAt: number;
  ready: number;
  soak?: Soak | undefined;
}

/** The one item that decides everything about a rollout. */
export interface RolloutRecord {
  id: string;
  state: "AwaitingApproval" | "AwaitingPromotion" | "Running" | "Halted" | "Cancelled" | "Succeeded";
  /** The digest of the members, wave by wave. They never change, so an approval of the rollout is bound to them. */
  members: string;
  waves: (Omit<WaveView, "soak"> & { soak?: string; isDestructive: boolean })[];
  /** For a wave that has none of its own. */
  soak: string;
  requestedBy: string;
  reason?: Reason | undefined;
  /** The rollouts that it ends. */
  replaces?: string[] | undefined;
  createdAt: number;
  approvedBy?: string | undefined;
  /** When it was last resumed, and whether people have been told what it now waits for. */
  resumedAt?: number | undefined;
  isAnnounced?: boolean | undefined;
  /** Unlike `progress`, it outlasts a halt. */
  wavesSubmitted: number;
  wavesDone: number;
  /** Counts resumptions. Each submits the present wave once more. */
  attempt: number;
  progress?: Progress | undefined;
  lease?: Lease | undefined;
  /** Whose pause ended the last execution. */
  pausedBy?: string | undefined;
  failure?: Failure | undefined;
  finishedAt?: number | undefined;
}

/** `index` is its wave's. */
export function isUnproven({ wavesDone, wavesSubmitted }: RolloutRecord, member: Member, index: number): boolean {
  return index >= wavesDone && (index < wavesSubmitted || member.isUnproven === true);
}

export function membersOf({ documents }: Store, rollout: RolloutRecord): Promise<Member[][]> {
  return documents.get<Member[][]>(rollout.members);
}

export async function* everyRollout(store: Store): AsyncIterable<RolloutRecord> {
  for await (const items of pagesOf(store.rollouts.list)) yield* items;
}

/** A plan that is older than this says too little about what an approval would destroy. */
export const APPROVAL_DAYS = 7;

export function expiryOf({ state, resumedAt, createdAt }: RolloutRecord): number | undefined {
  return state === "AwaitingApproval" ? (resumedAt ?? createdAt) + APPROVAL_DAYS * DAY : undefined;
}

export function hasExpired(rollout: RolloutRecord, now: number): boolean {
  return (expiryOf(rollout) ?? Number.POSITIVE_INFINITY) <= now;
}

/**
 * Whether the rest of its waves may still come. A halted rollout is open, so that an ordinary apply cannot go round the
 * halt.
 */
export function isOpen(rollout: RolloutRecord, now: number): boolean {
  return rollout.state !== "Succeeded" && rollout.state !== "Cancelled" && !hasExpired(rollout, now);
}

/** Nothing runs until all that is still to be destroyed has been approved, nor a wave until its gate is open. */
export function started(rollout: Omit<RolloutRecord, "state">): RolloutRecord {
  const { waves, wavesDone, approvedBy } = rollout;
  const needsApproval = approvedBy === undefined && waves.slice(wavesDone).some(({ isDestructive }) => isDestructive);
  const { gate, promotedBy } = waves[wavesDone] ?? {};
  if (!needsApproval && !(gate && promotedBy === undefined)) return { ...rollout, state: "Running" };
  const state = needsApproval ? "AwaitingApproval" : "AwaitingPromotion";
  return { ...rollout, state, lease: undefined, isAnnounced: undefined };
}

export function ended(
  rollout: RolloutRecord,
  state: "Halted" | "Cancelled" | "Succeeded",
  finishedAt: number,
  failure?: Failure,
): RolloutRecord {
  return { ...rollout, state, finishedAt, failure, lease: undefined, progress: undefined, pausedBy: undefined };
}
