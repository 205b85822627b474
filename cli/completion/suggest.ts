import type { Argument, Command, Option } from "commander";
import type { CommandContext } from "../command.ts";
import { COMPLETE_FILES } from "./scripts.ts";

export interface Suggestion {
  value: string;
  description?: string | undefined;
}

const FILE_PLACEHOLDER = /\b(file|path|folder)s?$/;

/** What the last word of `line` could become. */
export async function suggest(
  context: CommandContext,
  program: Command,
  line: string,
): Promise<Suggestion[] | typeof COMPLETE_FILES> {
  const words = splitWords(line.trimStart()).slice(1);
  const last = words.pop() ?? "";
  const [flag, value] = splitAssignment(last);
  const position = locate(program, value === undefined ? words : [...words, `${flag}`]);
  const typed = value ?? last;

  const found = typed.startsWith("-") ? flagsAt(position) : await wordsAt(context, position, typed);
  if (found === COMPLETE_FILES) return found;
  const lead = value === undefined ? "" : `${flag}=`;
  return found.filter((each) => each.value.startsWith(typed)).map((each) => ({ ...each, value: lead + each.value }));
}

function flagsAt({ command, given }: Position): Suggestion[] {
  const excludes = (one: Option, other: Option): boolean =>
    (Reflect.get(one, "conflictsWith") as string[]).includes(other.attributeName());
  const isRuledOut = (option: Option): boolean =>
    [...given.keys()].some(
      (earlier) => (earlier === option && !option.variadic) || excludes(earlier, option) || excludes(option, earlier),
    );
  return optionsOf(command)
    .filter((option) => !isRuledOut(option))
    .flatMap(({ short, long, description }) => [long, short].flatMap((value) => (value ? { value, description } : [])));
}

async function wordsAt(
  context: CommandContext,
  position: Position,
  typed: string,
): Promise<Suggestion[] | typeof COMPLETE_FILES> {
  const { command, option, argument, mayBeSubcommand, given } = position;
  const subcommands = (mayBeSubcommand && !option ? command.createHelp().visibleCommands(command) : [])
    .filter((each) => each.name() !== "help")
    .map((each) => ({ value: each.name(), description: each.description() }));
  const slot = option ?? argument;
  if (!slot) return subcommands.length > 0 || typed !== "" ? subcommands : flagsAt(position);
  if (slot.argChoices) return slot.argChoices.map((value) => ({ value }));
  if (FILE_PLACEHOLDER.test(placeholderOf(slot))) return COMPLETE_FILES;

  // Names come from the service that the line itself chooses.
  const flags = Object.fromEntries([...given].map(([each, value]) => [each.attributeName(), value]));
  const { namesFor } = await import("./names.ts");
  return [...subcommands, ...(await namesFor({ ...context, flags }, placeholderOf(slot), typed))];
}

/** `paths`, for `--file <paths...>` */
function placeholderOf(slot: Option | Argument): string {
  return "flags" in slot ? (/<([^.>]*)/.exec(slot.flags)?.[1] ?? "") : slot.name();
}

/** Where the next word of a command line falls. */
interface Position {
  command: Command;
  /** The option whose value it is. */
  option: Option | undefined;
  /** The argument that it would be. */
  argument: Argument | undefined;
  mayBeSubcommand: boolean;
  /** The options so far, each with its last value. */
  given: Map<Option, string | undefined>;
}

function locate(program: Command, words: string[]): Position {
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
function splitAssignment(word: string): string[] {
  return /^(--[^=]+)=(.*)$/.exec(word)?.slice(1) ?? [word];
}

/** Those that its help lists. */
function optionsOf(command: Command): Option[] {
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
