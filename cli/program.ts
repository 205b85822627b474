import { Argument, Command, Option } from "commander";
import type { CommandSpec, Example, OptionSpec } from "./command.ts";
import { VERBS } from "./commands/index.ts";
import { indent } from "./render/text.ts";

/**
 * The build puts every verb's spec here, as JSON and so without its functions. Help and completion then load no verb,
 * and take a third of the time.
 */
declare const VERB_OUTLINES: Record<string, CommandSpec> | undefined;

/** Is called with the verb that the command line chose, and with what commander has parsed for it. */
export type Dispatch = (run: NonNullable<CommandSpec["run"]>, args: never[]) => Promise<void>;

export const GLOBAL_OPTIONS: OptionSpec[] = [
  { flags: "--context <context>", description: "use this context", conflicts: ["stack", "endpoint"] },
  { flags: "--stack <name>", description: "use the service in this CloudFormation stack", conflicts: ["endpoint"] },
  { flags: "--endpoint <url>", description: "use the service at this URL" },
  { flags: "--region <region>", description: "the AWS region of the stack or the endpoint" },
  { flags: "--profile <name>", description: "the AWS profile to sign requests with" },
];

const FOOTER = `
A resource is named as doks/staging, or as staging if that is unique.

The service is chosen by an option, else by the first of these that is set, else by the current context:
  SLIPWAY_ENDPOINT  the service's URL
  SLIPWAY_STACK     the CloudFormation stack that holds it
  SLIPWAY_CONTEXT   a context's name
  SLIPWAY_HOME      the folder of an embedded service, which runs on this machine (default: ~/.slipway)

Exit codes: 0 done, 1 failed, 2 changes (plan --detailed-exitcode), 3 approval needed, 4 waits for a window.
"slipway COMMAND --help" has examples. New here? Run "slipway demo".`;

/** The parser of the command line `args`. */
export async function buildProgram(dispatch: Dispatch, args: string[] = []): Promise<Command> {
  const outlines = typeof VERB_OUTLINES === "undefined" ? {} : VERB_OUTLINES;
  const [chosen] = rootCommand().parseOptions(args).operands;
  if (chosen === "validate") await import("./one-shot.ts");

  const program = rootCommand();
  for (const [heading, verbs] of Object.entries(VERBS)) {
    program.commandsGroup(heading);
    for (const [name, load] of Object.entries(verbs)) {
      addCommand(program, (name !== chosen && outlines[name]) || (await load()), dispatch);
    }
  }
  return program.helpCommand(false);
}

function rootCommand(): Command {
  const program = new Command("slipway").description("Keeps Kubernetes clusters the way their specs say.");
  for (const option of GLOBAL_OPTIONS) program.addOption(toOption(option));
  return program.configureHelp({ showGlobalOptions: true }).addHelpText("after", FOOTER).exitOverride();
}

function addCommand(parent: Command, spec: CommandSpec, dispatch: Dispatch): void {
  const { usage, description, options = [], subcommands = [], isDefault, isHidden, run } = spec;
  const command = parent.command(usage, { isDefault, hidden: isHidden }).description(description);
  for (const { name, description, choices, parse } of spec.arguments ?? []) {
    const argument = new Argument(name, description);
    if (parse) argument.argParser(parse);
    command.addArgument(choices ? argument.choices(choices) : argument);
  }
  for (const option of options) command.addOption(toOption(option));
  for (const subcommand of subcommands) addCommand(command, subcommand, dispatch);
  if (run) command.action((...args) => dispatch(run, args as never[]));

  const examples = spec.examples ?? subcommands.flatMap(({ examples = [] }) => examples.slice(0, 1));
  if (examples.length > 0) command.addHelpText("after", `\nExamples:\n${indent(renderExamples(examples))}`);
}

export function renderExamples(examples: Example[]): string {
  return examples.map(([purpose, line]) => `# ${purpose}\n${line}`).join("\n\n");
}

function toOption(spec: OptionSpec): Option {
  const { flags, description, choices, conflicts = [], isRequired = false, isHidden = false, parse } = spec;
  const option = new Option(flags, description).conflicts(conflicts).makeOptionMandatory(isRequired).hideHelp(isHidden);
  if (choices) option.choices(choices);
  if (parse) option.argParser(parse as (text: string, earlier: unknown) => unknown);
  return option.default(spec.default);
}
