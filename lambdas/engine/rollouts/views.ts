import type { Rollout, RolloutMember } from "../../../schemas/api/rollouts.ts";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { iso } from "../clock.ts";
import type { Ports } from "../ports.ts";
import { unlessExpired } from "./launch.ts";
import { pauseOfWave, readWave } from "./members.ts";
import { expiryOf, membersOf, type RolloutRecord } from "./records.ts";

export async function viewRollout(ports: Ports, stored: RolloutRecord): Promise<Rollout> {
  const rollout = unlessExpired(stored, ports.clock.now());
  const { id, state, wavesDone, soak, requestedBy, approvedBy, failure, progress } = rollout;
  // The pause that ended its run may be over by now.
  const pause = rollout.pausedBy === undefined ? undefined : await pauseOfWave(ports, await readWave(ports, rollout));
  return {
    id,
    state: pause ? "Paused" : state,
    message: pause ? `Paused by ${pause.by}` : describe(rollout),
    waves: rollout.waves.map(({ selector, size }) => ({ selector, size })),
    wavesDone,
    soak,
    soakEndsAt: rollout.lease && iso(progress?.soak?.endsAt),
    expiresAt: iso(expiryOf(rollout)),
    requestedBy,
    approvedBy,
    createdAt: iso(rollout.createdAt),
    finishedAt: iso(rollout.finishedAt),
    failure,
  };
}

export async function viewMembers({ store }: Ports, rollout: RolloutRecord): Promise<RolloutMember[]> {
  return (await membersOf(store, rollout)).flatMap((members, index) =>
    members.map(({ resource, destructive }) => ({ resource: formatRef(resource), wave: index + 1, destructive })),
  );
}

function describe({ state, failure, progress, waves, wavesDone }: RolloutRecord): string {
  if (failure) return failure.message;
  if (state === "Succeeded") return "Every wave is Ready";
  if (state === "AwaitingApproval") return "Its destructive actions need approval";
  if (progress === undefined) return "Submitting";
  return progress.soak ? "Soaking" : `${progress.ready} of ${waves[wavesDone]?.size} Ready`;
}
