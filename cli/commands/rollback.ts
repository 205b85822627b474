import { resolveRef } from "../../client/refs.ts";
import { type RollbackOptions, rollBack } from "../../client/rollback.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import type { ExitCode } from "../errors.ts";
import { ALLOW_DESTRUCTIVE, NO_WAIT, OUTPUT, parseRevision, YES } from "../options.ts";
import { withHints } from "../render/hints.ts";
import { report } from "../report.ts";
import { connect } from "../service/connect.ts";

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
    YES,
    ALLOW_DESTRUCTIVE,
    NO_WAIT,
    OUTPUT,
  ],
  examples: [
    ["Go back to what last worked", "slipway rollback staging"],
    ["Go back to revision 3, without a downgrade", "slipway rollback staging --to 3 --keep-version"],
  ],
  run: run,
};

async function run(context: CommandContext, name: string, options: RollbackOptions): Promise<ExitCode> {
  const connected = await connect(context, { announce: true });
  const { results, advice } = await rollBack(connected, await resolveRef(connected.api, name), options);
  const exitCode = report(context.terminal, results);
  if (advice) context.terminal.warn(withHints(advice));
  return exitCode;
}
