import type { ChangeOptions } from "../../client/changes.ts";
import { resolveRef } from "../../client/refs.ts";
import { type Job, track } from "../../client/track.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { count } from "../../schemas/values/words.ts";
import type { Context } from "../context.ts";
import { CliError, type ExitCode } from "../errors.ts";
import { renderPlan } from "../render/plan.ts";
import { report } from "../report.ts";
import { type Connected, withService } from "../service/connect.ts";
import { requireYes } from "../terminal/prompts.ts";

interface ApproveOptions extends ChangeOptions {
  only?: string;
}

export function approve(context: Context, name: string, options: ApproveOptions): Promise<ExitCode> {
  return withService(context, (connected) => approveAwaited(connected, name, options), { announce: true });
}

async function approveAwaited(
  connected: Connected,
  name: string,
  { yes, wait, only }: ApproveOptions,
): Promise<ExitCode> {
  const { api, terminal } = connected;
  const ref = await resolveRef(api, name);
  const { metadata, status } = await api.resources.get(ref);
  const actions = status.awaiting ?? [];
  if (actions.length === 0) {
    const message = `${formatRef(ref)} is ${status.phase}, and nothing awaits approval.`;
    throw new CliError("NothingToApprove", message, `Run "slipway describe ${formatRef(ref)}" to see its status.`);
  }
  const waiting = `${metadata.uid}:${status.generation}`;
  if (only !== undefined && only !== waiting) {
    const message = `The change of ${formatRef(ref)} that waits is ${waiting}, not ${only}.`;
    throw new CliError("ApprovalOutdated", message, `Look at that one with: slipway approve ${formatRef(ref)}`);
  }

  terminal.say(`\n${renderPlan(ref, { stages: [{ actions }], warnings: [] })}\n`);
  if (!yes) await requireYes(terminal, `Approve ${count(actions.length, "destructive action")}?`);
  // Bound to the generation that these actions were planned for, in case a newer one has arrived since.
  const approval = { uid: metadata.uid, generation: status.generation, actions: actions.map(({ key }) => key) };
  const job: Job = { ref, start: () => api.changes.approve(ref, approval) };
  return report(terminal, await track(connected, [job], { label: "starting", bound: "start", wait }));
}
