import * as z from "zod";
import { KIND_NAMES, KINDS, type Kind } from "./registry.ts";
import { API_VERSION, resourceSchemaOf } from "./resource.ts";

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
    definitions: { resource: kind ? kindSchema(kind) : anyKindSchema() },
  };
}

/** With alternatives in place of conditions, an editor would offer every kind's fields and report every kind's errors. */
function anyKindSchema(): JsonSchema {
  return {
    type: "object",
    required: ["apiVersion", "kind"],
    properties: { apiVersion: { const: API_VERSION }, kind: { enum: [...KIND_NAMES] } },
    allOf: KIND_NAMES.map((kind) =>
      choosing({ required: ["kind"], properties: { kind: { const: kind } } }, kindSchema(kind)),
    ),
  };
}

function choosing(condition: JsonSchema, schema: JsonSchema): JsonSchema {
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
  return { if: condition, then: schema };
}

export function kindSchema(kind: Kind): JsonSchema {
  const { $schema: _draft, ...generated } = z.toJSONSchema(resourceSchemaOf(kind), { target: "draft-7", io: "input" });
  const $schema: JsonSchema = {
    type: "string",
    description: "Where an editor finds the schema of a JSON file. Slipway passes it over.",
  };
  return withSpecFrom({ ...generated, properties: { ...generated.properties, $schema } }, KINDS[kind].specFrom);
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
