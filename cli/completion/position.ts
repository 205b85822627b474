import type { Argument, Command, Option } from "commander";

/** Where the next word of a command line falls. */
export interface Position {
  command: Command;
  /** The option whose value it is. */
  option: Option | undefined;
  /** The argument that it would be. */
  argument: Argument | undefined;
  mayBeSubcommand: boolean;
  /** The options so far, each with its last value. */
  given: Map<Option, string | undefined>;
}

export function locate(program: Command, words: string[]): Position {
  let command = program;
  let operands = 0;
  let option: Option | undefined;
  const given: Position["given"] = new Map();

  for (const word of words.flatMap(splitAssignment)) {
    if (isFlag(word)) {
      const named = optionsOf(command).find(({ short, long }) => word === short || word === long);
      if (named) given.set(named, undefined);
      option = named?.required ? named : undefined;
    } else if (option) {
      given.set(option, word);
      if (!option.variadic) option = undefined;
    } else {
      const subcommand = operands === 0 && command.commands.find((each) => each.name() === word);
      if (subcommand) command = subcommand;
      else operands++;
    }
  }

  const { registeredArguments: all } = defaultOf(command) ?? command;
  const argument = all[operands] ?? all.find(({ variadic }) => variadic);
  return { command, option, argument, mayBeSubcommand: operands === 0, given };
}

function isFlag(word: string): boolean {
  return /^-./.test(word);
}

/** `--output=json` is `--output json`. */
export function splitAssignment(word: string): string[] {
  return /^(--[^=]+)=(.*)$/.exec(word)?.slice(1) ?? [word];
}

/** Those that its help lists. */
export function optionsOf(command: Command): Option[] {
  const help = command.createHelp();
  const chosen = defaultOf(command) ?? command;
  return [...help.visibleOptions(chosen), ...help.visibleGlobalOptions(chosen)];
}

/** The subcommand that runs when none is named. Commander has no public way to ask. */
function defaultOf(command: Command): Command | undefined {
  return command.commands.find((each) => each.name() === Reflect.get(command, "_defaultCommandName"));
}

/** Splits a command line as shells do. The last word is the one being typed: it may be empty, or lack its end quote. */
export function splitWords(line: string): string[] {
  const words: string[] = [];
  let word = "";
  for (const [, gap, ...forms] of line.matchAll(/(\s+)|'([^']*)'?|"([^"]*)"?|\\(\s)|(.)/g)) {
    if (gap === undefined) {
      word += forms.join("");
    } else {
      words.push(word);
      word = "";
    }
  }
  return [...words, word];
}
