import { findAwaiting, submitApproval } from "../../client/approvals.ts";
import type { ChangeOptions } from "../../client/changes.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { countToApprove } from "../../schemas/values/words.ts";
import type { CommandSpec } from "../command.ts";
import { CliError } from "../errors.ts";
import { NO_WAIT, OUTPUT, YES } from "../options.ts";
import { renderPlan } from "../render/plan.ts";
import { report } from "../report.ts";
import { connectTo } from "../service/connect.ts";
import { requireYes } from "../terminal/prompts.ts";

export const approveCommand: CommandSpec = {
  usage: "approve <resource>",
  description: "approve the actions that a change waits on",
  options: [
    { flags: "--only <uid:generation>", description: "refuse unless this is the change that waits" },
    YES,
    NO_WAIT,
    OUTPUT,
  ],
  examples: [["See what a change would destroy, and agree", "slipway approve doks/staging"]],
  async run(context, name: string, { yes, wait, only }: ChangeOptions & { only?: string }) {
    const connected = await connectTo(context, name, { announce: true });
    const { api, terminal, ref } = connected;
    const awaiting = await findAwaiting(api, ref);
    const { uid, generation, actions } = awaiting;
    const waiting = `${uid}:${generation}`;
    if (only !== undefined && only !== waiting) {
      const message = `The change of ${formatRef(ref)} that waits is ${waiting}, not ${only}.`;
      throw new CliError("ApprovalOutdated", message, `Look at that one with: slipway approve ${formatRef(ref)}`);
    }

    terminal.say(`\n${renderPlan(ref, { stages: [{ actions }], warnings: [] })}\n`);
    if (!yes) await requireYes(terminal, `Approve ${countToApprove(actions)}?`);
    return report(terminal, await submitApproval(connected, ref, awaiting, { wait }));
  },
};
