import type { Kind } from "../kinds/registry.ts";
import { GVC, LOCATION, MK8S, SECRET } from "./controlplane.ts";
import { DIGITALOCEAN } from "./digitalocean.ts";
import { K0S } from "./k0s.ts";

// These stand apart from the schemas, so that only `slipway schema` and `slipway init` load them.

/** By a field's whole path. */
const ENVELOPE: Record<string, string> = {
  $schema: "Where an editor finds the schema of a JSON file. Slipway passes it over.",
  apiVersion: "The version of Slipway's own form.",
  kind: "What the resource is.",
  metadata: "The resource's name and labels.",
  "metadata.name": "Its name, unique within its kind. Another name is another resource.",
  "metadata.labels": "Your own labels, by which commands and rollouts select resources. They stay in Slipway.",
  policy: "What Slipway may do by itself.",
  "policy.drift": "What a check does about a difference: repair it if that is safe, report it, or ignore it.",
  "policy.protect": "Refuses deletion and replacement, but not updates.",
  "policy.ttl": "Deletes the resource this long after the value was approved: 10m to 365d.",
  dependsOn: "Resources that must be applied first and deleted last, such as doks/staging.",
  spec: "How it should be.",
};

const ANYWHERE: Record<string, string> = {
  secretRef: "The name of a secret that was stored with: slipway secret set NAME",
  upload: "The digest of a file that the service holds. The CLI writes it in place of a path.",
};

/** By the end of a field's path. The longest that fits wins. */
const OF_KIND: Record<Kind, Record<string, string>> = {
  DigitalOceanCluster: DIGITALOCEAN,
  K0sCluster: K0S,
  Mk8sCluster: MK8S,
  Gvc: GVC,
  ControlPlaneLocation: LOCATION,
  ControlPlaneSecret: SECRET,
};

/** The path has no list positions. */
export function descriptionOf(kind: Kind, path: readonly string[]): string | undefined {
  const endings = path.map((_name, start) => path.slice(start).join("."));
  return ENVELOPE[path.join(".")] ?? endings.map((ending) => OF_KIND[kind][ending] ?? ANYWHERE[ending]).find(Boolean);
}
