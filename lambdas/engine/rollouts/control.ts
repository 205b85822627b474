import { ConflictError, NotFoundError } from "../errors.ts";
import { requireSecondPerson } from "../guards/approvals.ts";
import type { Ports } from "../ports.ts";
import { launch, unlessExpired } from "./launch.ts";
import { ended, membersOf, type RolloutRecord, started } from "./records.ts";

// What people may do to a rollout. Each request can be repeated.

export function existingRollout(rollout: RolloutRecord | undefined): RolloutRecord {
  if (rollout) return rollout;
  throw new NotFoundError("There is no such rollout.", "See what there is with: slipway rollout list");
}

export async function approveRollout(ports: Ports, id: string, by: string): Promise<RolloutRecord> {
  const seen = existingRollout(await ports.store.rollouts.get(id));
  const actions = (await membersOf(ports.store, seen)).flat().flatMap(({ destructive }) => destructive);
  await requireSecondPerson(ports, actions, by, [seen.requestedBy]);
  return await change(ports, id, { message: "Rollout approved", by }, (rollout) => {
    if (rollout.state === "AwaitingApproval") return started({ ...rollout, approvedBy: by });
    if (rollout.approvedBy !== undefined) return rollout;
    throw refusal("NothingToApprove", rollout);
  });
}

export function promoteRollout(ports: Ports, id: string, wave: number, by: string): Promise<RolloutRecord> {
  return change(ports, id, { message: "Rollout promoted", by }, (rollout) => {
    const gated = rollout.waves[wave - 1];
    if (gated?.promotedBy !== undefined) return rollout;
    if (!gated || rollout.state !== "AwaitingPromotion" || wave !== rollout.wavesDone + 1) {
      throw refusal("NothingToPromote", rollout);
    }
    return started({ ...rollout, waves: rollout.waves.with(wave - 1, { ...gated, promotedBy: by }) });
  });
}

/** What has been submitted runs on. The approval of the rest is withdrawn. */
export function cancelRollout(ports: Ports, id: string, by: string): Promise<RolloutRecord> {
  return change(ports, id, { message: "Rollout cancelled", by }, (rollout) => {
    if (rollout.state === "Succeeded") throw refusal("NothingToCancel", rollout);
    if (rollout.state === "Cancelled") return rollout;
    const remedy = `Members that were submitted run on. To carry on with the rest: slipway rollout resume ${id}`;
    const failure = { code: "Cancelled", message: `Cancelled by ${by}`, remedy };
    return ended({ ...rollout, approvedBy: undefined }, "Cancelled", ports.clock.now(), failure);
  });
}

/** Submits the wave at which it stopped again, and soaks it afresh. */
export function resumeRollout(ports: Ports, id: string, by: string): Promise<RolloutRecord> {
  return change(ports, id, { message: "Rollout resumed", by }, (rollout) => {
    const isFinal = rollout.state === "Succeeded" || ["Expired", "Replaced"].includes(rollout.failure?.code ?? "");
    if (isFinal) throw refusal("NothingToResume", rollout);
    if (rollout.finishedAt === undefined) return rollout;
    const anew = { attempt: rollout.attempt + 1, resumedAt: ports.clock.now() };
    return started({ ...rollout, ...anew, failure: undefined, finishedAt: undefined });
  });
}

async function change(
  ports: Ports,
  id: string,
  { message, by }: { message: string; by: string },
  transition: (rollout: RolloutRecord) => RolloutRecord,
): Promise<RolloutRecord> {
  const stored = await ports.store.rollouts.update(id, (current) =>
    transition(unlessExpired(existingRollout(current), ports.clock.now())),
  );
  const rollout = existingRollout(stored);
  ports.log.info(message, { rolloutId: id, caller: by });
  await launch(ports, rollout);
  return rollout;
}

function refusal(code: string, { id, state, wavesDone, waves }: RolloutRecord): ConflictError {
  return new ConflictError(code, `The rollout's state is ${state}, after ${wavesDone} of ${waves.length} waves.`, {
    remedy: `See where it stands with: slipway rollout watch ${id}`,
  });
}
