import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Contract } from "./contract.ts";
import { at, type Document } from "./openapi.ts";

/** They are declared as text. Their descriptions allow an ID too, which Hetzner's own client sends as a number. */
const ID_OR_NAME = {
  "/servers": ["location", "server_type", "image", "ssh_keys"],
  "/load_balancers": ["location", "load_balancer_type"],
};

/** The document is OpenAPI 3.1, but has no keyword that the older JSON Schema lacks. */
export function loadContract(folder: string): Contract {
  const document: Document = JSON.parse(readFileSync(join(folder, "hetzner-openapi.json"), "utf8"));
  for (const [path, names] of Object.entries(ID_OR_NAME)) {
    const body = at(document.paths, path, "post", "requestBody", "content", "application/json", "schema");
    for (const field of names.map((name) => at(body, "properties", name)))
      (field.items ?? field).type = ["string", "integer"];
  }
  // hcloud 2.27, which is newer than the document, expects an action here, as for a server.
  const repliesToDelete = (path: string) => at<Record<string, unknown>>(document.paths, path, "delete", "responses");
  repliesToDelete("/load_balancers/{id}")[200] = at(repliesToDelete("/servers/{id}"), "200");
  const paths = Object.entries(document.paths).map(([path, operations]) => [`/v1${path}`, operations]);
  return new Contract({ ...document, paths: Object.fromEntries(paths) });
}
