import { type Path, valueAt } from "../../values/path.ts";
import type { KindDefinition, LocalFile, Starter } from "../definition.ts";
import { whyNotIgnore } from "./ignore.ts";
import { titleOf } from "./objects.ts";
import { refsIn, splitOutputRef } from "./refs.ts";
import { type AddOnSpec, isPrepared, secretKeysOf, specSchemaFor } from "./spec.ts";

const starter: Starter = {
  summary: "What runs in a cluster: a Helm chart, manifests, or both.",
  spec: () => `
  # Put in your own cluster.
  cluster: doks/my-doks
  namespace: demo
  # For a Helm chart, add "chart: { name: …, repository: …, version: …, values: { … } }".
  # Files and folders of objects can be listed here too.
  manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: { name: site }
      data:
        api: { outputRef: doks/my-doks.endpoint }
  # timeout: 5m`,
};

/** `normalCluster` gives a cluster's ref in its short form, and nothing for any other text. */
export function addOnKind(normalCluster: (ref: string) => string | undefined) {
  return {
    shortName: "addon",
    title: "Add-on",
    worker: undefined,
    spec: specSchemaFor((ref) => normalCluster(ref) !== undefined),
    starter,
    whyNotIgnore,
    handlingFields: ["timeout"],
    within: ({ cluster }) => cluster,
    takesOutputsOf: (spec) =>
      refsIn(spec).flatMap(({ path, ref }) =>
        "outputRef" in ref ? { path, resource: splitOutputRef(ref.outputRef).resource } : [],
      ),
    whyNoKubeconfig: ({ cluster }) => ({ message: "is not a cluster", remedy: `Name its cluster, ${cluster}.` }),

    inventory: ({ chart, manifests = [] }) => ({
      title: "Sources",
      columns: ["Source"],
      rows: [...(chart ? [chart.path ?? `${chart.name}`] : []), ...manifests].map((manifest) => {
        if (typeof manifest === "string") return [manifest];
        return [isPrepared(manifest) ? manifest.source : titleOf(manifest.kind, manifest.metadata)];
      }),
    }),

    secretFields: (spec) => [
      ...refsIn(spec).flatMap(({ path, ref }) => ("secretRef" in ref ? [path] : [])),
      ...inlineObjects(spec)
        .flatMap((path) => secretKeysOf(valueAt(spec, path)).map((key) => [...path, ...key]))
        .filter((path) => typeof valueAt(spec, path) === "string"),
    ],

    localFiles: ({ chart, manifests = [] }) =>
      [
        ...(chart ? [["chart"]] : []),
        ...manifests.flatMap((each, at) => (typeof each === "string" ? [["manifests", at]] : [])),
      ].map((field): LocalFile => ({ use: "manifests", field })),

    uploadFields: ({ manifests = [] }) =>
      manifests.flatMap((manifest, index) => (isPrepared(manifest) && manifest.upload ? [["manifests", index]] : [])),

    checkUpdate(stored, next) {
      if (normalCluster(stored.cluster) === normalCluster(next.cluster)) return [];
      const remedy = "Give the add-on for that cluster a name of its own, and delete this one if it is to go.";
      return [{ path: ["cluster"], message: `cannot change from ${stored.cluster}`, remedy }];
    },
  } satisfies KindDefinition<AddOnSpec>;
}

function inlineObjects({ manifests = [] }: AddOnSpec): Path[] {
  return manifests.flatMap((manifest, index): Path[] =>
    isPrepared(manifest)
      ? (manifest.objects ?? []).map((_object, at) => ["manifests", index, "objects", at])
      : [["manifests", index]],
  );
}
