import { Composer, CST, type ErrorCode, isSeq, Lexer, LineCounter, Parser, type Tags, type YAMLError } from "yaml";
import { LIMITS } from "../api/limits.ts";
import { Diagnostics, FatalSyntaxError } from "./diagnostics.ts";
import { type Source, SPLIT_THE_FILE } from "./source.ts";
import { isNull, type Node } from "./tree.ts";
import { TOO_DEEP, TOO_LONG, TreeBuilder } from "./tree-builder.ts";

/** The Go library that reads YAML 1.1 leaves dates and base 60 (`04:00`) as text. */
const withoutTimes = (tags: Tags): Tags =>
  tags.filter((tag) => typeof tag === "string" || (tag.format !== "TIME" && !tag.tag.endsWith(":timestamp")));

const DIALECTS = {
  "1.2": { version: "1.2" },
  "go-1.1": { version: "1.1", customTags: withoutTimes },
  /** What a template has written. Its author is not at hand, so of two equal keys the last counts, as it does for Helm. */
  helm: { version: "1.1", customTags: withoutTimes },
} as const;

const CHECK_INDENT = 'Line it up with its neighbours, put a space after each ":", and quote text that holds ": ".';
const CHECK_SYNTAX = "Check the indentation, quotes, commas and brackets here and just above.";

// The parser's own messages quote the source, which may be a secret.
const SYNTAX_ERRORS: Partial<Record<ErrorCode, [message: string, remedy: string]>> = {
  TAB_AS_INDENT: ["the line is indented with a tab", "Indent with spaces."],
  BAD_INDENT: ["the indentation is wrong, or a bracket is left open", CHECK_SYNTAX],
  BLOCK_AS_IMPLICIT_KEY: ["a mapping cannot start here", CHECK_INDENT],
  MULTILINE_IMPLICIT_KEY: ["a key runs over several lines", CHECK_INDENT],
  MISSING_CHAR: ["a quote, colon, comma, dash or space is missing", CHECK_SYNTAX],
  BAD_DQ_ESCAPE: ["a backslash in double quotes starts no known escape", "Use single quotes, or double the backslash."],
  BAD_SCALAR_START: ["a value starts with a character that YAML reserves", "Put the value in quotes."],
  TAG_RESOLVE_FAILED: ['a value has a tag ("!") that cannot be read', "Remove the tag, or put the value in quotes."],
};

const TOO_MANY_DOCUMENTS = [`the file has more than ${LIMITS.yamlDocuments} documents`, SPLIT_THE_FILE] as const;
const MOST_FAULTS = 1000;
const QUOTED = /^["']/;

function explain(code: ErrorCode): [message: string, remedy: string] {
  return SYNTAX_ERRORS[code] ?? ["this is not valid YAML or JSON", CHECK_SYNTAX];
}

/** The documents that are neither empty nor broken. JSON is YAML 1.2. */
export function parseYaml(source: Source, dialect: keyof typeof DIALECTS, diagnostics: Diagnostics): Node[] {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => {
    const { line } = lineCounter.linePos(offset);
    return source.lines?.[line - 1] ?? line;
  };
  const refuse = (offset: number, message: string, remedy: string): void =>
    diagnostics.refuse({ file: source.file, line: lineAt(offset), path: [] }, message, remedy);

  // The builder finds duplicate keys in linear time, and knows both lines.
  const composer = new Composer({ ...DIALECTS[dialect], uniqueKeys: false });
  const builder = new TreeBuilder(source.file, lineAt, diagnostics, dialect === "helm");
  const documents: Node[] = [];
  let count = 0;
  // The composer makes an Error for every fault in a document, and their stack traces are most of a flood's cost.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    for (const { contents, range, errors, warnings } of composer.compose(
      tokensWithinLimits(source.text, lineCounter),
    )) {
      const faults = [...errors, ...warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
      for (const { code, pos } of dropFollowOnErrors(faults, lineAt)) {
        refuse(pos[0], ...explain(code));
      }
      count += isSeq(contents) ? Math.max(contents.items.length, 1) : 1;
      if (count > LIMITS.yamlDocuments) throw new FatalSyntaxError(range[0], ...TOO_MANY_DOCUMENTS);
      if (faults.length === 0) documents.push(...builder.build(contents));
    }
  } catch (error) {
    if (!(error instanceof FatalSyntaxError)) throw error;
    refuse(error.offset, error.message, error.remedy);
    // No documents are returned, since their problems would bury this one.
    return [];
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
  return documents.filter((document) => !isNull(document));
}

const parsed = new WeakMap<Source, { documents: Node[]; faults: Diagnostics }>();

/** As YAML 1.2, for a file that is looked at more than once. */
export function parseOnce(source: Source, diagnostics?: Diagnostics): Node[] {
  const faults = parsed.get(source)?.faults ?? new Diagnostics();
  const documents = parsed.get(source)?.documents ?? parseYaml(source, "1.2", faults);
  parsed.set(source, { documents, faults });
  diagnostics?.include(faults);
  return documents;
}

/** One syntax error causes many more, so this keeps the first of each kind, and only one on a line. */
function dropFollowOnErrors(faults: YAMLError[], lineAt: (offset: number) => number): YAMLError[] {
  const tab = faults.find(({ code }) => code === "TAB_AS_INDENT");
  if (tab) return [tab];
  const kept: YAMLError[] = [];
  for (const fault of faults) {
    const echoes = ({ code, pos }: YAMLError): boolean =>
      code === fault.code || lineAt(pos[0]) === lineAt(fault.pos[0]);
    if (!kept.some(echoes)) kept.push(fault);
  }
  return kept;
}

/** Stops as soon as a limit is passed, before the input has cost much time or memory. */
function* tokensWithinLimits(text: string, lineCounter: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  const stop = (message: string, remedy = SPLIT_THE_FILE): Error =>
    new FatalSyntaxError(parser.offset, message, remedy);
  let [lexemes, brackets, commas, faults] = [0, 0, 0, 0];
  let previous = "";
  const countFault = (code: ErrorCode): void => {
    if (++faults > MOST_FAULTS) throw stop(...explain(code));
  };
  for (const lexeme of new Lexer().lex(text)) {
    if (++lexemes > LIMITS.yamlTokens) throw stop(`the file has more than ${LIMITS.yamlTokens} YAML tokens`);
    if (lexeme.length > LIMITS.resourceBytes) throw stop("a value is larger than 1 MiB", "Shorten it.");
    if ((lexeme === "{" || lexeme === "[") && ++brackets > LIMITS.yamlCollections) {
      throw stop(`the file has more than ${LIMITS.yamlCollections} lists and mappings`);
    }
    if (lexeme === "," && ++commas > LIMITS.yamlValues)
      throw stop(`the file has more than ${LIMITS.yamlValues} values`);
    // Each quoted value that touches another is a fault, and costs the composer more than any valid token.
    if (QUOTED.test(previous) && QUOTED.test(lexeme)) countFault("UNEXPECTED_TOKEN");
    previous = lexeme;
    // Each bad escape is a fault of its own, so the limit on tokens does not bound them.
    if (lexeme.startsWith('"') && lexeme.includes("\\")) {
      const scalar = { type: "double-quoted-scalar", offset: 0, indent: 0, source: lexeme } as const;
      CST.resolveAsScalar(scalar, true, (_offset, code) => countFault(code));
    }
    for (const token of parser.next(lexeme)) {
      if (token.type === "error") countFault("UNEXPECTED_TOKEN");
      yield token;
    }
    const open = parser.stack.at(-1);
    // Loose bounds: the parser starts an item before it knows that there is one, and its stack holds more than
    // collections. The exact ones are the builder's.
    if (open && "items" in open && open.items.length > LIMITS.yamlItems + 1) throw stop(...TOO_LONG);
    if (parser.stack.length > 2 * LIMITS.nestingDepth) throw stop(...TOO_DEEP);
  }
  yield* parser.end();
}
