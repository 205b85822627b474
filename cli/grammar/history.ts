import { type Command, InvalidArgumentError, Option } from "commander";
import { allowDestructive, noWait, output, yes } from "../options.ts";
import type { Dispatch } from "./dispatch.ts";

export function addHistoryCommands(program: Command, dispatch: Dispatch): void {
  program
    .command("history <resource> [operation]")
    .description("list who did what, or show one operation with its plan and steps")
    .option("--revisions", "list the revisions that a rollback can go to")
    .addOption(new Option("--revision <number>", "print that one as a file").argParser(number).conflicts("revisions"))
    .addOption(output())
    .action((ref, id, options) =>
      dispatch(async (cli) => (await import("../commands/history.ts")).history(cli, ref, id, options)),
    );
  program
    .command("rollback <resource>")
    .description("apply an earlier revision again")
    .option("--to <number>", "this revision (default: the last that worked before the newest)", number)
    .option("--keep-version", "stay on the present Kubernetes version, and roll back the rest")
    .addOption(yes())
    .addOption(allowDestructive())
    .addOption(noWait())
    .addOption(output())
    .action((ref, options) =>
      dispatch(async (cli) => (await import("../commands/rollback.ts")).rollback(cli, ref, options)),
    );
}

function number(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number from: slipway history REF --revisions");
}
