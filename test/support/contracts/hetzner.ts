import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Contract } from "./contract.ts";
import type { Document } from "./openapi.ts";

/** The document is OpenAPI 3.1, but has no keyword that the older JSON Schema lacks. */
export function loadContract(folder: string): Contract {
  const document: Document = JSON.parse(readFileSync(join(folder, "hetzner-openapi.json"), "utf8"));
  const paths = Object.entries(document.paths).map(([path, operations]) => [`/v1${path}`, operations]);
  return new Contract({ ...document, paths: Object.fromEntries(paths) });
}
