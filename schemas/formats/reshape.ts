import type { Kind } from "../kinds/registry.ts";
import { API_VERSION } from "../kinds/resource.ts";
import { isNull, mapNode, type Node, nodeAt, type Origin, type Spelling, textNode, withNodeAt } from "./tree.ts";

// Each of these leaves a value of the wrong shape as it is, for the schema to refuse.

export type NodeChange = (node: Node) => Node | undefined;
export type Reshape = (node: Node) => Node;

/** Changes those of a mapping's fields that are there, and removes one whose change gives undefined. */
export function changing(changes: Record<string, NodeChange>): Reshape {
  return (node) =>
    Object.entries(changes).reduce((changed, [key, change]) => {
      const child = nodeAt(changed, [key]);
      return child ? withNodeAt(changed, [key], change(child)) : changed;
    }, node);
}

export function each(change: Reshape): Reshape {
  return (node) => {
    if (node.type === "scalar") return node;
    if (node.type === "list") return { ...node, items: node.items.map(change) };
    return { ...node, entries: new Map([...node.entries].map(([key, child]) => [key, change(child)])) };
  };
}

export function inTurn(...steps: Reshape[]): Reshape {
  return (node) => steps.reduce((reshaped, step) => step(reshaped), node);
}

/** Moves fields, each from one dotted path to another. One whose new place is taken stays, so that neither is lost. */
export function moving(places: Record<string, string>): Reshape {
  return inTurn(...Object.entries(places).map(([from, to]) => move(from.split("."), to.split("."))));
}

function move(from: string[], to: string[]): Reshape {
  const [key = "", ...below] = from;
  if (below.length > 0 && key === to[0]) return changing({ [key]: move(below, to.slice(1)) });
  const spelling: Spelling = (fields) =>
    to.length === 1 ? fields.map((field) => (field === to[0] ? key : field)) : [...fields, key];
  return inTurn(spelt(spelling), (node) => {
    const field = nodeAt(node, from);
    if (!field || nodeAt(node, to)) return node;
    const rest = withNodeAt(node, from, undefined);
    return isNull(field) ? rest : withNodeAt(rest, to, field);
  });
}

const camel = (key: string): string => key.replace(/_([a-z])/g, (_match, letter: string) => letter.toUpperCase());
const snake = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export const inCamelCase = renaming(camel, snake);
export const inSnakeCase = renaming(snake, camel);

/** Gives every field the name that `rename` has for it, unless that is taken. */
function renaming(rename: (key: string) => string, restore: (key: string) => string): Reshape {
  return inTurn(
    spelt((fields) => fields.map(restore)),
    (node) => {
      if (node.type !== "map") return node;
      const nameOf = (key: string): string => (node.entries.has(rename(key)) ? key : rename(key));
      return { ...node, entries: new Map([...node.entries].map(([key, child]) => [nameOf(key), child])) };
    },
  );
}

export function without(...keys: string[]): Reshape {
  return inTurn(
    spelt((fields) => [...fields, ...keys]),
    changing(Object.fromEntries(keys.map((key) => [key, () => undefined]))),
  );
}

/** Notes how to undo a step, so that a key which is wrong or missing is told in the terms of the file. */
function spelt(undo: Spelling): Reshape {
  return (node) =>
    node.type === "map" ? { ...node, spelling: (fields) => node.spelling?.(undo(fields)) ?? undo(fields) } : node;
}

export function entriesOf(node: Node | undefined): [string, Node][] {
  return node?.type === "map" ? [...node.entries] : [];
}

export function listNode(items: readonly Node[], origin: Origin): Node {
  return { type: "list", origin, items };
}

export function asText(node: Node): Node {
  return node.type === "scalar" && node.value !== null ? { ...node, value: node.text } : node;
}

export function resourceNode(kind: Kind, name: Node, spec: Node, origin: Origin): Node {
  const fields = {
    apiVersion: textNode(API_VERSION, origin),
    kind: textNode(kind, origin),
    metadata: mapNode([["name", name]], origin),
    spec,
  };
  return mapNode(Object.entries(fields), origin);
}
