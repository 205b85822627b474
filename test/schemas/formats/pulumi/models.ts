import { readFileSync } from "node:fs";
import { join } from "node:path";

// The models are excerpts of Pulumi's SDKs: Python, some of it as diffs, and Go.

export const MODELS = process.env.SLIPWAY_MODELS;

const model = (name: string) => readFileSync(join(MODELS!, `pulumi-${name}.txt`), "utf8");
const camel = (name: string) => name.replace(/_(.)/g, (_match, letter) => letter.toUpperCase());
const namesIn = (text: string, pattern: RegExp) => [
  ...new Set([...text.matchAll(pattern)].map(([, name]) => camel(name!))),
];

/** What a resource's constructor passes on. An output is set to None there. */
const inputsIn = (text: string) => namesIn(text.split("def get(")[0]!, /__props__\.__dict__\["(\w+)"\] = \1$/gm);

export const cplnInputs = (name: "mk8s" | "gvc") => inputsIn(model(`cpln-${name}`));

export function digitalOceanInputs() {
  const [cluster = "", pool = ""] = model("digitalocean-cluster").split(/^\S+kubernetes_node_pool.py CHANGED$/m);
  const [lookup = ""] = model("digitalocean-lookups").split(/^\S+get_kubernetes_versions.py$/m);
  const except = (names: string[], outputs: string) => names.filter((name) => !outputs.split(" ").includes(name));
  return {
    cluster: [
      ...new Set([
        ...inputsIn(cluster),
        ...namesIn(cluster.split("_KubernetesClusterState")[0]!, /^[+ ]+(\w+): .*pulumi\.Input/gm),
      ]),
    ],
    pool: except(namesIn(pool, /^[+ ]+(\w+): Optional\[pulumi\.Input/gm), "id actualNodeCount nodes"),
    /** The lookup is of a later release, so it shows settings that the resource's model lacks. */
    lookedUp: except(
      namesIn(lookup, /^[+ ]+pulumi\.set\(__self__, "(\w+)"/gm),
      "id urn status endpoint ipv4Address kubeConfigs createdAt updatedAt",
    ),
  };
}

/** Each struct's fields, with their Go types. */
export function k0sStructs(): Map<string, [field: string, type: string][]> {
  return new Map(
    [...model("k0s-cluster").matchAll(/^type (\w+) struct \{\n([^}]*)\}/gm)].map(([, name, body]) => [
      name!,
      [...body!.matchAll(/^\s*\w+\s+\*?(\S+)\s+`pulumi:"(\w+)/gm)].map(([, type, field]) => [field!, type!]),
    ]),
  );
}
