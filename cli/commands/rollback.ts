import { type ReasonOptions, withReason } from "../../client/reason.ts";
import { type RollbackOptions, rollBack } from "../../client/rollback.ts";
import type { CommandSpec } from "../command.ts";
import { ALLOW_DESTRUCTIVE, NO_WAIT, OUTPUT, parseRevision, YES } from "../options.ts";
import { MESSAGE, NOW } from "../reason.ts";
import { withHints } from "../render/hints.ts";
import { report } from "../report.ts";
import { connectTo } from "../service/connect.ts";

export const rollbackCommand: CommandSpec = {
  usage: "rollback <resource>",
  description: "apply an earlier revision again",
  options: [
    {
      flags: "--to <number>",
      description: "this revision (default: the last that worked before the newest)",
      parse: parseRevision,
    },
    { flags: "--keep-version", description: "stay on the present Kubernetes version, and roll back the rest" },
    MESSAGE,
    NOW,
    YES,
    ALLOW_DESTRUCTIVE,
    NO_WAIT,
    OUTPUT,
  ],
  examples: [
    ["Go back to what last worked", "slipway rollback staging"],
    ["Go back to revision 3, without a downgrade", "slipway rollback staging --to 3 --keep-version"],
  ],
  async run(context, name: string, options: RollbackOptions & ReasonOptions) {
    const connected = await withReason(await connectTo(context, name, { announce: true }), options);
    const { results, advice } = await rollBack(connected, connected.ref, options);
    const exitCode = report(context.terminal, results);
    if (advice) context.terminal.warn(withHints(advice));
    return exitCode;
  },
};
