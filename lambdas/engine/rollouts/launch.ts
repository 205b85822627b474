import { messageOf } from "../errors.ts";
import { publishRollout } from "../events.ts";
import { randomId } from "../ids.ts";
import { wakeNotifier } from "../notifications/wake.ts";
import type { Ports } from "../ports.ts";
import { pauseOfWave, readWave } from "./members.ts";
import { APPROVAL_DAYS, ended, everyRollout, hasExpired, isOpen, type RolloutRecord } from "./records.ts";

/** A second run of the same rollout is harmless: only one can hold its lease. */
export function startRolloutRun({ workflows }: Ports, rolloutId: string, replaces?: string): Promise<void> {
  return workflows.startRollout({ rolloutId, runId: `${rolloutId}-${randomId(4)}`, replaces });
}

/** Follows a change of a rollout's state. */
export async function launch(ports: Ports, rollout: RolloutRecord): Promise<void> {
  await carryOn(ports, rollout);
  await wakeNotifier(ports);
}

/** Does what follows from a rollout's state, such as starting a run if it has none. A failure is left for the sweep. */
async function carryOn(ports: Ports, rollout: RolloutRecord): Promise<void> {
  const { id, state, lease, pausedBy } = rollout;
  await endReplaced(ports, rollout);
  if (state === "AwaitingPromotion") {
    const message = `Wave ${rollout.wavesDone + 1} (${rollout.waves[rollout.wavesDone]?.selector}) waits at its gate.`;
    await announceOnce(
      ports,
      { ...rollout, state },
      { message, remedy: `Open it with: slipway rollout promote ${id}` },
    );
  }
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
  for await (const rollout of everyRollout(ports.store)) await carryOn(ports, rollout);
}

/** The sweep's part: the backstop for those that run, and a reminder of those that wait. */
export async function sweepRollouts(ports: Ports): Promise<void> {
  for await (const rollout of everyRollout(ports.store)) {
    await carryOn(ports, rollout);
    await remindOrExpire(ports, rollout);
  }
}

/** For a service that knows every earlier run to be dead. */
export async function takeOverRollouts(ports: Ports): Promise<void> {
  for await (const { id, state } of everyRollout(ports.store)) {
    if (state !== "Running") continue;
    const rollout = await ports.store.rollouts.update(id, (current) => current && { ...current, lease: undefined });
    if (rollout) await carryOn(ports, rollout);
  }
}

/** They end after their successor is stored, so that no crash leaves their changes to nobody. */
async function endReplaced({ store, clock }: Ports, rollout: RolloutRecord): Promise<void> {
  const { id, replaces = [], wavesSubmitted } = rollout;
  if (wavesSubmitted > 0 || !isOpen(rollout, clock.now())) return;
  const failure = {
    code: "Replaced",
    message: `Replaced by rollout ${id}`,
    remedy: `Follow that with: slipway rollout watch ${id}`,
  };
  for (const other of replaces) {
    await store.rollouts.update(other, (current) =>
      current && isOpen(current, clock.now()) ? ended(current, "Cancelled", clock.now(), failure) : current,
    );
  }
}

/** The sweep sends the event, since an approval often comes with the submission. It also ends the wait for one. */
async function remindOrExpire(ports: Ports, seen: RolloutRecord): Promise<void> {
  const { id, state } = seen;
  const { clock, log } = ports;
  if (state !== "AwaitingApproval") return;
  if (!hasExpired(seen, clock.now())) {
    const remedy = `Review them with: slipway rollout approve ${id}`;
    return await announceOnce(ports, { ...seen, state }, { message: "Its destructive actions need approval.", remedy });
  }
  const stored = await ifStill(ports, seen, (current) => unlessExpired(current, clock.now()));
  if (stored?.failure?.code !== "Expired") return;
  log.error("Rollout expired", { rolloutId: id });
  await publishRollout(ports, stored, "Expired", stored.failure);
}

async function announceOnce(
  ports: Ports,
  seen: RolloutRecord & { state: "AwaitingApproval" | "AwaitingPromotion" },
  why: { message: string; remedy: string },
): Promise<void> {
  if (seen.isAnnounced) return;
  ports.log.info("Rollout waits", { rolloutId: seen.id, state: seen.state });
  if (await publishRollout(ports, seen, seen.state, why))
    await ifStill(ports, seen, (current) => ({ ...current, isAnnounced: true }));
}

function ifStill(
  { store }: Ports,
  { id, state, attempt, wavesDone }: RolloutRecord,
  change: (current: RolloutRecord) => RolloutRecord,
): Promise<RolloutRecord | undefined> {
  return store.rollouts.update(id, (current) =>
    current?.state === state && current.attempt === attempt && current.wavesDone === wavesDone
      ? change(current)
      : current,
  );
}

/** Applies the expiry to a record that the sweep has not updated yet. */
export function unlessExpired(rollout: RolloutRecord, now: number): RolloutRecord {
  if (!hasExpired(rollout, now)) return rollout;
  return ended(rollout, "Cancelled", now, {
    code: "Expired",
    message: `Nobody approved it within ${APPROVAL_DAYS} days`,
    remedy: "Apply the files again, for a new plan.",
  });
}
