import { isNull, mapNode, type Node, nodeAt } from "../tree.ts";
import type { Declaration, Scope } from "./scope.ts";
import { scalarNode, scalarsIn, standingFor, Untranslatable } from "./values.ts";

/** The options that keep a resource from being deleted. Its children inherit them. */
export const GUARDS = ["protect", "retainOnDelete"];

export function policyOf(resource: Declaration, scope: Scope): Node {
  const { origin } = resource.node;
  const [given, retained] = GUARDS.map((name) => inheritedOptions(resource, [name], scope).next().value);
  const protect = isOn(retained) ? scalarNode(true, origin) : given;
  return mapNode(protect ? [["protect", protect]] : [], origin);
}

/** The resources that `dependsOn` and `parent` name. */
export function statedDependencies(resource: Declaration, scope: Scope): Declaration[] {
  return ["dependsOn", "parent"].flatMap((name) => resourcesIn(optionOf(resource, name, scope), scope));
}

/** Those options of a resource, then of its parent, and so on up. */
export function* inheritedOptions(resource: Declaration, names: string[], scope: Scope): Generator<Node, undefined> {
  const line = new Set([resource]);
  for (const member of line) {
    for (const name of names) {
      const option = optionOf(member, name, scope);
      if (option) yield option;
    }
    for (const parent of resourcesIn(optionOf(member, "parent", scope), scope)) line.add(parent);
  }
}

export function resourcesIn(option: Node | undefined, scope: Scope): Declaration[] {
  return [...(option ? scalarsIn(option) : [])].map(([, scalar]) => {
    const resource = scope.resources.get(standingFor("resource", scalar) ?? "");
    if (resource) return resource;
    throw new Untranslatable(scalar.origin, "is not a resource", `Write it like \${name}.`);
  });
}

export function optionOf({ node }: Declaration, name: string, scope: Scope): Node | undefined {
  const option = nodeAt(node, ["options", name]);
  return option && !isNull(option) ? scope.expressions.evaluate(option) : undefined;
}

export function isOn(option: Node | undefined): boolean {
  if (!option) return false;
  if (option.type === "scalar") return option.value !== null && option.text.toLowerCase() !== "false";
  return option.type === "map" || option.items.length > 0;
}
