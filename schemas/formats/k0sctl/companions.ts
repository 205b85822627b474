import { resolve } from "node:path";
import { KIND_NAMES } from "../../kinds/registry.ts";
import { Diagnostics } from "../diagnostics.ts";
import type { Source } from "../source.ts";
import { type Node, nodeAt, textAt } from "../tree.ts";
import { isClusterConfig, parseAsK0sctl } from "./read.ts";
import type { EnvVariables } from "./substitute.ts";

/** Files of ClusterConfigs and manifests, which k0sctl reads as further documents of the cluster that they come with. */
export class Companions {
  /** The files that are not companions. */
  readonly others: Source[] = [];
  /** By file, in the order given. The others have no documents here, and only keep their place. */
  private readonly files = new Map<string, Node[]>();
  /** The k0sctl files that have been read, as they were named. */
  private readonly clusters = new Map<string, string | undefined>();

  constructor(
    sources: Source[],
    env: EnvVariables,
    private readonly diagnostics: Diagnostics,
  ) {
    for (const source of sources) {
      const isCompanion = holdsOnlyObjects(source, env);
      this.files.set(keyOf(source.file), isCompanion ? parseAsK0sctl(source, env, diagnostics) : []);
      if (!isCompanion) this.others.push(source);
    }
  }

  /** A k0sctl file's documents, in their place among those of its companions. */
  around(file: string | undefined, own: Node[]): Node[] {
    this.clusters.set(keyOf(file), file);
    return this.clusters.size > 1 ? own : [...new Map(this.files).set(keyOf(file), own).values()].flat();
  }

  /** `resources` are all that the other files gave. */
  refuseIfAmbiguous(resources: Node[]): void {
    for (const documents of this.files.values()) {
      const manifest = documents.find((document) => !isClusterConfig(document));
      const { origin } = manifest ?? documents[0] ?? {};
      if (!origin) continue;
      const what = manifest ? "this manifest" : "this ClusterConfig";
      // A manifest would suit a cluster of any kind.
      const rivals =
        manifest && resources.length > 1 ? resources.map((each) => each.origin.file) : [...this.clusters.values()];
      if (this.clusters.size === 0) {
        const message = `${what} belongs to a k0sctl cluster, and none is given with it`;
        const field = manifest ? "spec.manifests" : "spec.k0s.config";
        this.diagnostics.refuse(
          origin,
          message,
          `Name the k0sctl file with another -f, or move this to a K0sCluster's ${field}.`,
        );
      } else if (rivals.length > 1) {
        const remedy =
          'Put it in the k0sctl file of its cluster, after a line of "---", or give it with that file alone.';
        this.diagnostics.refuse(origin, `${what} could be meant for any of ${listOf(rivals)}`, remedy);
      }
    }
  }
}

const keyOf = (file: string | undefined): string => resolve(file ?? "");
const listOf = (files: (string | undefined)[]): string =>
  files.slice(0, 3).join(", ") + (files.length > 3 ? ", ..." : "");

/** Only parsing can tell, so files that are plainly in another format are ruled out first. */
function holdsOnlyObjects(source: Source, env: EnvVariables): boolean {
  const { text } = source;
  if (!text.includes("apiVersion") || /^[^#\n]*apiVersion["']?\s*:\s*["']?(slipway|k0sctl\.)/im.test(text))
    return false;
  const documents = parseAsK0sctl(source, env, new Diagnostics());
  return documents.length > 0 && documents.every((document) => isClusterConfig(document) || isManifest(document));
}

/** Kubeconfigs and the settings of tools such as kustomize have a kind too, but are not for a cluster to hold. */
function isManifest(document: Node): boolean {
  const [apiVersion, kind] = [textAt(document, ["apiVersion"]), textAt(document, ["kind"])];
  if (!apiVersion || !kind || KIND_NAMES.some((own) => own === kind) || apiVersion.includes("config.k8s.io/"))
    return false;
  return textAt(document, ["metadata", "name"]) !== undefined || nodeAt(document, ["items"])?.type === "list";
}
