import { type Command, CommanderError } from "commander";
import { toFailure } from "../client/errors.ts";
import { diskFaultOf } from "../schemas/values/disk.ts";
import type { Invocation } from "./command.ts";
import { EXIT, type ExitCode, exitCodeFor, invalidArguments } from "./errors.ts";
import { buildProgram, type Dispatch } from "./program.ts";
import { renderFailure } from "./render/failure.ts";
import { Terminal } from "./terminal/terminal.ts";

/** Runs one command line, and turns whatever goes wrong into a message and an exit code. */
export async function run(args: string[], invocation: Invocation): Promise<ExitCode> {
  const terminal = new Terminal(invocation.env);
  const exitCode = await runCommand(args, invocation, terminal);
  const fault = await terminal.flush();
  if (fault === undefined) return exitCode;
  const { reason, remedy } = diskFaultOf(fault) ?? { reason: fault.message, remedy: "Send it somewhere else." };
  const message = `The command has run, but its output was cut off: ${reason}.`;
  terminal.warn(renderFailure({ code: "OutputLost", message, remedy }));
  await terminal.flush();
  return EXIT.failed;
}

async function runCommand(args: string[], invocation: Invocation, terminal: Terminal): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.ok;
  const dispatch: Dispatch = async (run, parsed) => {
    exitCode = (await run({ ...invocation, args, terminal, flags: terminal.flags }, ...parsed)) ?? EXIT.ok;
  };

  try {
    const program = (await buildProgram(dispatch, args)).hook("preAction", async (root, command) => {
      terminal.flags = root.opts();
      await terminal.useFormat(command.opts().output ?? "text");
      refuseEmptyOptions(command);
    });
    await program.parseAsync(args.length > 0 ? args : ["--help"], { from: "user" });
    return exitCode;
  } catch (error) {
    // Commander has printed its help or its complaint by now.
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.failed;
    const failure = toFailure(error);
    terminal.warn(renderFailure(failure));
    terminal.data({ error: failure });
    if (invocation.env.SLIPWAY_DEBUG) console.error(error);
    return exitCodeFor(error);
  }
}

/** An unset shell variable must not stand for a default, such as the default AWS profile or the newest backup. */
function refuseEmptyOptions(command: Command): void {
  const values = command.optsWithGlobals();
  const options = [...command.options, ...command.createHelp().visibleGlobalOptions(command)];
  const empty = options.find((option) => [values[option.attributeName()]].flat().includes(""));
  if (empty) throw invalidArguments(`${empty.long} is empty.`, "Give it a value, or leave it out.");
}
