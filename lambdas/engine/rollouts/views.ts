import type { Rollout, RolloutMember } from "../../../schemas/api/rollouts.ts";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { iso } from "../clock.ts";
import type { Ports } from "../ports.ts";
import { unlessExpired } from "./launch.ts";
import { pauseOfWave, readWave } from "./members.ts";
import { expiryOf, isDeletion, isUnproven, membersOf, type RolloutRecord } from "./records.ts";

export async function viewRollout(ports: Ports, stored: RolloutRecord): Promise<Rollout> {
  const rollout = unlessExpired(stored, ports.clock.now());
  const { id, state, wavesDone, wavesSubmitted, soak, requestedBy, reason, approvedBy, failure, progress } = rollout;
  // The pause that ended its run may be over by now.
  const pause = rollout.pausedBy === undefined ? undefined : await pauseOfWave(ports, await readWave(ports, rollout));
  return {
    id,
    state: pause ? "Paused" : state,
    message: pause ? `Paused by ${pause.by}` : describe(rollout),
    waves: rollout.waves.map(({ isDestructive: _, ...wave }) => ({ soak, ...wave })),
    wavesDone,
    wavesSubmitted,
    soak,
    soakEndsAt: rollout.lease && iso(progress?.soak?.endsAt),
    expiresAt: iso(expiryOf(rollout)),
    requestedBy,
    reason,
    approvedBy,
    createdAt: iso(rollout.createdAt),
    finishedAt: iso(rollout.finishedAt),
    failure,
  };
}

export async function viewMembers({ store }: Ports, rollout: RolloutRecord): Promise<RolloutMember[]> {
  return (await membersOf(store, rollout)).flatMap((members, index) =>
    members.map(
      (member): RolloutMember => ({
        resource: formatRef(member.resource),
        wave: index + 1,
        intent: member.upToDate ? "check" : isDeletion(member) ? "delete" : "apply",
        set: member.desired.set,
        isUnproven: isUnproven(rollout, member, index) || undefined,
        destructive: member.destructive,
      }),
    ),
  );
}

function describe({ state, failure, progress, waves, wavesDone }: RolloutRecord): string {
  if (failure) return failure.message;
  if (state === "Succeeded") return "Every wave is Ready";
  if (state === "AwaitingApproval") return "Its destructive actions need approval";
  if (state === "AwaitingPromotion") return `Wave ${wavesDone + 1} waits at its gate`;
  if (progress === undefined) return "Submitting";
  return progress.soak ? "Soaking" : `${progress.ready} of ${waves[wavesDone]?.size} Ready`;
}
