import { setTimeout as sleep } from "node:timers/promises";
import { EXIT, type ExitCode } from "../cli/errors.ts";
import { renderProgress, renderRolloutOutcome } from "../cli/render/rollouts.ts";
import type { Connected } from "../cli/service/connect.ts";
import type { Rollout } from "../schemas/api/rollouts.ts";
import { interruptible } from "./interruption.ts";
import { isLoopback } from "./transport.ts";

const POLL_MS = { loopback: 200, remote: 3000 };

const EXIT_CODES: Record<Rollout["state"], ExitCode> = {
  Succeeded: EXIT.ok,
  Running: EXIT.ok,
  AwaitingApproval: EXIT.approvalNeeded,
  Paused: EXIT.failed,
  Halted: EXIT.failed,
  Cancelled: EXIT.failed,
};

/** Says how a rollout stands: with `wait`, once it has ended or needs someone. */
export async function reportRollout(connected: Connected, started: Rollout, wait: boolean): Promise<ExitCode> {
  const { terminal } = connected;
  const rollout = wait ? await follow(connected, started) : started;
  if (rollout.state === "Halted") terminal.warn(renderRolloutOutcome(rollout));
  else terminal.say(renderRolloutOutcome(rollout));
  terminal.data(rollout);
  return EXIT_CODES[rollout.state];
}

function follow(connected: Connected, started: Rollout): Promise<Rollout> {
  const { api, terminal } = connected;
  let rollout = started;
  const poll = async (signal: AbortSignal): Promise<Rollout> => {
    let shown = "";
    while (rollout.state === "Running") {
      const line = renderProgress(rollout);
      if (line !== shown) terminal.say(line);
      shown = line;
      await sleep(isLoopback(api.endpoint) ? POLL_MS.loopback : POLL_MS.remote, undefined, { signal });
      rollout = await api.rollouts.get(rollout.id);
    }
    return rollout;
  };
  return interruptible(poll, () => ({
    message: `Stopped watching. The service is still carrying out rollout ${rollout.id}.`,
    remedy: `To follow it again: slipway rollout watch ${rollout.id}`,
  }));
}
