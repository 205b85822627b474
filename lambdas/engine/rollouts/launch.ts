import { messageOf } from "../errors.ts";
import { publishRollout } from "../events.ts";
import { randomId } from "../ids.ts";
import type { Ports } from "../ports.ts";
import { pauseOfWave, readWave } from "./members.ts";
import { APPROVAL_DAYS, ended, everyRollout, hasExpired, type RolloutRecord } from "./records.ts";

/** A second run of the same rollout is harmless: only one can hold its lease. */
export function startRolloutRun({ workflows }: Ports, rolloutId: string, replaces?: string): Promise<void> {
  return workflows.startRollout({ rolloutId, runId: `${rolloutId}-${randomId(4)}`, replaces });
}

/** Starts a run for a rollout that should have one and has none. A failure is left for the sweep. */
export async function launch(ports: Ports, rollout: RolloutRecord): Promise<void> {
  const { id, state, lease, pausedBy } = rollout;
  if (state !== "Running" || (lease && lease.expiresAt > ports.clock.now())) return;
  try {
    if (pausedBy !== undefined && (await pauseOfWave(ports, await readWave(ports, rollout)))) return;
    await startRolloutRun(ports, id);
  } catch (error) {
    const fields = { rolloutId: id, error: messageOf(error) };
    ports.log.error("An execution did not start; the next sweep will start it", fields);
  }
}

export async function launchRollouts(ports: Ports): Promise<void> {
  for await (const rollout of everyRollout(ports.store)) await launch(ports, rollout);
}

/** The sweep's part: the backstop for those that run, and a reminder of those that wait. */
export async function sweepRollouts(ports: Ports): Promise<void> {
  for await (const rollout of everyRollout(ports.store)) {
    await launch(ports, rollout);
    await remindOrExpire(ports, rollout);
  }
}

/** For a service that knows every earlier run to be dead. */
export async function takeOverRollouts(ports: Ports): Promise<void> {
  for await (const { id, state } of everyRollout(ports.store)) {
    if (state !== "Running") continue;
    const rollout = await ports.store.rollouts.update(id, (current) => current && { ...current, lease: undefined });
    if (rollout) await launch(ports, rollout);
  }
}

/** Sends one event for a rollout that awaits approval, and cancels it when the time for approval is over. */
async function remindOrExpire(ports: Ports, seen: RolloutRecord): Promise<void> {
  const { id, state, attempt, isAnnounced } = seen;
  const { store, clock, log } = ports;
  if (state !== "AwaitingApproval") return;
  const change = (next: (current: RolloutRecord) => RolloutRecord): Promise<RolloutRecord | undefined> =>
    store.rollouts.update(id, (current) =>
      current?.state === state && current.attempt === attempt ? next(current) : current,
    );

  if (hasExpired(seen, clock.now())) {
    const stored = await change((current) => unlessExpired(current, clock.now()));
    if (stored?.failure?.code !== "Expired") return;
    log.error("Rollout expired", { rolloutId: id });
    await publishRollout(ports, stored, "Expired", stored.failure);
  } else if (!isAnnounced) {
    log.info("Rollout awaits approval", { rolloutId: id });
    const why = {
      message: "Its destructive actions need approval.",
      remedy: `Review them with: slipway rollout approve ${id}`,
    };
    if (await publishRollout(ports, seen, state, why)) await change((current) => ({ ...current, isAnnounced: true }));
  }
}

/** Applies the expiry to a record that the sweep has not updated yet. */
export function unlessExpired(rollout: RolloutRecord, now: number): RolloutRecord {
  if (!hasExpired(rollout, now)) return rollout;
  return ended(rollout, "Cancelled", now, {
    code: "Expired",
    message: `Nobody approved it within ${APPROVAL_DAYS} days`,
    remedy: "Apply the files with --waves again, for a new plan.",
  });
}
