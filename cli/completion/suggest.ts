import type { Argument, Command, Option } from "commander";
import type { CommandContext } from "../command.ts";
import { locate, optionsOf, type Position, splitAssignment, splitWords } from "./position.ts";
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
