import { setTimeout as sleep } from "node:timers/promises";
import type { Rollout } from "../schemas/api/rollouts.ts";
import { interruptible } from "./interruption.ts";
import type { ClientContext } from "./io.ts";

const POLL_MS = { loopback: 200, remote: 3000 };

/** Polls a rollout until it has ended or needs someone. */
export function followRollout(client: ClientContext, started: Rollout): Promise<Rollout> {
  const { api, io } = client;
  async function poll(signal: AbortSignal): Promise<Rollout> {
    let rollout = started;
    while (rollout.state === "Running") {
      io.notify({ type: "rolloutProgress", rollout });
      await sleep(api.isLocal ? POLL_MS.loopback : POLL_MS.remote, undefined, { signal });
      rollout = await api.call("getRollout", rollout);
    }
    return rollout;
  }
  const message = `Stopped watching. The service is still carrying out rollout ${started.id}.`;
  const remedy = `To follow it again: slipway rollout watch ${started.id}`;
  return interruptible(client, poll, () => ({ message, remedy }));
}

/** Opens the gate at which the rollout waits now, and no later one. */
export async function promoteRollout({ api }: ClientContext, id: string): Promise<Rollout> {
  const { wavesDone } = await api.call("getRollout", { id });
  return await api.call("promoteRollout", { id, body: { wave: wavesDone + 1 } });
}
