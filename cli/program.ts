import { Command, Option } from "commander";
import { addAuthoringCommands } from "./grammar/authoring.ts";
import { addBackupCommands } from "./grammar/backups.ts";
import { addChangeCommands } from "./grammar/changes.ts";
import { addCompletionCommands } from "./grammar/completion.ts";
import { addConnectionCommands } from "./grammar/connections.ts";
import { addControlCommands } from "./grammar/control.ts";
import type { Dispatch } from "./grammar/dispatch.ts";
import { addExamples } from "./grammar/examples.ts";
import { addHistoryCommands } from "./grammar/history.ts";
import { addReadCommands } from "./grammar/reads.ts";
import { addRolloutCommands } from "./grammar/rollouts.ts";
import { addSecretCommands } from "./grammar/secrets.ts";
import { addServiceCommands } from "./grammar/service.ts";
import { addSshCommands } from "./grammar/ssh.ts";

const FOOTER = `
A resource is named as doks/staging, or as staging if that is unique.

The service is chosen by an option, else by the first of these that is set, else by the current context:
  SLIPWAY_ENDPOINT  the service's URL
  SLIPWAY_STACK     the CloudFormation stack that holds it
  SLIPWAY_CONTEXT   a context's name
  SLIPWAY_HOME      the folder of an embedded service, which runs on this machine (default: ~/.slipway)

Exit codes: 0 done, 1 failed, 2 changes (plan --detailed-exitcode), 3 approval needed.
"slipway COMMAND --help" has examples. New here? Run "slipway demo".`;

/** The grammar of the command line. Each command is loaded only when it runs, so that the light ones start quickly. */
export function buildProgram(dispatch: Dispatch): Command {
  const program = new Command("slipway")
    .description("Keeps Kubernetes clusters the way their specs say.")
    .addOption(new Option("--context <context>", "use this context").conflicts(["stack", "endpoint"]))
    .addOption(new Option("--stack <name>", "use the service in this CloudFormation stack").conflicts("endpoint"))
    .option("--endpoint <url>", "use the service at this URL")
    .option("--region <region>", "the AWS region of the stack or the endpoint")
    .option("--profile <name>", "the AWS profile to sign requests with")
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("after", FOOTER)
    .exitOverride();
  addAuthoringCommands(program.commandsGroup("Write files:"), dispatch);
  addChangeCommands(program.commandsGroup("Change clusters:"), dispatch);
  addRolloutCommands(program, dispatch);
  addReadCommands(program.commandsGroup("Look at clusters:"), dispatch);
  addControlCommands(program.commandsGroup("Take control in an incident:"), dispatch);
  addHistoryCommands(program.commandsGroup("Look back, and go back:"), dispatch);
  addBackupCommands(program.commandsGroup("Back clusters up:"), dispatch);
  addSecretCommands(program.commandsGroup("Store secrets:"), dispatch);
  addSshCommands(program.commandsGroup("Reach hosts:"), dispatch);
  addConnectionCommands(program.commandsGroup("Connect to a service:"), dispatch);
  addServiceCommands(program.commandsGroup("Run on this machine:"), dispatch);
  addCompletionCommands(program, dispatch);
  addExamples(program);
  return program.helpCommand(false);
}
