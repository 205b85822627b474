import pLimit from "p-limit";
import { actionsOf } from "../../../schemas/api/plan.ts";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { SlipwayError } from "../errors.ts";
import { type PauseInForce, readPauses } from "../pause.ts";
import type { Ports } from "../ports.ts";
import type { Stage } from "../provider.ts";
import { isSameRequest, newResource, type ResourceRecord } from "../records.ts";
import { accept } from "../requests/accept.ts";
import { withDesired } from "../requests/submit.ts";
import { checkUpdate } from "../requests/validate.ts";
import { awaitsWindow, stateOf } from "../state.ts";
import { isAsPlanned, isDeletion, type Member, membersOf, type Progress, type RolloutRecord } from "./records.ts";

// The checks and the submission of each member of a wave. An error from here halts the rollout.

export const READS_AT_ONCE = 16;

export interface WaveMember {
  member: Member;
  stored: ResourceRecord | undefined;
}

/** The members of the present wave, as they are stored now. */
export async function readWave({ store }: Ports, rollout: RolloutRecord): Promise<WaveMember[]> {
  const members = (await membersOf(store, rollout))[rollout.wavesDone] ?? [];
  return pLimit(READS_AT_ONCE).map(members, async (member) => ({
    member,
    stored: await store.resources.get(member.resource),
  }));
}

export async function pauseOfWave(ports: Ports, wave: WaveMember[]): Promise<PauseInForce | undefined> {
  const pauses = await readPauses(ports);
  return wave.map(({ stored }) => pauses(stored)).find((pause) => pause !== undefined);
}

/** The member's own fingerprint is kept apart, and a stored one goes once it has been applied. */
function isRequested({ desired }: Member, stored: ResourceRecord | undefined): stored is ResourceRecord {
  return stored !== undefined && isSameRequest({ ...stored.desired, fingerprint: undefined }, desired);
}

/** A member that is only checked is anyone's to change, and a deletion has nothing to do once its resource is gone. */
function hasNothingToSubmit({ member, stored }: WaveMember): boolean {
  return member.upToDate === true || (isDeletion(member) && stored?.uid !== member.resource.uid);
}

/** Throws if the member has changed since the plan, unless someone applied the same spec. */
export function refuseIfChanged({ wavesSubmitted, wavesDone }: RolloutRecord, waveMember: WaveMember): void {
  const { member, stored } = waveMember;
  if (hasNothingToSubmit(waveMember)) return;
  // A member that this rollout created and someone deleted must not be created again.
  if (stored === undefined && wavesSubmitted > wavesDone) throw changed(member);
  if (!isAsPlanned(member, stored) && !isRequested(member, stored)) throw changed(member);
}

function changed({ resource }: Member): SlipwayError {
  const ref = formatRef(resource);
  return new SlipwayError("MemberChanged", `${ref} has been changed, or its change cancelled, since the plan.`, {
    remedy: `See by whom with: slipway describe ${ref}. Then apply the files again, for a new plan.`,
  });
}

/** Submits a member once for each attempt, however often this is called. */
export async function submitMember(ports: Ports, rollout: RolloutRecord, member: Member): Promise<void> {
  const { id, attempt, requestedBy, reason, approvedBy } = rollout;
  const { destructive, fingerprint, resource: ref } = member;
  await accept(ports, ref, async (stored) => {
    const earlier = stored?.rollout?.id === id ? stored.rollout : undefined;
    if (hasNothingToSubmit({ member, stored }) || (earlier && earlier.attempt >= attempt)) return undefined;
    refuseIfChanged(rollout, { member, stored });
    const isRepeat = !isAsPlanned(member, stored) && isRequested(member, stored);
    const desired = isRepeat ? stored.desired : { ...member.desired, fingerprint, submittedBy: [requestedBy] };
    if (!isDeletion(member))
      await checkUpdate(ports, stored, await ports.store.documents.get<Resource>(desired.revision));

    const next = stored ? withDesired(stored, desired) : newResource(ref, desired, ports.clock.now());
    // The rollout's approval is used once, and only if the resource is still as the approver saw it.
    const isApproved = approvedBy !== undefined && destructive.length > 0 && !earlier && isAsPlanned(member, stored);
    const approval = isApproved
      ? { actions: destructive.map(({ key }) => key), by: approvedBy }
      : next.desired.approval;
    const resource = { ...next, desired: { ...next.desired, approval }, rollout: { id, attempt } };
    return { resource, type: desired.intent, requestedBy, reason };
  });
}

/** True if a submitted member is Ready or deleted, and false while it is being changed or waits for a window. */
export function hasSettled(rollout: RolloutRecord, { submittedAt }: Progress, waveMember: WaveMember): boolean {
  const { member, stored } = waveMember;
  if (hasNothingToSubmit(waveMember) && (stored === undefined || isDeletion(member))) return true;
  if (stored === undefined || !(member.upToDate || isRequested(member, stored))) throw changed(member);
  const { status } = stored;
  const { isChanging, isConverged } = stateOf(stored);
  if (isChanging || awaitsWindow(stored)) return false;
  // The soak checks a member whose status is from before the wave.
  const isStale = member.upToDate && (status.checkedAt ?? 0) < submittedAt;
  if (isConverged && (status.phase === "Ready" || isStale)) return true;

  const ref = formatRef(stored);
  const first =
    status.phase === "AwaitingApproval"
      ? `Review it with: slipway approve ${ref}`
      : (status.failure?.remedy ?? `Find out why with: slipway describe ${ref}`);
  throw new SlipwayError("MemberNotReady", `${ref} is ${status.phase}: ${status.message}`, {
    remedy: `${first}\nThen carry on with: slipway rollout resume ${rollout.id}`,
    host: status.failure?.host,
  });
}

/** A repair during the soak halts the rollout. Otherwise a host that keeps crashing and being restarted would pass. */
export async function refuseIfRepaired(
  { store }: Ports,
  { id }: RolloutRecord,
  { submittedAt }: Progress,
  wave: ResourceRecord[],
): Promise<void> {
  await pLimit(READS_AT_ONCE).map(wave, async (member) => {
    const { operationId } = member.status;
    const latest = operationId === undefined ? undefined : await store.operations.get(operationId);
    if (latest?.type !== "check" || latest.run?.stages === undefined || latest.createdAt < submittedAt) return;
    const stages = await store.documents.get<Stage[]>(latest.run.stages);
    if (actionsOf({ stages }).every(({ upkeep }) => upkeep)) return;
    const ref = formatRef(member);
    throw new SlipwayError("MemberRepaired", `${ref} did not stay as it was applied, and had to be repaired.`, {
      remedy: `See what was done with: slipway history ${ref} ${latest.id}\nThen carry on with: slipway rollout resume ${id}`,
    });
  });
}
