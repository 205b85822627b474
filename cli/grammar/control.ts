import type { Command } from "commander";
import { noWait, output, selector } from "../options.ts";
import type { Dispatch } from "./dispatch.ts";

export function addControlCommands(program: Command, dispatch: Dispatch): void {
  const load = (): Promise<typeof import("../commands/pause.ts")> => import("../commands/pause.ts");

  program
    .command("pause [resource]")
    .description("stop every write, and hold what is submitted meanwhile")
    .option("--all", "the whole service")
    .addOption(selector())
    .option("--for <time>", "resume by itself after this long, such as 2h")
    .addOption(noWait())
    .addOption(output())
    .action((ref, options) => dispatch(async (cli) => (await load()).pause(cli, ref, options)));
  program
    .command("resume [resource]")
    .description("lift a pause, and carry on with what it held")
    .option("--all", "the whole service's pause")
    .addOption(selector())
    .addOption(output())
    .action((ref, options) => dispatch(async (cli) => (await load()).resume(cli, ref, options)));
  program
    .command("cancel <resource>")
    .description("stop a change between actions, or call off one that waits")
    .option("--now", "also give up the actions that have begun")
    .addOption(noWait())
    .addOption(output())
    .action((ref, options) =>
      dispatch(async (cli) => (await import("../commands/cancel.ts")).cancel(cli, ref, options)),
    );
}
