import { createHash } from "node:crypto";
import { suggestOneOf } from "../../values/suggest.ts";
import { entriesOf, listNode } from "../reshape.ts";
import { isNull, mapNode, type Node, nodeAt, type Origin, textAt, textNode } from "../tree.ts";
import { toJson } from "./json.ts";
import { refuseSecret } from "./secrets.ts";
import { isToken, shortToken } from "./tokens.ts";
import {
  type Budget,
  madeFrom,
  requireKnownKeys,
  scalarNode,
  standIn,
  Untranslatable,
  VALUE_BYTES,
  withSecrecy,
} from "./values.ts";

/** What a function needs of whoever calls it. */
export interface BuiltinContext {
  readonly budget: Budget;
  readonly files: { pathOf(written: string): string; read(path: string): Uint8Array | undefined };
  evaluate(node: Node): Node;
  /** Reads the files that a value stands for, and refuses any other stand-in. */
  settle(node: Node): Node;
  textOf(node: Node): string;
  bytesOf(path: string, origin: Origin): Buffer;
}

type Builtin = (argument: Node, runtime: BuiltinContext) => Node;

const givingText =
  (compute: (argument: Node, runtime: BuiltinContext) => string): Builtin =>
  (argument, runtime) =>
    madeFrom([argument], textNode(compute(argument, runtime), argument.origin));
const ofText = (compute: (text: string) => string): Builtin =>
  givingText((argument, runtime) => compute(runtime.textOf(argument)));
const ofFile = (compute: (bytes: Buffer) => string): Builtin =>
  givingText((path, runtime) => compute(runtime.bytesOf(pathIn(path, runtime), path.origin)));

const BUILTINS: Record<string, Builtin> = {
  "fn::join": givingText(join),
  "fn::split": split,
  "fn::select": select,
  "fn::singleOrNone": singleOrNone,
  "fn::length": length,
  "fn::toJSON": givingText((argument, runtime) => toJson(runtime.settle(argument))),
  "fn::toBase64": ofText((text) => Buffer.from(text).toString("base64")),
  "fn::fromBase64": givingText(fromBase64),
  "fn::sha1": ofText((text) => createHash("sha1").update(text).digest("hex")),
  "fn::secret": (argument) => withSecrecy(argument, true),
  "fn::unsecret": (argument) => withSecrecy(argument, false),
  // Not read yet: it may be an SSH key, which only `plan` and `apply` open.
  "fn::readFile": (path, runtime) => standIn("file", pathIn(path, runtime), path.origin),
  "fn::filebase64": ofFile((bytes) => bytes.toString("base64")),
  "fn::filebase64sha256": ofFile((bytes) => createHash("sha256").update(bytes).digest("base64")),
};

const NEEDS_PULUMI = /^fn::(stackReference|pulumiResource(Name|Type)|\w+(Asset|Archive))$/i;

/** `argument` is as it was written. */
export function callBuiltin(name: string, argument: Node, runtime: BuiltinContext): Node {
  const { origin } = argument;
  if (name.toLowerCase() === "fn::invoke") return invoke(argument, runtime);
  if (/^fn::[^:]+:/i.test(name)) return findLookup(name.slice("fn::".length), origin)(runtime.evaluate(argument));
  if (NEEDS_PULUMI.test(name)) throw new Untranslatable(origin, "cannot be evaluated", "Write the value itself.");
  const [, builtin] = Object.entries(BUILTINS).find(([known]) => known.toLowerCase() === name.toLowerCase()) ?? [];
  if (builtin) return builtin(runtime.evaluate(argument), runtime);
  throw new Untranslatable(origin, "is not a function", suggestOneOf(name, ["fn::invoke", ...Object.keys(BUILTINS)]));
}

function invoke(call: Node, runtime: BuiltinContext): Node {
  requireKnownKeys(call, ["function", "arguments", "options", "return"]);
  const name = textAt(call, ["function"]);
  if (name === undefined) throw new Untranslatable(call.origin, "names no function", 'Add "function:" below it.');
  const lookup = findLookup(name, call.origin);
  const result = lookup(runtime.evaluate(nodeAt(call, ["arguments"]) ?? scalarNode(null, call.origin)));
  const field = textAt(call, ["return"]);
  const returned = field === undefined ? result : nodeAt(result, [field]);
  if (returned) return returned;
  throw new Untranslatable(call.origin, `returns ${field}, which is not known from the program`, "Write the value.");
}

function pathIn(argument: Node, runtime: BuiltinContext): string {
  refuseSecret(argument, "a path");
  return runtime.files.pathOf(runtime.textOf(argument));
}

function itemsOf(node: Node): readonly Node[] {
  if (node.type === "list") return node.items;
  throw new Untranslatable(node.origin, "must be a list", "Write a list, or a reference to one.");
}

function pairOf(argument: Node, form: string): [Node, Node] {
  const [first, second, third] = argument.type === "list" ? argument.items : [];
  if (first && second && !third) return [first, second];
  throw new Untranslatable(argument.origin, "must be a list of two", `Write it as ${form}.`);
}

function join(argument: Node, runtime: BuiltinContext): string {
  const [between, list] = pairOf(argument, "[DELIMITER, LIST]");
  const [delimiter, items] = [isNull(between) ? "" : runtime.textOf(between), itemsOf(list)];
  runtime.budget.spend(delimiter.length * items.length, argument.origin);
  return items.map((item) => runtime.textOf(item)).join(delimiter);
}

function split(argument: Node, runtime: BuiltinContext): Node {
  const { origin } = argument;
  const [delimiter, source] = pairOf(argument, "[DELIMITER, TEXT]");
  const parts = runtime.textOf(source).split(runtime.textOf(delimiter));
  runtime.budget.spend(VALUE_BYTES * parts.length, origin);
  const items = parts.map((part) => textNode(part, origin));
  return madeFrom([argument], listNode(items, origin));
}

function select(argument: Node): Node {
  const [index, list] = pairOf(argument, "[INDEX, LIST]");
  const items = itemsOf(list);
  const item = index.type === "scalar" && typeof index.value === "number" ? items[index.value] : undefined;
  if (item) return item;
  throw new Untranslatable(index.origin, `is no index of a list of ${items.length}`, "Count from 0.");
}

function singleOrNone(list: Node): Node {
  const [first, second] = itemsOf(list);
  if (second) throw new Untranslatable(list.origin, "has more than one item", "Use fn::select.");
  return first ?? scalarNode(null, list.origin);
}

function length(argument: Node, runtime: BuiltinContext): Node {
  if (argument.type === "list") return scalarNode(argument.items.length, argument.origin);
  if (argument.type === "map") return scalarNode(argument.entries.size, argument.origin);
  const text = runtime.textOf(argument);
  // Each segment holds a copy of the whole text.
  runtime.budget.spend(text.length ** 2 / 1024, argument.origin);
  let characters = 0;
  for (const _character of new Intl.Segmenter().segment(text)) characters++;
  return scalarNode(characters, argument.origin);
}

function fromBase64(argument: Node, runtime: BuiltinContext): string {
  const encoded = runtime.textOf(argument).replace(/[\r\n]/g, "");
  const text = Buffer.from(encoded, "base64").toString();
  if (Buffer.from(text).toString("base64") === encoded) return text;
  throw new Untranslatable(argument.origin, "is not UTF-8 text in base64", "Encode it again.");
}

/** A provider's function, which takes its evaluated arguments. */
function findLookup(token: string, origin: Origin): (given: Node) => Node {
  if (isToken(token, "digitalocean:getKubernetesVersions")) return kubernetesVersions;
  const remedy = isToken(token, "digitalocean:getKubernetesCluster")
    ? 'Write the value itself. "slipway import doks NAME" prints a cluster as a spec.'
    : "Write the value itself, or take it from config.";
  throw new Untranslatable(origin, `calls ${shortToken(token)}, which cannot be done offline`, remedy);
}

/** The service resolves a minor or `latest` by itself, so the lookup comes down to one of those. */
function kubernetesVersions(given: Node): Node {
  const { origin } = given;
  const isPrefix = ([key, value]: [string, Node]): boolean => key === "versionPrefix" && value.type === "scalar";
  if (!isNull(given) && !(given.type === "map" && entriesOf(given).every(isPrefix))) {
    throw new Untranslatable(origin, "may only have a versionPrefix", 'Write it like versionPrefix: "1.33."');
  }
  const prefix = textAt(given, ["versionPrefix"]) ?? "";
  // "1.3" matches every minor from 1.30 to 1.39.
  const version = /^(1\.?)?$/.test(prefix) ? "latest" : /^\d+\.\d\d+(?=\.?$)|^\d+\.\d+\.\d+-do\.\d+$/.exec(prefix)?.[0];
  if (version === undefined) {
    throw new Untranslatable(origin, "has a versionPrefix that is not one minor", 'Use a prefix such as "1.33."');
  }
  const result = { latestVersion: standIn("version", version, origin), versionPrefix: textNode(prefix, origin) };
  return mapNode(Object.entries(result), origin);
}
