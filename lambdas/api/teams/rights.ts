import pLimit from "p-limit";
import { formatRef, parseRef, type Ref } from "../../../schemas/kinds/registry.ts";
import type { Right } from "../../../schemas/kinds/settings/teams.ts";
import type { Reach } from "../../engine/access/reach.ts";
import { noSuchResource } from "../../engine/requests/accept.ts";
import { existingRollout } from "../../engine/rollouts/control.ts";
import { membersOf, type RolloutRecord } from "../../engine/rollouts/records.ts";
import { ForbiddenError } from "../problems.ts";

// Each refusal here is the same for what is hidden and for what does not exist.

export const READS_AT_ONCE = 16;
export const SEE_GRANTS = "See what you may do with: slipway whoami";

export function notGranted(right: Right, what: string): ForbiddenError {
  return new ForbiddenError(`You have no grant of ${right} on ${what}, or it does not exist.`, SEE_GRANTS);
}

export function requireAnywhere(reach: Reach, right: Right): void {
  if (!reach.mayAnywhere(right)) throw new ForbiddenError(`You have no grant of ${right}.`, SEE_GRANTS);
}

export async function requireAt(reach: Reach, right: Right, { kind, name }: Ref): Promise<void> {
  const ref = { kind, name };
  if (await reach.mayAt(right, ref)) return;
  if (right === "view") throw noSuchResource(ref);
  if (!(await reach.mayAt("view", ref))) throw notGranted(right, formatRef(ref));
  const remedy = right.startsWith("enter:") ? `Ask for less with --role or --namespace. ${SEE_GRANTS}` : SEE_GRANTS;
  throw new ForbiddenError(`You have no grant of ${right} on ${formatRef(ref)}.`, remedy);
}

export async function requireAtAll(reach: Reach, right: Right, refs: string[]): Promise<void> {
  const parsed = refs.flatMap((ref) => parseRef(ref) ?? []);
  await pLimit(READS_AT_ONCE).map(parsed, (ref) => requireAt(reach, right, ref));
}

/** It takes the right on every member, since a rollout's messages name them and its controls move them all. */
export async function mayAtRollout(reach: Reach, right: Right, rollout: RolloutRecord | undefined): Promise<boolean> {
  if (rollout === undefined) return false;
  const members = (await membersOf(reach.ports.store, rollout)).flat();
  const refs = new Set(members.map(({ resource }) => formatRef(resource)));
  const answers = await pLimit(READS_AT_ONCE).map(members, async (member) => {
    // Its cluster answers for it.
    if (refs.has(member.desired.relations?.within ?? "")) return true;
    const toBe = await reach.standingOf({ ...member.resource, desired: member.desired });
    return (toBe.length === 0 || reach.may(right, toBe)) && reach.mayAtWork(right, member, rollout);
  });
  return answers.every(Boolean);
}

export async function requireAtRollouts(reach: Reach, right: Right, ids: string[] = []): Promise<void> {
  for (const id of ids) {
    if (await mayAtRollout(reach, right, await reach.ports.store.rollouts.get(id))) continue;
    if (right === "view") existingRollout(undefined);
    throw notGranted(right, `all of rollout ${id}`);
  }
}
