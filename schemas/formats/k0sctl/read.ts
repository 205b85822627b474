import * as z from "zod";
import { check, closed } from "../../values/check.ts";
import { DEFAULT_NAME, toDnsLabel } from "../../values/dns-label.ts";
import type { Diagnostics } from "../diagnostics.ts";
import { resourceNode } from "../reshape.ts";
import type { Source } from "../source.ts";
import { isNull, mapNode, type Node, nodeAt, textAt, textNode, withNodeAt } from "../tree.ts";
import { toValue } from "../value.ts";
import { parseYaml } from "../yaml.ts";
import { mergeConfigs, toManifest } from "./documents.ts";
import { emptyAsNull, toOwnSpec } from "./spec.ts";
import { type EnvVariables, substitute } from "./substitute.ts";

export const K0SCTL_API_VERSION = "k0sctl.k0sproject.io/v1beta1";

const envelopeSchema = closed({
  apiVersion: z.literal(K0SCTL_API_VERSION),
  kind: z.enum(["Cluster", "cluster"]),
  metadata: closed({ name: z.string().optional(), user: z.string().optional() }).optional(),
  spec: z.unknown().optional(),
});

/** Decided on the raw text, because a k0sctl file need not be YAML until its variables are filled in. */
export function isK0sctl({ text }: Source): boolean {
  return /^[^#\n]*apiVersion["']?\s*:\s*["']?k0sctl\.k0sproject\.io\//m.test(text);
}

export function isClusterConfig(document: Node): boolean {
  return (
    textAt(document, ["apiVersion"]) === "k0s.k0sproject.io/v1beta1" &&
    textAt(document, ["kind"])?.toLowerCase() === "clusterconfig"
  );
}

export function parseAsK0sctl(source: Source, env: EnvVariables, diagnostics: Diagnostics): Node[] {
  const substituted = substitute(source, env, diagnostics);
  return substituted ? parseYaml(substituted, "go-1.1", diagnostics) : [];
}

export interface K0sctlSurroundings {
  env?: EnvVariables;
  /** Adds the documents that other files hold for a k0sctl file. */
  withCompanions?: (file: string | undefined, documents: Node[]) => Node[];
}

/** Translates a k0sctl.yaml into a resource in Slipway's own form, which is yet to be checked. */
export function readK0sctl(
  source: Source,
  { env = {}, withCompanions }: K0sctlSurroundings,
  diagnostics: Diagnostics,
): Node | undefined {
  const own = parseAsK0sctl(source, env, diagnostics);
  const documents = withCompanions?.(source.file, own) ?? own;
  const isCluster = (document: Node): boolean => textAt(document, ["apiVersion"])?.startsWith("k0sctl.") === true;
  const [cluster, ...otherClusters] = documents.filter(isCluster);

  for (const { origin } of otherClusters) {
    const message = `a k0sctl file holds one Cluster, and this one has another on line ${cluster?.origin.line}`;
    diagnostics.refuse(origin, message, "Give each cluster a file of its own.");
  }
  const manifests = documents
    .filter((document) => !isCluster(document) && !isClusterConfig(document))
    .flatMap((document) => toManifest(document, diagnostics) ?? []);
  if (cluster)
    return withManifests(translateCluster(cluster, documents.filter(isClusterConfig), diagnostics), manifests);
  // Usually the Cluster document was unreadable, and that has been reported already.
  if (own[0] && diagnostics.problems.length === 0) {
    const message = "this file mentions k0sctl's apiVersion, but has no k0sctl Cluster";
    diagnostics.refuse(own[0].origin, message, "Move its documents to the k0sctl file of their cluster.");
  }
  return undefined;
}

function withManifests(resource: Node, manifests: Node[]): Node {
  const [first] = manifests;
  if (!first) return resource;
  const path = ["spec", "manifests"];
  const given = nodeAt(resource, path);
  if (given && given.type !== "list" && !isNull(given)) return resource;
  const items = [...(given?.type === "list" ? given.items : []), ...manifests];
  return withNodeAt(resource, path, { type: "list", origin: first.origin, items });
}

/** Translates one Cluster document, with the ClusterConfig documents that go with it. */
export function translateCluster(document: Node, configs: Node[], diagnostics: Diagnostics): Node {
  const cluster = emptyAsNull(document);
  const envelope = check(envelopeSchema, toValue(cluster, envelopeSchema));
  if (!envelope.ok) diagnostics.refuseFields(cluster, envelope.problems);

  const { origin } = cluster;
  const originOf = (...path: string[]): Node["origin"] => nodeAt(cluster, path)?.origin ?? { ...origin, path };
  const givenName = textAt(cluster, ["metadata", "name"]) ?? DEFAULT_NAME;
  const name = toDnsLabel(givenName);
  const user = textAt(cluster, ["metadata", "user"]);

  const spec = toOwnSpec(nodeAt(cluster, ["spec"]) ?? mapNode([], originOf("spec")));
  let resource = resourceNode("K0sCluster", textNode(name, originOf("metadata", "name")), spec, origin);
  const set = (path: string[], node: Node | undefined): void => {
    if (node) resource = withNodeAt(resource, path, node);
  };
  if (name !== givenName) set(["spec", "kubeconfig", "cluster"], textNode(givenName, originOf("metadata", "name")));
  if (user !== undefined) set(["spec", "kubeconfig", "user"], textNode(user, originOf("metadata", "user")));
  const configPath = ["spec", "k0s", "config"];
  set(configPath, mergeConfigs(nodeAt(resource, configPath), configs, diagnostics));
  return resource;
}
