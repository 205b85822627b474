import type { ChangeOptions } from "../../client/changes.ts";
import { reportRollout } from "../../client/rollouts.ts";
import { parseRef } from "../../schemas/kinds/registry.ts";
import { count } from "../../schemas/values/words.ts";
import type { Context } from "../context.ts";
import { CliError, EXIT, type ExitCode } from "../errors.ts";
import { renderPlan } from "../render/plan.ts";
import { renderRolloutOutcome, renderRollouts } from "../render/rollouts.ts";
import { type Connected, withService } from "../service/connect.ts";
import { requireYes } from "../terminal/prompts.ts";

const ANNOUNCED = { announce: true };

export async function listRollouts(context: Context): Promise<ExitCode> {
  const rollouts = await withService(context, ({ api }) => api.rollouts.list());
  rollouts.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  context.terminal.result(rollouts, () => renderRollouts(rollouts, Date.now()));
  return EXIT.ok;
}

export function watchRollout(context: Context, id: string): Promise<ExitCode> {
  return withService(context, async (connected) =>
    reportRollout(connected, await connected.api.rollouts.get(id), true),
  );
}

export function resumeRollout(context: Context, id: string, { wait }: ChangeOptions): Promise<ExitCode> {
  const resume = async (connected: Connected): Promise<ExitCode> =>
    reportRollout(connected, await connected.api.rollouts.resume(id), wait);
  return withService(context, resume, ANNOUNCED);
}

export async function cancelRollout(context: Context, id: string): Promise<ExitCode> {
  const rollout = await withService(context, ({ api }) => api.rollouts.cancel(id), ANNOUNCED);
  context.terminal.result(rollout, () => renderRolloutOutcome(rollout));
  return EXIT.ok;
}

export function approveRollout(context: Context, id: string, options: ChangeOptions): Promise<ExitCode> {
  return withService(context, (connected) => approveAwaited(connected, id, options), ANNOUNCED);
}

async function approveAwaited(connected: Connected, id: string, { yes, wait }: ChangeOptions): Promise<ExitCode> {
  const { api, terminal } = connected;
  const { state, wavesDone } = await api.rollouts.get(id);
  if (state !== "AwaitingApproval") {
    const message = `The rollout's state is ${state}, and it awaits no approval.`;
    throw new CliError("NothingToApprove", message, `See where it stands with: slipway rollout watch ${id}`);
  }
  const members = (await api.rollouts.members(id)).filter(({ wave }) => wave > wavesDone);
  for (const { resource, destructive: actions } of members) {
    const ref = parseRef(resource);
    if (ref && actions.length > 0) terminal.say(`\n${renderPlan(ref, { stages: [{ actions }], warnings: [] })}`);
  }
  terminal.say();
  const { length } = members.flatMap(({ destructive }) => destructive);
  if (!yes) await requireYes(terminal, `Approve ${count(length, "destructive action")}?`);
  return await reportRollout(connected, await api.rollouts.approve(id), wait);
}
