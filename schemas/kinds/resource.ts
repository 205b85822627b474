import * as z from "zod";
import { LIMITS } from "../api/limits.ts";
import type { Checked, FieldProblem } from "../api/problem.ts";
import { check, closed, rule, saying } from "../values/check.ts";
import { spanSchema } from "../values/duration.ts";
import { isRecord, listAt, type Path, shortened, valueAt, withValueAt } from "../values/path.ts";
import { MASK, matching, nameSchema } from "./fields.ts";
import { cannotIgnore, parseIgnored } from "./ignore.ts";
import { KIND_NAMES, KINDS, type Kind, parseRef, type Ref } from "./registry.ts";
import { type CredentialRef, DEFAULT_CREDENTIAL, VENDOR_NAMES } from "./vendors.ts";

export const API_VERSION = "slipway/v1";

const labelSchema = (pattern: RegExp): z.ZodString =>
  matching(pattern, "is not a valid label", "Use up to 63 letters, digits, dots, hyphens, underscores and slashes.");

const labelsSchema = z.record(labelSchema(/^\w[\w./-]{0,62}$/), labelSchema(/^[\w./-]{0,63}$/));

const policySchema = closed({
  drift: z
    .enum(["repair", "report", "ignore"])
    .default("repair")
    .describe("What a check does about a difference: repair it if that is safe, report it, or ignore it."),
  protect: z.boolean().default(false).describe("Refuses deletion and replacement, but not updates."),
  ttl: spanSchema("10m", "365d")
    .optional()
    .describe("Deletes the resource this long after the value was approved: 10m to 365d."),
  ignore: z
    .array(z.string().max(400))
    .max(LIMITS.ignoredFields)
    .optional()
    .describe("Fields that something else manages, such as spec.nodePools.*.nodeCount. They count only at creation."),
}).refine(({ protect, ttl }) => !(protect && ttl), {
  ...saying("would delete a resource that is protected", "Remove ttl, or set protect to false."),
  path: ["ttl"],
});
export type Policy = z.infer<typeof policySchema>;

export const refSchema = z
  .string()
  .refine((text) => parseRef(text) !== undefined, saying("does not name a resource", "Write it like doks/staging."));

function envelope(kind: z.ZodType<Kind>, name: z.ZodType<string>, spec: z.ZodType) {
  return closed({
    apiVersion: z.literal(API_VERSION).describe("The version of Slipway's own form."),
    kind: kind.describe("What the resource is."),
    metadata: closed({
      name: name.describe("Its name, unique within its kind. Another name is another resource."),
      labels: labelsSchema
        .default({})
        .describe("Your own labels, by which commands and rollouts select resources. They stay in Slipway."),
    }).describe("The resource's name and labels."),
    policy: policySchema.prefault({}).describe("What Slipway may do by itself."),
    dependsOn: z
      .array(refSchema)
      .max(LIMITS.dependencies)
      .optional()
      .describe("Resources that must be applied first and deleted last, such as doks/staging."),
    spec: spec.describe("How it should be."),
  }).check(rule(checkIgnored));
}

function checkIgnored(resource: unknown): FieldProblem[] {
  const kind = KIND_NAMES.find((name) => name === valueAt(resource, ["kind"]));
  if (kind === undefined) return [];
  const { whyNotIgnore = () => cannotIgnore(`no field of ${kind} can be`) } = KINDS[kind];
  const malformed = { message: "is not the path of a field", remedy: "Write it like spec.nodePools.web.nodeCount." };
  return listAt(resource, ["policy", "ignore"]).flatMap((text, index) => {
    if (typeof text !== "string") return [];
    const path = parseIgnored(text);
    const objection = path.length === 0 ? malformed : whyNotIgnore(path, valueAt(resource, ["spec"]));
    const quoted = shortened(JSON.stringify(text), 200);
    return objection
      ? { ...objection, path: ["policy", "ignore", index], message: `${quoted} ${objection.message}` }
      : [];
  });
}

const envelopeSchema = envelope(z.enum(KIND_NAMES), nameSchema, z.unknown());

/** A resource as people submit it. Its spec has passed the schema of its kind. */
export type Resource = z.infer<typeof envelopeSchema>;
export type EnvelopeInput = z.input<typeof envelopeSchema>;

const resourceSchemas: Partial<Record<Kind, z.ZodType<Resource>>> = {};

export function resourceSchemaOf(kind: Kind): z.ZodType<Resource> {
  const { name = nameSchema, spec } = KINDS[kind];
  resourceSchemas[kind] ??= envelope(z.literal(kind), name, spec);
  return resourceSchemas[kind];
}

/** Checks a whole resource and fills in its defaults. */
export function checkResource(input: unknown): Checked<Resource> {
  const oversize = checkSize(input);
  if (oversize) return { ok: false, problems: [oversize] };
  const kind = KIND_NAMES.find((name) => name === valueAt(input, ["kind"]));
  return check(kind === undefined ? envelopeSchema : resourceSchemaOf(kind), input);
}

export function refOf(resource: Pick<Resource, "kind"> & { metadata: { name: string } }): Ref {
  return { kind: resource.kind, name: resource.metadata.name };
}

/** The secret fields that are set, each to a value or to a reference. Paths start at the resource. */
export function secretsOf({ kind, spec }: Resource): { path: Path; value: unknown }[] {
  return fieldsSetIn(spec, KINDS[kind].secretFields?.(spec));
}

export function uploadsOf({ kind, spec }: Resource): { path: Path; value: unknown }[] {
  return fieldsSetIn(spec, KINDS[kind].uploadFields?.(spec));
}

export function withSecretsAsText(resource: Resource): Resource {
  return { ...resource, spec: KINDS[resource.kind].withSecretsAsText?.(resource.spec) ?? resource.spec };
}

export function hideSecrets(stored: Resource): Resource {
  const resource = withSecretsAsText(stored);
  return secretsOf(resource)
    .filter(({ value }) => typeof value === "string")
    .reduce((hidden, { path }) => withValueAt(hidden, path, MASK), resource);
}

function fieldsSetIn(spec: unknown, fields: Path[] = []): { path: Path; value: unknown }[] {
  return fields
    .map((field) => ({ path: ["spec", ...field], value: valueAt(spec, field) }))
    .filter(({ value }) => value !== undefined);
}

function checkSize(input: unknown): FieldProblem | undefined {
  if (isDeeperThan(input, LIMITS.nestingDepth)) {
    return { path: [], message: `is nested more than ${LIMITS.nestingDepth} deep`, remedy: "Flatten it." };
  }
  // The schema would check every host before it counted them.
  const hosts = valueAt(input, ["spec", "hosts"]);
  if (Array.isArray(hosts) && hosts.length > LIMITS.hosts) {
    return { path: ["spec", "hosts"], message: "has too many items", remedy: `Give at most ${LIMITS.hosts}.` };
  }
  if (new TextEncoder().encode(JSON.stringify(input)).length > LIMITS.resourceBytes) {
    return {
      path: [],
      message: "is larger than 1 MiB",
      remedy: "Shorten it. A key that many hosts share can be stored once and named with secretRef.",
    };
  }
  return undefined;
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (!Array.isArray(value) && !isRecord(value)) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeperThan(child, depth - 1));
}

/** The credential that a spec or a query of that kind uses, if the kind has a vendor. */
export function credentialOf(kind: Kind, holder: unknown): CredentialRef | undefined {
  const { vendor, vendorChoice } = KINDS[kind];
  const section = vendorChoice ? valueAt(holder, [vendorChoice.section]) : holder;
  const provider = VENDOR_NAMES.find((name) => name === (vendorChoice ? valueAt(section, ["provider"]) : vendor?.name));
  const name = valueAt(section, ["credential"]);
  return provider && { provider, name: typeof name === "string" ? name : DEFAULT_CREDENTIAL };
}
