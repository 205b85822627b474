import * as z from "zod";
import { ROLLOUT_POLICY, rolloutPolicySchema } from "../api/rollout-policy.ts";
import { PATCH, PATCHES } from "../formats/extends/merge.ts";
import { isRecord } from "../values/path.ts";
import { KIND_NAMES, KINDS, type Kind } from "./registry.ts";
import { API_VERSION, resourceSchemaOf } from "./resource.ts";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** The draft that editors know best. */
const DRAFT = "http://json-schema.org/draft-07/schema#";

type Adapt = (schema: JsonSchema) => JsonSchema;

const EXTENDS: JsonSchema = {
  description: "A file that this one is laid over, or a list of them, of which the last wins. Relative to this file.",
  anyOf: [{ type: "string" }, { type: "array", items: { type: "string" } }],
};

const PATCH_SCHEMA: JsonSchema = {
  enum: PATCHES,
  description: "Deletes what is inherited here, or replaces it whole.",
};

/** Anything else is a base, or takes fields from one. */
const IS_WHOLE: JsonSchema = {
  required: ["metadata"],
  properties: { metadata: { required: ["name"] } },
  not: { required: ["extends"] },
};

/** What people may write for one kind, or for any. Rules across fields are beyond it. */
export function jsonSchemaOf(kind?: Kind): JsonSchema {
  const resource = { ...choosing(IS_WHOLE, { $ref: "#/definitions/resource" }), else: { $ref: "#/definitions/part" } };
  const schemaOf = (adapt: Adapt): JsonSchema => (kind ? adapt(kindSchema(kind)) : anyKindSchema(adapt));
  return {
    $schema: DRAFT,
    title: `Slipway ${kind ?? "resource"}`,
    ...choosing({ type: "array" }, { items: resource }),
    else: resource,
    definitions: {
      resource: { ...schemaOf((whole) => whole), ...(!kind && { required: ["apiVersion", "kind"] }) },
      part: schemaOf(asPart),
      patch: PATCH_SCHEMA,
    },
  };
}

/** With alternatives in place of conditions, an editor would offer every kind's fields and report every kind's errors. */
function anyKindSchema(adapt: Adapt): JsonSchema {
  const schemas = [
    ...KIND_NAMES.map((kind) => [kind, kindSchema(kind)] as const),
    [ROLLOUT_POLICY, fileSchemaOf(rolloutPolicySchema)] as const,
  ];
  return {
    type: "object",
    properties: { apiVersion: { const: API_VERSION }, kind: { enum: schemas.map(([kind]) => kind) }, extends: EXTENDS },
    allOf: schemas.map(([kind, schema]) =>
      choosing({ required: ["kind"], properties: { kind: { const: kind } } }, adapt(schema)),
    ),
  };
}

/** A part may leave out any field, or remove it with null. */
function asPart(schema: JsonSchema): JsonSchema {
  const { required: _required, minItems: _minItems, minProperties: _minProperties, oneOf, ...rest } = schema;
  const { type, properties, additionalProperties, propertyNames, items, anyOf = oneOf } = rest;
  const part: Record<string, unknown> = rest;
  if (type) part.type = [...new Set([type, "null"].flat())];
  if (rest.enum) part.enum = [...rest.enum, null];
  if (type === "object") {
    const fields = Object.entries(properties ?? {}).map(([name, field]) => [
      name,
      isRecord(field) ? asPart(field) : field,
    ]);
    part.properties = { ...Object.fromEntries(fields), [PATCH]: { $ref: "#/definitions/patch" } };
  }
  if (isRecord(additionalProperties)) part.additionalProperties = asPart(additionalProperties);
  if (propertyNames) part.propertyNames = { anyOf: [propertyNames, { const: PATCH }] };
  if (isRecord(items)) part.items = asPart(items);
  if (anyOf) part.anyOf = anyOf.map(asPart);
  return rest;
}

function choosing(condition: JsonSchema, schema: JsonSchema): JsonSchema {
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
  return { if: condition, then: schema };
}

export function kindSchema(kind: Kind): JsonSchema {
  return withSpecFrom(fileSchemaOf(resourceSchemaOf(kind)), KINDS[kind].specFrom);
}

function fileSchemaOf(schema: z.ZodType): JsonSchema {
  const { $schema: _draft, ...generated } = z.toJSONSchema(schema, { target: "draft-7", io: "input" });
  const $schema: JsonSchema = {
    type: "string",
    description: "Where an editor finds the schema of a JSON file. Slipway passes it over.",
  };
  return { ...generated, properties: { ...generated.properties, extends: EXTENDS, $schema } };
}

/** The readers replace it with a spec before any zod schema sees it. */
function withSpecFrom(schema: JsonSchema, description: string | undefined): JsonSchema {
  if (description === undefined) return schema;
  return {
    ...schema,
    properties: { ...schema.properties, specFrom: { type: "string", minLength: 1, description } },
    required: schema.required?.filter((name) => name !== "spec"),
    oneOf: [{ required: ["spec"] }, { required: ["specFrom"] }],
  };
}
