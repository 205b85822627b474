import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import { isPolicy, type Pace, type Rollout, type RolloutMember } from "../../schemas/api/rollouts.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { PRUNE } from "../../schemas/waves/model.ts";
import type { ApiClient } from "../api.ts";
import { ClientError } from "../errors.ts";
import { hasActions } from "../previews.ts";
import { refString } from "../refs.ts";
import type { ChangeRequest } from "../requests.ts";
import { hasSucceeded, type OperationResult } from "../track.ts";
import type { Skipped } from "./unreachable.ts";

export interface OpenRollout extends Rollout {
  /** The members that it has yet to change, or to see through a soak. */
  unfinished: RolloutMember[];
}

interface Previewed {
  pace: Pace;
  requests: ChangeRequest[];
  /** The preview of each request, with no rollout overridden. */
  results: OperationResult[];
  /** What is in the files, and is not previewed. */
  unreviewed: ChangeRequest[];
  stored: ResourceSummary[];
  /** The set that is pruned as a whole, if any. */
  prunedSet: string | undefined;
}

/**
 * The open rollouts that a new one takes the place of. It has to have all that they have left. A policy is reviewed with
 * the files, so its rollout replaces any that is in its way. Waves that someone has typed only start a halted rollout
 * anew, or `--waves 100%` would go round every gate.
 */
export async function findReplaced(api: ApiClient, previewed: Previewed): Promise<OpenRollout[]> {
  const { pace, requests, unreviewed, prunedSet } = previewed;
  const wanted = new Set([...requests, ...unreviewed].map(formatRef));
  const stored = new Set(previewed.stored.map(refString));
  const isGone = ({ resource }: RolloutMember): boolean => !wanted.has(resource) && !stored.has(resource);
  const isTakenBack = (member: RolloutMember): boolean =>
    isGone(member) && member.intent === "apply" && prunedSet !== undefined && member.set === prunedSet;
  const isCovered = (member: RolloutMember): boolean =>
    wanted.has(member.resource) || isTakenBack(member) || (isGone(member) && member.intent !== "apply");

  const { waves } = pace;
  return (await openRollouts(api))
    .filter(({ unfinished }) => unfinished.every(isCovered))
    .filter((open) =>
      isPolicy(waves) ? open.unfinished.some(isTakenBack) || isInTheWay(open, previewed) : isStartedAnew(open, waves),
    );
}

async function openRollouts(api: ApiClient): Promise<OpenRollout[]> {
  const found: OpenRollout[] = [];
  for (const rollout of await api.list("listRollouts")) {
    if (["Succeeded", "Cancelled"].includes(rollout.state)) continue;
    const unfinished = (await api.list("listRolloutMembers", rollout)).filter(
      ({ wave, intent, isUnproven }) => isUnproven || (wave > rollout.wavesDone && intent !== "check"),
    );
    found.push({ ...rollout, unfinished });
  }
  return found;
}

function isStartedAnew({ state, waves }: OpenRollout, selectors: string[]): boolean {
  const theirs = waves.map(({ selector }) => selector).filter((selector) => selector !== PRUNE);
  return state === "Halted" && selectors.filter((each) => theirs.includes(each)).join() === theirs.join();
}

function isInTheWay({ id, unfinished, wavesSubmitted }: OpenRollout, { requests, results }: Previewed): boolean {
  const theirs = new Map(
    unfinished.flatMap((member) => (member.intent === "check" ? [] : [[member.resource, member]])),
  );
  return results.some((result, index) => {
    const member = theirs.get(formatRef(result.resource));
    if (!hasSucceeded(result)) return member !== undefined && result.failure?.code === "HeldByRollout";
    // A pruning that it does not have would otherwise wait for some later apply.
    if (result.leftTo) return result.leftTo === id && result.type === "delete" && member?.intent !== "delete";
    // A halted rollout lets the files take a change back, and would still make it if it were resumed.
    if (member && member.wave > wavesSubmitted) return true;
    return hasActions(result) && (member !== undefined || requests[index]?.after?.some((each) => theirs.has(each)));
  });
}

/** The change may be the very reason why a member cannot be reached. */
export function refuseIfSkipped(replaced: OpenRollout[], skipped: Skipped[]): void {
  const left = new Set(skipped.map(({ resource }) => formatRef(resource)));
  for (const { id, unfinished } of replaced) {
    const member = unfinished.find(({ resource }) => left.has(resource));
    if (member === undefined) continue;
    const message = `This would replace rollout ${id}, but leaves out ${member.resource}, which that has not finished with.`;
    throw new ClientError(
      "HeldByRollout",
      message,
      `Bring it back, or call the rollout off with: slipway rollout cancel ${id}`,
    );
  }
}
