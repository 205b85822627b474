import { parseAllDocuments, type Tags } from "yaml";
import type { Problem } from "../../../schemas/api/problem.ts";
import { type KubernetesObject, objectSchema } from "../../../schemas/kinds/addon/objects.ts";
import { secretSchema } from "../../../schemas/kinds/fields.ts";
import { listAt, valueAt } from "../../../schemas/values/path.ts";
import type { ObserveContext } from "../../engine/provider.ts";
import { idOf } from "../../vendors/kubernetes/objects.ts";
import type { ObjectName } from "./memo.ts";
import { revealConfig } from "./secrets.ts";

/** Who owns the fields that manifests set, in Kubernetes' own records. */
export const MANAGER = "slipway-manifests";
export const KUBECTL = "kubectl-client-side-apply";
export const DEFAULT_NAMESPACE = "default";

export interface Manifest {
  object: KubernetesObject;
  /** It was given as text, so its values are secret. */
  isText: boolean;
}

/** As Kubernetes reads YAML: 0644 is octal and `yes` is true, but dates and times stay text. */
const DIALECT = {
  version: "1.1",
  logLevel: "error",
  uniqueKeys: false,
  customTags: (tags: Tags) =>
    tags.filter((tag) => typeof tag === "string" || (tag.format !== "TIME" && !tag.tag.endsWith(":timestamp"))),
} as const;

/** A problem quotes nothing of a manifest, which may be a secret. */
export async function readManifests(
  context: ObserveContext,
  given: unknown[],
): Promise<{ manifests: Manifest[]; problems: Problem[] }> {
  const manifests: Manifest[] = [];
  const problems: Problem[] = [];
  for (const [index, entry] of given.entries()) {
    const refuse = (message: string): void =>
      void problems.push({
        field: `spec.manifests[${index}]`,
        message,
        remedy: "Correct the manifest, and apply again.",
      });
    const secret = secretSchema.safeParse(entry).data;
    const documents =
      secret === undefined ? [await revealConfig(context, entry)] : documentsIn(await context.reveal(secret));
    if (documents === undefined) refuse("is not valid YAML.");
    for (const item of (documents ?? []).flatMap(itemsOf)) {
      const { data: object, error } = objectSchema.safeParse(item);
      const lacking = error?.issues[0]?.path.join(".") || "apiVersion";
      if (object) manifests.push({ object, isText: secret !== undefined });
      else refuse(`is not a Kubernetes object: it has no valid ${lacking}.`);
    }
  }
  return { manifests, problems };
}

export async function namesIn(
  context: ObserveContext,
  given: unknown[],
): Promise<{ objects: ObjectName[]; problems: Problem[] }> {
  const { manifests, problems } = await readManifests(context, given);
  return { objects: manifests.map(({ object }) => nameOf(object)), problems };
}

function documentsIn(text: string): unknown[] | undefined {
  const documents = parseAllDocuments(text, DIALECT);
  try {
    return documents.some(({ errors }) => errors.length > 0) ? undefined : documents.map((each) => each.toJS());
  } catch {
    // An alias that leads nowhere.
    return undefined;
  }
}

/** The items of a `SecretList` need not repeat their kind. */
function itemsOf(document: unknown): unknown[] {
  const [apiVersion, kind] = [valueAt(document, ["apiVersion"]), String(valueAt(document, ["kind"]))];
  if (!kind.endsWith("List") || valueAt(document, ["items"]) === undefined) return document === null ? [] : [document];
  return listAt(document, ["items"]).flatMap((item) =>
    itemsOf({ apiVersion, kind: kind.replace(/List$/, ""), ...Object(item) }),
  );
}

export function nameOf({ apiVersion, kind, metadata: { namespace, name } }: KubernetesObject): ObjectName {
  return { apiVersion, kind, ...(namespace && { namespace }), name };
}

/** Tells objects apart as far as that can be done without asking the cluster. */
export function keyOf(object: ObjectName): string {
  return idOf({ ...object, namespace: object.namespace === DEFAULT_NAMESPACE ? undefined : object.namespace });
}
