import type { EnvVariables } from "../k0sctl/substitute.ts";
import { asText, entriesOf } from "../reshape.ts";
import { isNull, mapNode, type Node, nodeAt, type Origin, textAt, textNode } from "../tree.ts";
import { fromJson } from "./json.ts";
import type { Project } from "./project.ts";
import { requireKnownKeys, scalarsIn, Untranslatable, withSecrecy } from "./values.ts";

const DECLARATION_FIELDS = ["type", "default", "value", "secret", "description", "items", "name"];

/** A program's config: from the environment, else from the stack's file, else from the program itself. */
export class ProgramConfig {
  private readonly declared: Map<string, Node>;
  private readonly ofStack: Map<string, Node>;

  constructor(
    private readonly project: Project,
    private readonly env: EnvVariables,
  ) {
    const { settings, program, stack } = project;
    const section = (document: Node | undefined, name: string): [string, Node][] =>
      entriesOf(nodeAt(document, [name])).map(([key, node]) => [this.bare(key), node]);
    this.declared = new Map(
      [settings, program].flatMap((each) => [...section(each, "configuration"), ...section(each, "config")]),
    );
    this.ofStack = new Map(section(stack.settings, "config"));
  }

  get keys(): string[] {
    return [...new Set([...this.declared.keys(), ...this.ofStack.keys()])];
  }

  /** Where a key is set or declared, if it is. */
  originOf(key: string): Origin | undefined {
    return (this.ofStack.get(this.bare(key)) ?? this.declared.get(this.bare(key)))?.origin;
  }

  get(written: string, usedAt: Origin, evaluate: (node: Node) => Node): Node {
    const declaration = this.declarationOf(this.bare(written), usedAt);
    const key = textAt(declaration, ["name"]) ?? this.bare(written);
    const variable = `SLIPWAY_CONFIG_${key
      .replace(/([a-z\d])([A-Z])/g, "$1_$2")
      .replace(/\W/g, "_")
      .toUpperCase()}`;
    const [fromEnv, stored] = [this.env[variable], this.ofStack.get(key)];
    const encrypted = stored && [...scalarsIn(stored)].some(([path]) => path.at(-1) === "secure");
    if (encrypted && !fromEnv) {
      const remedy = `Set ${variable} to what "pulumi config get ${key}" prints.`;
      throw new Untranslatable(stored.origin, "is encrypted, and only Pulumi can read it", remedy);
    }

    const fallback = nodeAt(declaration, ["default"]);
    const value =
      (fromEnv ? textNode(fromEnv, usedAt) : undefined) ??
      [stored, nodeAt(declaration, ["value"])].find((node) => node && !isNull(node)) ??
      (fallback && evaluate(fallback));
    if (!value || isNull(value)) {
      const remedy = `Give it a default, set it in Pulumi.${this.project.stack.name ?? "STACK"}.yaml, or set ${variable}.`;
      throw new Untranslatable(declaration.origin, "has no value", remedy);
    }
    const typed = asDeclared(value, declaration, nodeAt(stored, ["secure"]) ? undefined : stored);
    return encrypted || textAt(declaration, ["secret"]) === "true" ? withSecrecy(typed, true) : typed;
  }

  private bare(key: string): string {
    const prefix = `${this.project.name}:`;
    return key.startsWith(prefix) ? key.slice(prefix.length) : key;
  }

  /** `key: text` is short for `key: { value: text }`. */
  private declarationOf(key: string, usedAt: Origin): Node {
    const node = this.declared.get(key) ?? mapNode([], usedAt);
    if (node.type !== "map") return mapNode([["value", node]], node.origin);
    requireKnownKeys(node, DECLARATION_FIELDS);
    return node;
  }
}

/** `pulumi config set` stores a number as text. Without a type, the key's other values show which is meant. */
function asDeclared(value: Node, declaration: Node, ofStack: Node | undefined): Node {
  const type = textAt(declaration, ["type"]);
  if (type !== undefined) return type.toLowerCase() === "string" ? asText(value) : fromJson(value);
  const example = nodeAt(declaration, ["default"]) ?? nodeAt(declaration, ["value"]) ?? ofStack;
  const isText = example === undefined || (example.type === "scalar" && typeof example.value === "string");
  return isText || value === example ? value : fromJson(value);
}
