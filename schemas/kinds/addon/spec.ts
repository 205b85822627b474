import * as z from "zod";
import { LIMITS } from "../../api/limits.ts";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, problemAt, rule, saying } from "../../values/check.ts";
import { spanSchema } from "../../values/duration.ts";
import { isRecord, listAt, type Path, valueAt } from "../../values/path.ts";
import { MASK, matching, nameSchema, sha256Schema } from "../fields.ts";
import { objectSchema } from "./objects.ts";
import { malformedRefs, refsIn, valueRefSchema } from "./refs.ts";

/** The keys of a Secret that are set. Paths start at the object. */
export function secretKeysOf(object: unknown): Path[] {
  if (valueAt(object, ["apiVersion"]) !== "v1" || valueAt(object, ["kind"]) !== "Secret") return [];
  return ["data", "stringData"].flatMap((field) => {
    const values = valueAt(object, [field]);
    return isRecord(values) ? Object.keys(values).flatMap((key) => (values[key] === "" ? [] : [[field, key]])) : [];
  });
}

function secretProblems(object: unknown): FieldProblem[] {
  return secretKeysOf(object).flatMap((path) => {
    const value = valueAt(object, path);
    if (value === MASK) return problemAt(path, "is Slipway's own mask, and not a value", "Give the secret itself.");
    if (typeof value === "string") return [];
    const [own] = refsIn(value).filter((found) => found.path.length === 0);
    if (own === undefined) return problemAt(path, "must be text", "Put it in quotes.");
    // A value that the service has moved to the secret store is in base64 already.
    const isEncoded = "secretRef" in own.ref && own.ref.secretRef.startsWith("inline-");
    return path[0] === "data" && !isEncoded ? problemAt(path, "has to be base64", "Move it to stringData.") : [];
  });
}

export const manifestSchema = objectSchema.check(
  rule((object) => [...malformedRefs(object), ...secretProblems(object)]),
);

export const preparedSchema = closed({
  source: z.string().max(1000).describe("The file or the chart that the objects are from. The CLI writes this form."),
  objects: z.array(manifestSchema).optional().describe("Those of a file's objects that hold references."),
  upload: sha256Schema.optional().describe("The digest of the other objects, which the service holds."),
  chart: closed({
    inputs: sha256Schema.describe("A digest of all that it was rendered from."),
    refs: z.array(valueRefSchema).describe("What the placeholders in the objects stand for."),
  })
    .optional()
    .describe("Set if the objects are a rendered chart."),
});
export type PreparedManifests = z.infer<typeof preparedSchema>;

const EXACT_VERSION = /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/;
const FROM_REPOSITORY = ["name", "repository", "version"];

function chartProblems(chart: unknown): FieldProblem[] {
  const has = (field: string): boolean => valueAt(chart, [field]) !== undefined;
  const remedy = "Give either path, or name, repository and version.";
  return FROM_REPOSITORY.flatMap((field) => {
    if (!isRecord(chart) || has(field) !== has("path")) return [];
    return problemAt([field], has("path") ? "does not go with path" : "is required", remedy);
  });
}

const chartSchema = closed({
  name: matching(/^\w[\w.-]*$/, "is not a chart's name", "Write it like traefik.")
    .optional()
    .describe("The chart's name in its repository."),
  repository: matching(
    /^(https?|oci):\/\/[^\s@]+$/,
    "is not a repository's URL, or has a password in it",
    "Write it like https://charts.example.com or oci://registry.example.com/charts. Log in with helm.",
  )
    .optional()
    .describe("A chart repository's URL, or an OCI registry's, without the chart's name."),
  version: matching(EXACT_VERSION, "is not an exact version", "Write it like 37.1.0, and not as a range.")
    .optional()
    .describe("The chart's exact version."),
  path: z.string().min(1).optional().describe("A chart's folder or archive, relative to this file."),
  release: nameSchema.optional().describe("The release's name in the templates. The default is the add-on's."),
  valuesFiles: z.array(z.string().min(1)).optional().describe("Files of values, relative to this file. The last wins."),
  values: z
    .record(z.string(), z.unknown())
    .check(rule(malformedRefs))
    .optional()
    .describe("Values, which win over the files'. Any may be a secretRef or an outputRef."),
  apiVersions: z
    .array(matching(/^\w[\w./-]*$/, "is not an API version", "Write it like monitoring.coreos.com/v1."))
    .optional()
    .describe("What the templates find in .Capabilities.APIVersions, besides Kubernetes' own."),
}).check(rule(chartProblems));
export type Chart = z.infer<typeof chartSchema>;

function emptiness(spec: unknown): FieldProblem[] {
  const isEmpty = isRecord(spec) && spec.chart === undefined && listAt(spec, ["manifests"]).length === 0;
  return isEmpty ? [problemAt([], "has nothing to install", "Give it a chart, manifests or both.")] : [];
}

/** `isCluster` comes from the registry of kinds, which itself needs this schema. */
export function specSchemaFor(isCluster: (ref: string) => boolean) {
  return closed({
    cluster: z
      .string()
      .refine(isCluster, saying("does not name a cluster", "Write it like doks/staging, k0s/edge or mk8s/shop."))
      .describe("The cluster that it runs in, such as doks/staging. It cannot change."),
    namespace: nameSchema
      .default("default")
      .describe("For the chart, and for objects that name none. It is made if it is missing."),
    chart: chartSchema.optional().describe("A Helm chart, which the CLI renders with your own helm."),
    manifests: z
      .array(z.union([manifestSchema, z.string().min(1), preparedSchema]))
      .max(LIMITS.addOnObjects)
      .optional()
      .describe("Kubernetes objects, or files and folders of them, relative to this file."),
    timeout: spanSchema("30s", "6h").default("10m").describe("How long to wait for the workloads, and for each hook."),
  }).check(rule(emptiness));
}
export type AddOnSpec = z.infer<ReturnType<typeof specSchemaFor>>;
export type Manifest = NonNullable<AddOnSpec["manifests"]>[number];

export function isPrepared(manifest: Manifest): manifest is PreparedManifests {
  return typeof manifest !== "string" && !("apiVersion" in manifest);
}
