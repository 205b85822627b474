import { type Command, Option } from "commander";
import { noWait, output, yes } from "../options.ts";
import type { Dispatch } from "./dispatch.ts";

/** A saved plan and a pruning have no place in the waves, and an adoption changes nothing that could be soaked. */
const NOT_IN_WAVES = ["plan", "prune", "adopt", "takeOver"];

export const waves = (): Option =>
  new Option("--waves <list>", "roll out in waves, such as env=staging,25%,100%").conflicts(NOT_IN_WAVES);
export const soak = (): Option => new Option("--soak <time>", "how long each wave must stay Ready, such as 10m");
export const overrideRollout = (): Option =>
  new Option("--override-rollout <rollouts...>", "also change what those rollouts have yet to apply");

export function addRolloutCommands(program: Command, dispatch: Dispatch): void {
  const load = (): Promise<typeof import("../commands/rollout.ts")> => import("../commands/rollout.ts");
  const rollout = program.command("rollout").description("follow and control what apply --waves has started");

  rollout
    .command("list")
    .description("list rollouts, newest first")
    .addOption(output())
    .action(() => dispatch(async (cli) => (await load()).listRollouts(cli)));
  rollout
    .command("watch <rollout>")
    .description("follow a rollout until it ends or needs someone")
    .addOption(output())
    .action((id) => dispatch(async (cli) => (await load()).watchRollout(cli, id)));
  rollout
    .command("approve <rollout>")
    .description("approve the destructive actions that a rollout waits on")
    .addOption(yes())
    .addOption(noWait())
    .addOption(output())
    .action((id, options) => dispatch(async (cli) => (await load()).approveRollout(cli, id, options)));
  rollout
    .command("cancel <rollout>")
    .description("submit no more of its members")
    .addOption(output())
    .action((id) => dispatch(async (cli) => (await load()).cancelRollout(cli, id)));
  rollout
    .command("resume <rollout>")
    .description("carry on from the wave at which it was halted or cancelled")
    .addOption(noWait())
    .addOption(output())
    .action((id, options) => dispatch(async (cli) => (await load()).resumeRollout(cli, id, options)));
}
