import { KINDS } from "../../kinds/registry.ts";
import { problemAt } from "../../values/check.ts";
import type { Diagnostics } from "../diagnostics.ts";
import { listNode } from "../reshape.ts";
import { mapNode, type Node, nodeAt, textAt, textNode, withNodeAt } from "../tree.ts";
import { policyOf, reviewOptions, statedDependencies, UNHONOURED } from "./options.ts";
import { providerFields, providerOf } from "./providers.ts";
import type { Declaration, Scope } from "./scope.ts";
import { exposedSecrets, refuseSecret } from "./secrets.ts";
import { isOnlyRead, providedBy, shortToken } from "./tokens.ts";
import { isPool, toPool } from "./types/digitalocean.ts";
import { findResourceType, isUsedPackage, type ResourceType } from "./types/index.ts";
import { typeMeantBy } from "./typos.ts";
import { attempt } from "./values.ts";

/** A resource on its way to Slipway's own form. */
interface Translation {
  type: ResourceType;
  draft: Node;
  /** The keys of the resources that it waits for. */
  needs: Set<string>;
}

/** The resources of a program in Slipway's own form, which are yet to be checked. */
export function translateResources(scope: Scope, diagnostics: Diagnostics): Node[] {
  const declarations = [...scope.resources.values()];
  // By the key of each resource that went into one, so a pool's leads to its cluster.
  const translations = new Map<string, Translation>();
  for (const resource of declarations) {
    const type = findResourceType(resource);
    const translation = type && attempt(diagnostics, () => translate(resource, type, scope, diagnostics));
    if (translation) translations.set(resource.key, translation);
    else if (!type && !isPool(resource)) skip(resource, scope, diagnostics);
  }
  for (const pool of declarations.filter(isPool))
    attempt(diagnostics, () => addPool(pool, translations, scope, diagnostics));

  return [...new Set(translations.values())].flatMap((translation) => {
    const draft = attempt(diagnostics, () => scope.expressions.settle(withDependencies(translation, translations)));
    if (!draft) return [];
    const exposed = exposedSecrets(draft, translation.type.kind);
    diagnostics.refuseFields(draft, exposed);
    return exposed.length > 0 ? [] : draft;
  });
}

function translate(
  resource: Declaration,
  type: ResourceType,
  scope: Scope,
  diagnostics: Diagnostics,
): Translation | undefined {
  reviewOptions(resource, scope, diagnostics);
  const { properties, needs } = evaluate(resource, scope, diagnostics);
  if (!properties) return undefined;

  const { origin } = resource.node;
  const given = nodeAt(properties, type.namePath);
  if (given) refuseSecret(given, "a name");
  const name = given ? scope.expressions.textOf(given) : scope.defaultNameOf(resource);
  if (!given && type.kind !== "K0sCluster") reviewDefaultName(resource, name, diagnostics);
  let draft = type.translate(properties, textNode(name, given?.origin ?? origin), diagnostics);
  // A field of JSON text has become many values.
  scope.expressions.budget.spendOn(draft, origin);
  for (const [path, value] of providerFields(resource, scope, diagnostics)) {
    if (!nodeAt(draft, ["spec", ...path])) draft = withNodeAt(draft, ["spec", ...path], value);
  }
  return { type, draft: withNodeAt(draft, ["policy"], policyOf(resource, scope)), needs };
}

/** There are no properties if one is refused. Each is tried, so that people get all their errors at once. */
function evaluate(
  resource: Declaration,
  scope: Scope,
  diagnostics: Diagnostics,
): { properties?: Node; needs: Set<string> } {
  const { value: entries, uses } = scope.watch(() =>
    [...scope.inputsOf(resource)].map(([name, input]) => attempt(diagnostics, () => [name, input.value()] as const)),
  );
  const needs = new Set([...uses, ...statedDependencies(resource, scope).map(({ key }) => key)]);
  if (!entries.every((entry) => entry !== undefined)) return { needs };
  const { origin } = nodeAt(resource.node, ["properties"]) ?? resource.node;
  return { properties: mapNode(entries, origin), needs };
}

/** Pulumi gives such a resource a random ending, so Slipway would make a second one beside it. */
function reviewDefaultName({ node }: Declaration, name: string, diagnostics: Diagnostics): void {
  const remedy = "Set name. To adopt what Pulumi made, use the name that it chose, with its random ending.";
  if (nodeAt(node, ["options", "import"])) {
    diagnostics.refuse(node.origin, "is imported, and has no name to be found by", "Set name to the one that it has.");
  } else diagnostics.warn(node.origin, `has no name, so it is called ${name}`, remedy);
}

function addPool(
  resource: Declaration,
  translations: Map<string, Translation>,
  scope: Scope,
  diagnostics: Diagnostics,
): void {
  reviewOptions(resource, scope, diagnostics);
  const { properties, needs } = evaluate(resource, scope, diagnostics);
  if (!properties) return;
  const defaultName = textAt(resource.node, ["name"]) ?? resource.key;
  const { clusterKey, pool } = toPool(properties, defaultName);
  if (!nodeAt(properties, ["name"])) reviewDefaultName(resource, defaultName, diagnostics);
  const [owner, chosen] = [scope.resources.get(clusterKey), nodeAt(resource.node, ["options", "provider"])];
  if (owner && chosen && providerOf(resource, scope) !== providerOf(owner, scope)) {
    diagnostics.refuse(chosen.origin, `${UNHONOURED}: a pool has its cluster's provider`, "Give both the same one.");
  }
  const cluster = translations.get(clusterKey);
  const pools = nodeAt(cluster?.draft, ["spec", "nodePools"]);
  // Otherwise the cluster has been refused.
  if (!cluster || pools?.type !== "list") return;
  cluster.draft = withNodeAt(cluster.draft, ["spec", "nodePools"], listNode([...pools.items, pool], pools.origin));
  for (const key of needs) cluster.needs.add(key);
  translations.set(resource.key, cluster);
}

function withDependencies(translation: Translation, translations: Map<string, Translation>): Node {
  const { draft, needs } = translation;
  const others = new Set([...needs].flatMap((key) => translations.get(key) ?? []));
  others.delete(translation);
  const refs = [...others].map((other) =>
    textNode(`${KINDS[other.type.kind].shortName}/${textAt(other.draft, ["metadata", "name"])}`, draft.origin),
  );
  return refs.length > 0 ? withNodeAt(draft, ["dependsOn"], listNode(refs, draft.origin)) : draft;
}

function skip(resource: Declaration, scope: Scope, diagnostics: Diagnostics): void {
  const { token, node } = resource;
  if (isUsedPackage(providedBy(token))) return;
  const meant = typeMeantBy(resource, scope.resources);
  if (isOnlyRead(node)) diagnostics.warn(node.origin, "is skipped: it only reads what exists", "Leave it to Pulumi.");
  else if (meant)
    diagnostics.refuseFields(node, [problemAt(["type"], "is not a known type", `Did you mean "${meant}"?`)]);
  else diagnostics.warn(node.origin, `is skipped: Slipway does not manage ${shortToken(token)}`, "Leave it to Pulumi.");
}
