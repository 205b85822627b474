import { LIMITS } from "../../api/limits.ts";
import { UNKNOWN_FIELD } from "../../values/check.ts";
import type { Path } from "../../values/path.ts";
import { nearest, suggestOneOf } from "../../values/suggest.ts";
import type { Diagnostics } from "../diagnostics.ts";
import { each, entriesOf } from "../reshape.ts";
import { SPLIT_THE_FILE } from "../source.ts";
import { type Node, type Origin, type ScalarNode, textNode } from "../tree.ts";

/** What Pulumi would find out as it runs. Each has a meaning in a few fields, whose translations take it. */
export type StandIn = "resource" | "clusterId" | "version" | "file";

/** The text of a stand-in is the resource's key, the version to ask for, or the file's path. */
type Value = ScalarNode & { secret?: boolean; standsFor?: StandIn };

/** Ends the evaluation of one field. */
export class Untranslatable extends Error {
  override readonly name = "Untranslatable";
  constructor(
    readonly origin: Origin,
    message: string,
    readonly remedy: string,
  ) {
    super(message);
  }
}

/** For a mapping that needs one of `fields`. If a key is a typo of one, that is the fault to tell. */
export function lacking(node: Node, fields: string[], message: string, remedy: string): Untranslatable {
  for (const [key, { origin }] of entriesOf(node)) {
    const meant = nearest(key, fields);
    if (meant && meant !== key) return new Untranslatable(origin, UNKNOWN_FIELD, `Did you mean "${meant}"?`);
  }
  return new Untranslatable(node.origin, message, remedy);
}

export function requireKnownKeys(node: Node, known: string[]): void {
  for (const [key, { origin }] of entriesOf(node)) {
    if (!known.includes(key)) throw new Untranslatable(origin, UNKNOWN_FIELD, suggestOneOf(key, known));
  }
}

/** Undefined if `work` met something that cannot be translated, which is then among the diagnostics. */
export function attempt<T>(diagnostics: Diagnostics, work: () => T): T | undefined {
  if (diagnostics.isFull) return undefined;
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    return diagnostics.refuse(error.origin, error.message, error.remedy);
  }
}

export function standIn(standsFor: StandIn, text: string, origin: Origin): Value {
  return { ...textNode(text, origin), standsFor };
}

export function standsFor(node: Node): StandIn | undefined {
  return (node as Value).standsFor;
}

/** The text of a stand-in of that sort, and undefined for any other value. */
export function standingFor(sort: StandIn, node: Node | undefined): string | undefined {
  return node?.type === "scalar" && standsFor(node) === sort ? node.text : undefined;
}

export function mapScalars(node: Node, change: (scalar: ScalarNode) => Node): Node {
  return node.type === "scalar" ? change(node) : each((child) => mapScalars(child, change))(node);
}

export function* scalarsIn(node: Node, path: Path = []): Generator<[Path, ScalarNode]> {
  if (node.type === "scalar") yield [path, node];
  else {
    const children = node.type === "map" ? node.entries : node.items.entries();
    for (const [key, child] of children) yield* scalarsIn(child, [...path, key]);
  }
}

export function withSecrecy(node: Node, secret: boolean): Node {
  return mapScalars(node, (scalar): Value => ({ ...scalar, secret }));
}

export function holdsSecret(node: Node): boolean {
  if (node.type === "scalar") return (node as Value).secret === true;
  return (node.type === "map" ? [...node.entries.values()] : node.items).some(holdsSecret);
}

/** What is made from a secret is one. */
export function madeFrom(sources: readonly Node[], result: Node): Node {
  return sources.some(holdsSecret) ? withSecrecy(result, true) : result;
}

export function scalarNode(value: ScalarNode["value"], origin: Origin): Node {
  return { type: "scalar", origin, value, text: String(value) };
}

/** Undefined if they are not UTF-8, and so would be changed on the way. */
export function textIn(bytes: Buffer): string | undefined {
  const text = bytes.toString();
  return bytes.equals(Buffer.from(text)) ? text : undefined;
}

/** What a value counts for besides its text. */
export const VALUE_BYTES = 12;
const DEEPEST = 4 * LIMITS.nestingDepth;

/** References and functions can blow a program up as aliases can a file, so they have the same limit. */
export class Budget {
  private bytes = 0;
  private depth = 0;
  private overrun: Untranslatable | undefined;

  spend(bytes: number, origin: Origin): void {
    this.bytes += bytes;
    if (this.bytes <= LIMITS.fileBytes) return;
    this.overrun ??= new Untranslatable(origin, "makes the program too large once it is evaluated", SPLIT_THE_FILE);
    throw this.overrun;
  }

  spendOn(value: Node, origin: Origin): void {
    this.spend(VALUE_BYTES + (value.type === "scalar" ? value.text.length : 0), origin);
    if (value.type === "scalar") return;
    this.descend(origin, () => {
      for (const [key, child] of value.type === "map" ? value.entries : value.items.entries()) {
        if (typeof key === "string") this.spend(key.length, origin);
        this.spendOn(child, origin);
      }
    });
  }

  descend<T>(origin: Origin, work: () => T): T {
    if (this.depth >= DEEPEST) {
      throw new Untranslatable(origin, `is more than ${DEEPEST} references and levels deep`, "Flatten it.");
    }
    this.depth++;
    try {
      return work();
    } finally {
      this.depth--;
    }
  }
}
