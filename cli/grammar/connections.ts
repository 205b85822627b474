import type { Command } from "commander";
import { output } from "../options.ts";
import type { Dispatch } from "./dispatch.ts";

export function addConnectionCommands(program: Command, dispatch: Dispatch): void {
  const load = (): Promise<typeof import("../commands/context.ts")> => import("../commands/context.ts");

  const context = program.command("context").description("add, use, list or delete names for deployed services");
  context
    .command("add <name>")
    .description("remember the service of --stack or --endpoint, with --region and --profile")
    .action((name) => dispatch(async (cli) => (await load()).addContext(cli, name)));
  context
    .command("use <context>")
    .description('make a context the current one; "embedded" is built in')
    .action((name) => dispatch(async (cli) => (await load()).useContext(cli, name)));
  context
    .command("list")
    .description("list the contexts")
    .addOption(output())
    .action(() => dispatch(async (cli) => (await load()).listContexts(cli)));
  context
    .command("delete <context>")
    .description("forget a context, and leave its service as it is")
    .action((name) => dispatch(async (cli) => (await load()).deleteContext(cli, name)));

  program
    .command("doctor [resource]")
    .description("check the endpoint, permissions, schedule, credentials and hosts")
    .addOption(output())
    .action((ref) => dispatch(async (cli) => (await import("../commands/doctor.ts")).doctor(cli, ref)));
}
