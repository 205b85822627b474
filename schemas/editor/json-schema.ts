import * as z from "zod";
import { fieldOf } from "../kinds/controlplane/traits.ts";
import { KIND_NAMES, type Kind } from "../kinds/registry.ts";
import { API_VERSION, resourceSchemaOf } from "../kinds/resource.ts";
import { descriptionOf } from "./descriptions.ts";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** The draft that editors know best. */
const DRAFT = "http://json-schema.org/draft-07/schema#";

/** What people may write for one kind, or for any. Rules across fields are beyond it. */
export function jsonSchemaOf(kind?: Kind): JsonSchema {
  const resource = { $ref: "#/definitions/resource" };
  return {
    $schema: DRAFT,
    title: `Slipway ${kind ?? "resource"}`,
    ...choosing({ type: "array" }, { items: resource }),
    else: resource,
    definitions: { resource: kind ? schemaOfKind(kind) : schemaOfAnyKind() },
  };
}

/** With alternatives in place of conditions, an editor would offer every kind's fields and report every kind's errors. */
function schemaOfAnyKind(): JsonSchema {
  return {
    type: "object",
    required: ["apiVersion", "kind"],
    properties: { apiVersion: { const: API_VERSION }, kind: { enum: [...KIND_NAMES] } },
    allOf: KIND_NAMES.map((kind) =>
      choosing({ required: ["kind"], properties: { kind: { const: kind } } }, schemaOfKind(kind)),
    ),
  };
}

function choosing(condition: JsonSchema, schema: JsonSchema): JsonSchema {
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
  return { if: condition, then: schema };
}

function schemaOfKind(kind: Kind): JsonSchema {
  const { $schema: _draft, ...generated } = z.toJSONSchema(resourceSchemaOf(kind), {
    target: "draft-7",
    io: "input",
    override({ zodSchema, jsonSchema }) {
      if (zodSchema instanceof z.ZodObject && fieldOf(zodSchema).choice) {
        Object.assign(jsonSchema, { minProperties: 1, maxProperties: 1 });
      }
    },
  });
  const schema = { ...generated, properties: { ...generated.properties, $schema: { type: "string" as const } } };
  return described(kind === "K0sCluster" ? withSpecFrom(schema) : schema, kind, []);
}

/** The readers replace it with a spec before any zod schema sees it. */
function withSpecFrom({ properties, required = [], ...rest }: JsonSchema): JsonSchema {
  return {
    ...rest,
    properties: { ...properties, specFrom: { type: "string", minLength: 1 } },
    required: required.filter((name) => name !== "spec"),
    oneOf: [{ required: ["spec"] }, { required: ["specFrom"] }],
  };
}

function described(schema: JsonSchema, kind: Kind, path: readonly string[]): JsonSchema {
  const { properties, items, additionalProperties, anyOf, allOf } = schema;
  const inner = (each: JsonSchema): JsonSchema => described(each, kind, path);
  const field = ([name, each]: [string, JsonSchema | boolean]): [string, JsonSchema | boolean] => {
    if (typeof each === "boolean") return [name, each];
    const description = descriptionOf(kind, [...path, name]);
    return [name, { ...(description && { description }), ...described(each, kind, [...path, name]) }];
  };
  return {
    ...schema,
    ...(properties && { properties: Object.fromEntries(Object.entries(properties).map(field)) }),
    ...(typeof items === "object" && !Array.isArray(items) && { items: inner(items) }),
    ...(typeof additionalProperties === "object" && { additionalProperties: inner(additionalProperties) }),
    ...(anyOf && { anyOf: anyOf.map(inner) }),
    ...(allOf && { allOf: allOf.map(inner) }),
  };
}
