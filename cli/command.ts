import type { TargetFlags } from "../client/service/target.ts";
import type { ExitCode } from "./errors.ts";
import type { Terminal } from "./terminal/terminal.ts";

/** A verb as data, from which come its parser, its help, its completion and its page in the reference. */
export interface CommandSpec {
  /** Its name and its arguments, as in `approve <resource>`. */
  usage: string;
  description: string;
  /** In place of those in `usage`, for arguments that need explaining. */
  arguments?: { name: string; description: string; choices?: readonly string[]; parse?(text: string): unknown }[];
  options?: OptionSpec[];
  examples?: Example[];
  subcommands?: CommandSpec[];
  /** It runs when its parent is given no subcommand. */
  isDefault?: boolean;
  isHidden?: boolean;
  /** After the context come the arguments, the options and commander's `Command`. No exit code means success. */
  run?(context: CommandContext, ...args: never[]): Promise<ExitCode> | Promise<void>;
}

export interface OptionSpec {
  flags: string;
  description: string;
  choices?: readonly string[];
  default?: string;
  /** The options that it cannot be used with, by their names in camel case. */
  conflicts?: string[];
  isRequired?: boolean;
  isHidden?: boolean;
  parse?(text: string, earlier: never): unknown;
}

export type Example = [purpose: string, line: string];

export interface Invocation {
  env: NodeJS.ProcessEnv;
  /** The CLI's own entry file, by which it starts the embedded service. */
  entry: string;
}

/** What every command is given. */
export interface CommandContext extends Invocation {
  /** The command line, as it was given. */
  args: string[];
  terminal: Terminal;
  flags: TargetFlags;
}
