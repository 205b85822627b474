import { suggestOneOf } from "../../values/suggest.ts";
import type { Diagnostics } from "../diagnostics.ts";
import { entriesOf } from "../reshape.ts";
import { isNull, mapNode, type Node, nodeAt } from "../tree.ts";
import type { Declaration, Scope } from "./scope.ts";
import { packageOf, providedBy } from "./tokens.ts";
import { isPool } from "./types/digitalocean.ts";
import { findResourceType } from "./types/index.ts";
import { scalarNode, scalarsIn, standingFor, Untranslatable } from "./values.ts";

/** The options that keep a resource from being deleted. Its children inherit them. */
const GUARDS = ["protect", "retainOnDelete"];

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

function optionOf({ node }: Declaration, name: string, scope: Scope): Node | undefined {
  const option = nodeAt(node, ["options", name]);
  return option && !isNull(option) ? scope.expressions.evaluate(option) : undefined;
}

function isOn(option: Node | undefined): boolean {
  if (!option) return false;
  if (option.type === "scalar") return option.value !== null && option.text.toLowerCase() !== "false";
  return option.type === "map" || option.items.length > 0;
}

export const UNHONOURED = "cannot be honoured";

type Words = [message: string, remedy: string];

/** Says why Slipway would not do what the option asks, if it would not. */
type Objection = (option: Node, resource: Declaration, scope: Scope) => Words | undefined;

const none: Objection = () => undefined;
const because = (reason: string, remedy = "Remove it."): Words => [`${UNHONOURED}: ${reason}`, remedy];
const textsIn = (option: Node): string[] => [...scalarsIn(option)].map(([, { text }]) => text);
const onlyWhenNeeded: Objection = () => because("Slipway replaces a resource only when a change needs that");

/** Every option that Pulumi has. */
const OBJECTIONS = new Map<string, Objection>(
  Object.entries({
    protect: none,
    retainOnDelete: none,
    dependsOn: none,
    parent: none,
    providers: none,
    import: none,
    version: none,
    pluginDownloadURL: none,
    provider: (option, { token }, scope) =>
      resourcesIn(option, scope).every((provider) => providedBy(provider.token) === packageOf(token))
        ? undefined
        : because(`it is not a provider of ${packageOf(token)}`, "Name one that is."),
    ignoreChanges: (option, resource, scope) =>
      textsIn(option).every((path) => isAutoscaledCount(path, resource, scope))
        ? undefined
        : because(
            "an apply sets every field but the nodeCount of a pool with autoScale",
            "Give these fields their live values and remove it, or leave the resource to Pulumi.",
          ),
    aliases: (_option, resource, scope) =>
      propertyAt(findResourceType(resource)?.namePath ?? ["name"], resource, scope)
        ? undefined
        : because("Slipway knows a resource by its name, and this one has none", "Give it the name that it has now."),
    additionalSecretOutputs: (option) =>
      textsIn(option).every((name) => /^kubeconfigs?$/i.test(name))
        ? undefined
        : because("of a resource's outputs, only the kubeconfig is secret", "Remove it. For an input, use fn::secret."),
    deleteBeforeReplace: (_option, resource) =>
      isPool(resource) ? because("a pool's successor is made first") : undefined,
    deletedWith: (option, resource, scope) =>
      isPool(resource) &&
      resourcesIn(option, scope).every((other) => findResourceType(other)?.kind === "DigitalOceanCluster")
        ? undefined
        : because("Slipway deletes each resource itself", 'Remove it. To forget a resource, use "delete --orphan".'),
    customTimeouts: () => because("each step has a deadline of Slipway's own"),
    envVarMappings: () => because("Slipway keeps tokens itself", 'Remove it, and use "slipway credential set".'),
    hideDiffs: () => because("a plan shows every difference"),
    replaceOnChanges: onlyWhenNeeded,
    replaceWith: onlyWhenNeeded,
    replacementTrigger: onlyWhenNeeded,
  } satisfies Record<string, Objection>),
);

const FOR_PLUGIN: Words = ["chooses a plugin, and Slipway runs none", "You can remove it."];

/** Those that are honoured in another way than Pulumi's. */
const NOTES = new Map<string, Words>([
  ["import", ["is not followed: Slipway finds what exists by its name", "Apply with --adopt."]],
  ["retainOnDelete", ["becomes policy.protect", 'To forget the resource and keep it, use "delete --orphan".']],
  ["version", FOR_PLUGIN],
  ["pluginDownloadURL", FOR_PLUGIN],
]);

/** Refuses each option that Slipway would not honour. */
export function reviewOptions(resource: Declaration, scope: Scope, diagnostics: Diagnostics): void {
  for (const [name, { origin }] of entriesOf(nodeAt(resource.node, ["options"]))) {
    const object = OBJECTIONS.get(name);
    if (!object) diagnostics.refuse(origin, "is not a resource option", suggestOneOf(name, [...OBJECTIONS.keys()]));
    const option = nodeAt(resource.node, ["options", name]);
    // An ID or a plugin's version may be an expression that only Pulumi can evaluate.
    const value = object === none && !GUARDS.includes(name) ? option : object && optionOf(resource, name, scope);
    if (!value || !isOn(value)) continue;
    const [objection, note] = [object?.(value, resource, scope), NOTES.get(name)];
    if (objection) diagnostics.refuse(origin, ...objection);
    else if (note) diagnostics.warn(origin, ...note);
  }
  if (isPool(resource)) refuseGuardedPool(resource, scope, diagnostics);
}

/** A cluster's own protection lets an approved change remove a pool. */
function refuseGuardedPool(pool: Declaration, scope: Scope, diagnostics: Diagnostics): void {
  for (const name of GUARDS) {
    const guard = inheritedOptions(pool, [name], scope).next().value;
    if (!guard || !isOn(guard)) continue;
    const remedy = `Set ${name} to false on the pool, whose removal always needs approval. Or leave it to Pulumi, and list it in the cluster's externalNodePools.`;
    diagnostics.refuse(guard.origin, ...because(`Slipway guards whole clusters, and not the pool ${pool.key}`, remedy));
  }
}

function isAutoscaledCount(path: string, resource: Declaration, scope: Scope): boolean {
  const pool = isPool(resource) ? [] : ["nodePool"];
  return path === [...pool, "nodeCount"].join(".") && isOn(propertyAt([...pool, "autoScale"], resource, scope));
}

function propertyAt([name = "", ...below]: string[], resource: Declaration, scope: Scope): Node | undefined {
  return nodeAt(scope.inputsOf(resource).get(name)?.value(), below);
}
