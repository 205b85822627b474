import { it } from "vitest";
import { Document, type Node, visit } from "yaml";
import { startWorld } from "../support/world.ts";
import { expectSnapshot } from "./support/snapshot.ts";

/** In characters of JSON. */
const [LONGEST_ON_A_LINE, LEAST_SHARED] = [100, 300];

/** The whole document, with each large schema written once. An anchor is named for the key where it first appears. */
function compactYaml(value: object): string {
  const document = new Document(value);
  const firsts = new Map<string, { node: Node; name: string }>();
  visit(document, {
    Collection(_key, node, path) {
      const json = JSON.stringify(node);
      node.flow = json.length <= LONGEST_ON_A_LINE;
      if (json.length < LEAST_SHARED) return undefined;
      const first = firsts.get(json);
      if (first) return document.createAlias(first.node as typeof node, first.name);
      const { key = "item" } = path.at(-1) as { key?: unknown };
      firsts.set(json, { node, name: String(key).replace(/\W/g, "") });
      return undefined;
    },
  });
  return document.toString({ lineWidth: 0 });
}

it("keeps the OpenAPI document", async () => {
  const { api } = await startWorld();
  expectSnapshot("openapi.yaml", compactYaml(await api.ok("GET", "/v1/openapi.json")));
});
