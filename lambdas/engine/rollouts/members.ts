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
import { stateOf } from "../state.ts";
import { isAsPlanned, type Member, membersOf, type RolloutRecord } from "./records.ts";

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

/** Throws if the member has changed since the plan, unless someone applied the same spec. */
export function refuseIfChanged({ wavesSubmitted, wavesDone }: RolloutRecord, waveMember: WaveMember): void {
  const { member, stored } = waveMember;
  // A member that this rollout created and someone deleted must not be created again.
  if (stored === undefined && wavesSubmitted > wavesDone) throw changed(member);
  if (!isAsPlanned(member, stored) && !(stored && isSameRequest(stored.desired, member.desired))) throw changed(member);
}

function changed({ resource }: Member): SlipwayError {
  const ref = formatRef(resource);
  return new SlipwayError("MemberChanged", `${ref} has been changed, or its change cancelled, since the plan.`, {
    remedy: `See by whom with: slipway describe ${ref}. Then apply the files with --waves again, for a new plan.`,
  });
}

/** Submits a member once for each attempt, however often this is called. */
export async function submitMember(ports: Ports, rollout: RolloutRecord, member: Member): Promise<void> {
  const { id, attempt, requestedBy, approvedBy } = rollout;
  const { desired, destructive, resource: ref } = member;
  await accept(ports, ref, async (stored) => {
    const earlier = stored?.rollout?.id === id ? stored.rollout : undefined;
    if (earlier && earlier.attempt >= attempt) return undefined;
    refuseIfChanged(rollout, { member, stored });
    await checkUpdate(ports, stored, await ports.store.documents.get<Resource>(desired.revision));

    const next = stored ? withDesired(stored, desired) : newResource(ref, desired, ports.clock.now());
    // The rollout's approval is used once, and only if the resource is still as the approver saw it.
    const isApproved = approvedBy !== undefined && destructive.length > 0 && !earlier && isAsPlanned(member, stored);
    const approval = isApproved
      ? { actions: destructive.map(({ key }) => key), by: approvedBy }
      : next.desired.approval;
    const resource = { ...next, desired: { ...next.desired, approval }, rollout: { id, attempt } };
    return { resource, type: "apply", requestedBy };
  });
}

/** Returns a submitted member if it is Ready, and nothing while it is being applied. */
export function readyMember(rollout: RolloutRecord, { member, stored }: WaveMember): ResourceRecord | undefined {
  if (stored === undefined || !isSameRequest(stored.desired, member.desired)) throw changed(member);
  const { status } = stored;
  const { isChanging, isConverged } = stateOf(stored);
  if (isChanging) return undefined;
  if (isConverged && status.phase === "Ready") return stored;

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
export async function refuseIfRepaired({ store }: Ports, { id }: RolloutRecord, wave: ResourceRecord[]): Promise<void> {
  await pLimit(READS_AT_ONCE).map(wave, async (member) => {
    const { operationId } = member.status;
    const latest = operationId === undefined ? undefined : await store.operations.get(operationId);
    if (latest?.type !== "check" || latest.run?.stages === undefined) return;
    const stages = await store.documents.get<Stage[]>(latest.run.stages);
    if (actionsOf({ stages }).every(({ upkeep }) => upkeep)) return;
    const ref = formatRef(member);
    throw new SlipwayError("MemberRepaired", `${ref} did not stay as it was applied, and had to be repaired.`, {
      remedy: `See what was done with: slipway history ${ref} ${latest.id}\nThen carry on with: slipway rollout resume ${id}`,
    });
  });
}
