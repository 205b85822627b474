/** Records what the checked-out code stores: npx tsx test/released/record.ts RELEASE */
import { mkdirSync, writeFileSync } from "node:fs";
import { CPLN_TOKEN } from "../../local/simulators/controlplane/index.ts";
import { SIMULATOR_TOKEN } from "../../local/simulators/digitalocean/index.ts";
import { record, STORES } from "./support/recording.ts";
import { SCENARIOS } from "./support/scenarios.ts";
import { createPinnedWorld } from "./support/world.ts";

/** A line for each item, document, reply and host file. */
function layOut(value: unknown, depth: number, indent = ""): string {
  if (depth === 0 || typeof value !== "object" || Object.keys(value!).length === 0) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const lines = Object.entries(value!).map(([key, child]) => {
    const text = layOut(child, key === "hosts" ? depth + 1 : depth - 1, `${indent}  `);
    return `${indent}  ${isList ? "" : `${JSON.stringify(key)}: `}${text}`;
  });
  return `${isList ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}

const release = process.argv[2];
if (!release) throw new Error("Name the release, such as by its commit.");
const folder = new URL(`${release}/`, STORES);
// This fails for a release that has been recorded.
mkdirSync(folder);
process.env.TABLE = "memory";

for (const [name, { hosts = 0, play }] of Object.entries(SCENARIOS)) {
  const world = await createPinnedWorld(Date.now(), hosts);
  try {
    await world.api.ok("PUT", "/v1/credentials/digitalocean/default", { value: SIMULATOR_TOKEN });
    await world.api.ok("PUT", "/v1/credentials/controlplane/default", { value: CPLN_TOKEN });
    const recording = await record(world, await play(world));
    writeFileSync(new URL(`${name}.json`, folder), `${layOut(recording, 2)}\n`);
  } finally {
    await world.stop();
  }
}
// The steps that were cut may still be waiting.
process.exit();
