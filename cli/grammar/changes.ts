import { type Command, Option } from "commander";
import {
  adopt,
  allowDestructive,
  files,
  noWait,
  output,
  selector,
  sendKey,
  serviceKey,
  takeOver,
  yes,
} from "../options.ts";
import { FORMATS } from "../terminal/terminal.ts";
import type { Dispatch } from "./dispatch.ts";
import { overrideRollout, soak, waves } from "./rollouts.ts";

const set = (): Option => new Option("--set <name>", "make these the members of a set, and list those with no file");
const prune = (): Option => new Option("--prune", "delete the members of the set whose files are gone");

export function addChangeCommands(program: Command, dispatch: Dispatch): void {
  program
    .command("validate")
    .description("check files, offline")
    .addOption(files())
    .addOption(output())
    .action((options) =>
      dispatch(async (cli) => {
        await import("../one-shot.ts");
        return (await import("../commands/validate.ts")).validate(cli, options);
      }),
    );
  program
    .command("plan")
    .description("show what applying files would change")
    .addOption(files())
    .option("--detailed-exitcode", "exit 2 if there are changes")
    .option("--out <file>", "save the plan, for apply --plan")
    .addOption(set())
    .addOption(prune())
    .addOption(overrideRollout())
    .addOption(serviceKey())
    .addOption(sendKey())
    .addOption(adopt())
    .addOption(takeOver())
    .addOption(output().choices([...FORMATS, "markdown"]))
    .action((options) => dispatch(async (cli) => (await import("../commands/plan.ts")).plan(cli, options)));
  program
    .command("apply")
    .description("show the plan, ask, and follow the change to its end")
    .addOption(files().makeOptionMandatory(false))
    .addOption(
      new Option("--plan <file>", "apply exactly what plan --out saved, or refuse").conflicts([
        "set",
        "prune",
        "adopt",
        "takeOver",
        "serviceKey",
      ]),
    )
    .addOption(set())
    .addOption(prune())
    .addOption(overrideRollout())
    .addOption(waves())
    .addOption(soak())
    .addOption(yes())
    .addOption(allowDestructive())
    .addOption(serviceKey())
    .addOption(sendKey())
    .addOption(adopt())
    .addOption(takeOver())
    .addOption(noWait())
    .addOption(output())
    .action((options) =>
      dispatch(async (cli) =>
        options.waves === undefined && options.soak === undefined
          ? (await import("../commands/apply.ts")).apply(cli, options)
          : (await import("../commands/apply-in-waves.ts")).applyInWaves(cli, options),
      ),
    );
  program
    .command("approve <resource>")
    .description("approve the destructive actions that a change waits on")
    .option("--only <uid:generation>", "refuse unless this is the change that waits")
    .addOption(yes())
    .addOption(noWait())
    .addOption(output())
    .action((ref, options) =>
      dispatch(async (cli) => (await import("../commands/approve.ts")).approve(cli, ref, options)),
    );
  program
    .command("reconcile [resources...]")
    .description("check now, finish whatever is due, and wait")
    .addOption(selector())
    .addOption(output())
    .action((refs, options) =>
      dispatch(async (cli) => (await import("../commands/reconcile.ts")).reconcile(cli, refs, options)),
    );
  program
    .command("delete [resources...]")
    .description("destroy resources and forget them, each after those that use it")
    .addOption(files().makeOptionMandatory(false))
    .addOption(selector().conflicts("file"))
    .option("--orphan", "forget them, but leave them running")
    .addOption(yes())
    .addOption(noWait())
    .addOption(output())
    .action((refs, options) =>
      dispatch(async (cli) => (await import("../commands/delete.ts")).deleteResources(cli, refs, options)),
    );
}
