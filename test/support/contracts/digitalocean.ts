import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Contract } from "./contract.ts";
import { correctDigitalOcean } from "./digitalocean-overlay.ts";

export function loadContract(folder: string): Contract {
  const read = (file: string) => JSON.parse(readFileSync(join(folder, file), "utf8"));
  // Two extracts of one document, which agree where they overlap.
  const [document, machines] = [read("digitalocean-openapi.json"), read("digitalocean-machines-openapi.json")];
  for (const [path, operations] of Object.entries<object>(machines.paths))
    document.paths[path] = { ...operations, ...document.paths[path] };
  for (const [section, parts] of Object.entries<object>(machines.components))
    document.components[section] = { ...parts, ...document.components[section] };
  correctDigitalOcean(document);
  return new Contract(document);
}
