import { CST, Lexer } from "yaml";
import { LIMITS } from "../../api/limits.ts";
import type { Diagnostics } from "../diagnostics.ts";
import { type Source, SPLIT_THE_FILE } from "../source.ts";
import type { Origin } from "../tree.ts";

export type EnvVariables = Readonly<Record<string, string | undefined>>;

const NAME = String.raw`(?!_(?![\p{L}\p{Nd}_]))[\p{L}\p{Nd}_]+`;
const BARE = new RegExp(String.raw`^\$(${NAME})$`, "u");
const MENTION = new RegExp(String.raw`\$\$|\$\{?(${NAME})`, "gu");
const REFERENCE = new RegExp(String.raw`\$\$|\$(${NAME})|\$\{(${NAME})(:?[-=+])?([^}]*)(\})?`, "gu");

const ESCAPE_IT = 'write "$$" for a dollar sign';

/** Fills in variables as k0sctl does (with a8m/envsubst): in the raw text, before it is parsed. */
export function substitute({ file, text }: Source, env: EnvVariables, diagnostics: Diagnostics): Source | undefined {
  const excess = excessIn(text, env);
  if (excess) return diagnostics.refuse({ file, line: 1, path: [] }, excess, SPLIT_THE_FILE);
  const comments = /^[ \t]*#.*\$/m.test(text) ? commentLinesIn(text) : new Set();
  const expanded = text.split("\n").map((line, index) => {
    const isComment = line.trimStart().startsWith("#") && comments.has(index);
    return substituteLine(line, isComment, { file, line: index + 1, path: [] }, env, diagnostics);
  });
  return {
    file,
    text: expanded.join("\n"),
    lines: expanded.flatMap((line, index) => line.split("\n").map(() => index + 1)),
  };
}

/** A line that starts with "#" may also be part of a text, such as a file's content. They are counted from 0. */
function commentLinesIn(text: string): Set<number> {
  const comments = new Set<number>();
  let [line, lexemes, previous] = [0, 0, ""];
  for (const lexeme of new Lexer().lex(text)) {
    // The parser will refuse the file.
    if (++lexemes > LIMITS.yamlTokens) break;
    if (lexeme.startsWith("#") && previous !== CST.SCALAR) comments.add(line);
    line += lexeme.split("\n").length - 1;
    previous = lexeme;
  }
  return comments;
}

/** Why the variables may not be filled in, found without doing so. */
function excessIn(text: string, env: EnvVariables): string | undefined {
  let [uses, length] = [0, text.length];
  for (const [, name = ""] of text.matchAll(MENTION)) {
    length += lookUp(env, name)?.length ?? 0;
    if (++uses > LIMITS.variableUses) return `the file uses variables more than ${LIMITS.variableUses} times`;
    if (length > LIMITS.fileBytes) return "the file is too large once variables are filled in";
  }
  return undefined;
}

function lookUp(env: EnvVariables, name: string): string | undefined {
  return Object.hasOwn(env, name) ? env[name] : undefined;
}

function substituteLine(
  line: string,
  isComment: boolean,
  origin: Origin,
  env: EnvVariables,
  diagnostics: Diagnostics,
): string {
  const read = (name: string, label = `the variable ${name}`): string => {
    const value = lookUp(env, name);
    if (value === undefined && !isComment) {
      diagnostics.warn(origin, `${label} is not set, so it reads as empty`, `Set it, or ${ESCAPE_IT}.`);
    }
    return value ?? "";
  };

  const expand = ([reference, bare, name, operator, word = "", closed]: RegExpExecArray, before: string): string => {
    // Inside a word, the "name" may well be the rest of a password.
    if (bare !== undefined) return /[^\s"'=:/,[{]/.test(before) ? read(bare, "a variable inside a word") : read(bare);
    if (name === undefined) return "$";
    if (closed === undefined) {
      diagnostics.refuse(origin, 'a variable has no closing "}"', `Close it, or ${ESCAPE_IT}.`);
      return reference;
    }
    if (operator === undefined) return read(name);
    const value = lookUp(env, name);
    const other = (): string => {
      const variable = BARE.exec(word)?.[1];
      return variable === undefined ? word : read(variable);
    };
    if (operator.endsWith("+")) return value === undefined ? "" : other();
    return operator.startsWith(":") ? value || other() : (value ?? other());
  };

  let result = "";
  let copied = 0;
  for (const match of line.matchAll(REFERENCE)) {
    result += line.slice(copied, match.index) + expand(match, line.charAt(match.index - 1));
    copied = match.index + match[0].length;
  }
  return result + line.slice(copied);
}
