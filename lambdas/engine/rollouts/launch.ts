import { messageOf } from "../errors.ts";
import { randomId } from "../ids.ts";
import type { Ports } from "../ports.ts";
import { remindOrExpire } from "./approval.ts";
import { pauseOfWave, readWave } from "./members.ts";
import { everyRollout, type RolloutRecord } from "./records.ts";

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
