import { isPolicy, type Pace, type Rollout, type RolloutMember } from "../../schemas/api/rollouts.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { PRUNE } from "../../schemas/waves/model.ts";
import type { ApiClient } from "../api.ts";
import { hasActions } from "../previews.ts";
import type { ChangeRequest } from "../requests.ts";
import { hasSucceeded, type OperationResult } from "../track.ts";

export interface OpenRollout extends Rollout {
  /** Its members in the waves that have yet to pass. */
  rest: RolloutMember[];
}

/** The open rollouts that a new one can take the place of, because it has all that they have yet to change. */
export async function replaceableRollouts(api: ApiClient, requests: ChangeRequest[]): Promise<OpenRollout[]> {
  const refs = new Set(requests.map(formatRef));
  const found: OpenRollout[] = [];
  for (const rollout of await api.list("listRollouts")) {
    if (["Succeeded", "Cancelled"].includes(rollout.state)) continue;
    const rest = (await api.list("listRolloutMembers", rollout)).filter(({ wave }) => wave > rollout.wavesDone);
    if (rest.every(({ resource, intent }) => intent === "check" || refs.has(resource)))
      found.push({ ...rollout, rest });
  }
  return found;
}

/**
 * A policy is reviewed with the files, so its rollout replaces any that is in its way. Waves that someone has typed only
 * start a halted rollout anew, or `--waves 100%` would go round every gate.
 */
export function isReplaced(
  open: OpenRollout,
  { waves }: Pace,
  requests: ChangeRequest[],
  results: OperationResult[],
): boolean {
  if (!isPolicy(waves)) {
    const theirs = open.waves.map(({ selector }) => selector).filter((selector) => selector !== PRUNE);
    return open.state === "Halted" && waves.filter((each) => theirs.includes(each)).join() === theirs.join();
  }
  const theirs = new Set(open.rest.flatMap(({ resource, intent }) => (intent === "check" ? [] : resource)));
  return results.some((result, index) => {
    const ref = formatRef(result.resource);
    if (!hasSucceeded(result)) return result.failure?.code === "HeldByRollout" && theirs.has(ref);
    return hasActions(result) && [ref, ...(requests[index]?.after ?? [])].some((each) => theirs.has(each));
  });
}

/** The members of the wave that it has begun and not passed. */
export function unprovenIn({ rest, wavesSubmitted }: OpenRollout): string[] {
  return rest.flatMap(({ resource, wave }) => (wave <= wavesSubmitted ? resource : []));
}
