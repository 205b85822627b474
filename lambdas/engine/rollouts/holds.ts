import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { ConflictError } from "../errors.ts";
import type { Ports } from "../ports.ts";
import type { OperationRecord, ResourceRecord } from "../records.ts";
import { fingerprintOf } from "../rules/review.ts";
import { stateOf } from "../state.ts";
import {
  everyRollout,
  isAsPlanned,
  isDeletion,
  isOpen,
  type Member,
  membersOf,
  type RolloutRecord,
} from "./records.ts";

// A rollout reserves the resources that it has yet to apply. Otherwise the next apply of the same files would skip its
// waves.

export interface RolloutHold {
  rolloutId: string;
  /** The rollout will do what is asked for, so a preview can leave it at that. */
  isSame: boolean;
  warning: string;
  refusal: ConflictError;
}

export interface PendingMember {
  rollout: RolloutRecord;
  member: Member;
  wave: number;
}

/** Of several rollouts that have yet to apply a resource, it names one that has this `revision`, if any. */
export function holdOn(
  pending: PendingMember[],
  ref: Ref,
  stored: ResourceRecord | undefined,
  revision: string,
): RolloutHold | undefined {
  const own = pending
    .filter(({ member }) => formatRef(member.resource) === formatRef(ref))
    .filter((each) => isAwaited(each, stored) || isBeingApplied(each, stored, revision));
  const same = own.find(({ member }) => !isDeletion(member) && member.desired.revision === revision);
  // After a halt, reverting the files to the stored spec is allowed. A running rollout would undo the revert.
  const isRevert = ({ rollout, member }: PendingMember): boolean =>
    rollout.state === "Halted" && !isDeletion(member) && revision === stored?.desired.revision;
  const holder = same ?? own.find((each) => !isRevert(each));
  if (holder === undefined) return undefined;
  const what = isDeletion(holder.member) ? "the deletion" : `${same ? "this" : "another"} spec`;
  return holdOf(holder, same !== undefined, `${what} of ${formatRef(ref)}`);
}

/** A pruning waits for the rollout's changes to its set, since one of them may replace the pruned resource. */
export async function holdOnSet(ports: Ports, set: string, overrides: string[] = []): Promise<RolloutHold | undefined> {
  for (const each of await pendingMembers(ports, overrides)) {
    const { desired, resource } = each.member;
    if (desired.set === set && isAwaited(each, await ports.store.resources.get(resource))) {
      return holdOf(each, true, `${formatRef(resource)} of set ${set}, which a pruning comes after`);
    }
  }
  return undefined;
}

/** Ends a preview at once, with a plan that does nothing. */
export async function leaveToRollout(
  { store, clock }: Ports,
  preview: OperationRecord,
  { rolloutId, warning }: RolloutHold,
): Promise<OperationRecord> {
  const plan = { stages: [], warnings: [warning] };
  const operation: OperationRecord = {
    ...preview,
    plan: await store.documents.put(plan),
    outcome: {
      state: "Succeeded",
      message: `Left to rollout ${rolloutId}`,
      leftTo: rolloutId,
      fingerprint: fingerprintOf(await store.serviceId(), preview, plan),
      finishedAt: clock.now(),
    },
  };
  await store.operations.update(operation.id, () => operation);
  return operation;
}

/** The members that change something, in the waves that open rollouts have not passed. */
export async function pendingMembers({ store, clock }: Ports, overrides: string[] = []): Promise<PendingMember[]> {
  const pending: PendingMember[] = [];
  for await (const rollout of everyRollout(store)) {
    if (!isOpen(rollout, clock.now()) || overrides.includes(rollout.id)) continue;
    for (const [index, members] of (await membersOf(store, rollout)).entries()) {
      if (index < rollout.wavesDone) continue;
      pending.push(
        ...members.filter(({ upToDate }) => !upToDate).map((member) => ({ rollout, member, wave: index + 1 })),
      );
    }
  }
  return pending;
}

function isBeingApplied(
  { rollout, member }: PendingMember,
  stored: ResourceRecord | undefined,
  revision: string,
): boolean {
  const isTheirs = stored?.rollout?.id === rollout.id && rollout.state === "Running" && stateOf(stored).isChanging;
  return (
    isTheirs && !isDeletion(member) && [stored.desired, member.desired].every((each) => each.revision === revision)
  );
}

function isAwaited({ rollout, member, wave }: PendingMember, stored: ResourceRecord | undefined): boolean {
  if (wave <= rollout.wavesSubmitted) return false;
  // A change that was withdrawn has moved the generation on, and nothing else.
  const hasSameSpec = stored?.uid === member.resource.uid && stored.desired.revision === member.replaces;
  return (isAsPlanned(member, stored) || hasSameSpec) && stored?.rollout?.id !== rollout.id;
}

function holdOf({ rollout: { id, state }, wave }: PendingMember, isSame: boolean, what: string): RolloutHold {
  const message = `Rollout ${id}, which is ${state}, has yet to apply ${what}, in wave ${wave}.`;
  const override = `To go ahead of it, add --override-rollout ${id}`;
  const remedy = `Let it finish, or call it off with: slipway rollout cancel ${id}\n${override}`;
  const refusal = new ConflictError("HeldByRollout", message, { remedy });
  return { rolloutId: id, isSame, warning: `${message} ${override}`, refusal };
}
