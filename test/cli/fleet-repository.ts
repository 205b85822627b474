import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { runCli } from "../support/cli.ts";
import { aDoksCluster, pool } from "../support/specs.ts";
import { startWorld, type World } from "../support/world.ts";
import { folderWith } from "./fixtures.ts";

type Document = { kind: string; metadata: { name: string } };

/** Its name up to the first hyphen is its label `env`. */
export const cluster = (name: string, nodes = 1) =>
  aDoksCluster({ nodePools: [pool("web", nodes)] }, { name, labels: { env: name.split("-")[0] } });

export const policy = (...waves: object[]) => ({
  apiVersion: "slipway/v1",
  kind: "RolloutPolicy",
  metadata: { name: "usual" },
  spec: { waves },
});

/** A folder of files, and a service in which they are applied as the set `fleet`. */
export async function fleetRepository(test: TestContext, members: Document[], given?: World) {
  const world = given ?? (await startWorld());
  const cwd = folderWith(test, { "fleet/.keep": "" });
  const pathOf = (name: string) => join(cwd, "fleet", `${name}.json`);
  const write = (...documents: Document[]) => {
    for (const document of documents) writeFileSync(pathOf(document.metadata.name), JSON.stringify(document));
  };
  write(...members);
  for (const member of members) if (member.kind !== "RolloutPolicy") await world.api.apply(member, "?set=fleet");
  const env = { SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
  const slipway = (line: string) => runCli(line.split(" "), { env, cwd });
  return {
    world,
    write,
    slipway,
    remove: (name: string) => rmSync(pathOf(name)),
    plan: (more = "") => slipway(`plan -f fleet --set fleet --prune --out plan.json -o markdown ${more}`.trim()),
    /** The exit code, with what it printed for programs. */
    async merge(more = "") {
      const { code, stdout, stderr } = await slipway(`apply --plan plan.json -o json ${more}`.trim());
      return { code, stderr, ...JSON.parse(stdout) };
    },
    rollout: (id: string) => world.api.ok("GET", `/v1/rollouts/${id}`),
    nodes: () =>
      Object.fromEntries(world.digitalOcean.clusters().map(({ name, node_pools }) => [name, node_pools[0]!.count])),
  };
}
