import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import type { TrafficMessage } from "../../../local/simulators/http.ts";
import { problemsWith } from "./contract.ts";
import { correctControlPlane } from "./controlplane-overlay.ts";
import { at, type Schema } from "./openapi.ts";

/** The operator's schema for a secret is not the shape on the wire. */
const KINDS = ["mk8s", "gvc", "location"];
const WRITE_PATH = new RegExp(`^/org/[^/]+/(${KINDS.join("|")})(/[^-/][^/]*)?$`);
const OPERATOR = /^\$(replace|append|drop|patch)\//;

/** Checks the bodies of writes against the schemas of Control Plane's Kubernetes operator. */
export function loadContract(folder: string): { violations(message: TrafficMessage): string[] } {
  const { schemas } = JSON.parse(readFileSync(join(folder, "controlplane-crd-schemas.json"), "utf8"));
  correctControlPlane(schemas);
  const ajv = new Ajv({ allErrors: true, strict: false });
  for (const kind of KINDS) ajv.addSchema(closed(at(schemas, kind)), kind);

  return {
    violations({ kind: direction, method, path, body }) {
      const kind = WRITE_PATH.exec(path.split("?")[0] ?? "")?.[1];
      const isWrite = direction === "request" && ["POST", "PUT", "PATCH"].includes(method);
      const validate = isWrite && kind && ajv.getSchema(kind);
      if (!validate) return [];
      const problems = problemsWith(validate, method === "PATCH" ? valuesSetBy(body) : body, "body");
      return problems.map((problem) => `request ${method} ${path}: ${problem}`);
    },
  };
}

/** Refuses unknown fields, in objects that have none, such as a toggle, as well. */
function closed(schema: Schema): Schema {
  if (schema.items) return { ...schema, items: closed(schema.items) };
  if (schema.type !== "object") return schema;
  const { properties = {}, additionalProperties: others = false } = schema;
  return {
    ...schema,
    properties: Object.fromEntries(Object.entries(properties).map(([name, property]) => [name, closed(property)])),
    additionalProperties: typeof others === "object" ? closed(others as Schema) : others,
  };
}

/** A patch as a partial object, which the schemas can check because they require nothing. */
function valuesSetBy(patch: unknown): unknown {
  if (typeof patch !== "object" || patch === null || Array.isArray(patch)) return patch;
  const entries = Object.entries(patch).flatMap(([written, value]) => {
    const key = written.replace(OPERATOR, "");
    if (value === null) return [];
    // Items may be dropped by name, so only the list's own name can be checked.
    if (written.startsWith("$drop/")) return [[key, []]];
    return [[key, key === written ? valuesSetBy(value) : value]];
  });
  return Object.fromEntries(entries);
}
