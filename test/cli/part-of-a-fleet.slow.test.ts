import { expect, it } from "vitest";
import { anAddOn } from "../kubernetes/addons/support.ts";
import { clusterOn } from "../support/k0s.ts";
import { aConfigMap } from "../support/kubernetes/manifests.ts";
import { startWorld } from "../support/world.ts";
import { cluster, fleetRepository, policy } from "./fleet-repository.ts";

const site = (ref: string, name: string, data = {}) =>
  anAddOn([{ ...aConfigMap("site"), data }], { cluster: ref }, { name });

it("-l takes add-ons with their cluster, and prunes only what it selects", async (test) => {
  const names = ["dev", "dev-old", "prod", "prod-old", "dev-moved"];
  const repo = await fleetRepository(test, [...names.map((name) => cluster(name)), site("doks/dev", "site")]);
  for (const name of ["dev-old", "prod-old"]) repo.remove(name);
  const moved = { ...cluster("dev-moved"), metadata: { name: "dev-moved", labels: { env: "prod" } } };
  repo.write(cluster("dev", 2), cluster("prod", 2), site("doks/dev", "site", { a: "1" }), moved);
  expect((await repo.plan("-l env=dev")).stdout).toMatch(/Only what matches `env=dev`.*`addon\/site` \| update/s);
  expect((await repo.merge("--allow-destructive")).code).toBe(0);
  expect(repo.nodes()).toEqual({ dev: 2, prod: 1, "prod-old": 1, "dev-moved": 1 });
  expect((await repo.plan("-l env=stage")).stderr).toContain("No resource matches env=stage");
});

it("--skip-unreachable applies the rest, prunes nothing, and leaves out what nobody has reviewed", async (test) => {
  const world = await startWorld({ hosts: 1 });
  const edge = clusterOn(world, ["single"]);
  const repo = await fleetRepository(test, [edge, site("k0s/edge", "site"), cluster("dev"), cluster("old")], world);
  const user = (nodes: number) => ({ ...cluster("user", nodes), dependsOn: ["k0s/edge"] });
  repo.write(cluster("dev", 2), user(1), { ...edge, metadata: { name: "edge", labels: { a: "1" } } });
  repo.remove("old");
  await world.hosts[0]!.powerOff();
  expect((await repo.plan()).code).toBe(1);
  expect((await repo.slipway("plan -f fleet/edge.json --skip-unreachable")).code).toBe(1);

  const { code, stdout, stderr } = await repo.plan("--skip-unreachable");
  expect([code, stderr]).toEqual([0, expect.stringMatching(/LEFT OUT: 4 resources.*k0s\/edge: Cannot reach/s)]);
  expect(stdout).toMatch(/Left out, and not applied by this plan: .*`k0s\/edge`/);
  await world.hosts[0]!.powerOn();
  const merged = await repo.slipway("apply --plan plan.json --allow-destructive -o json");
  const states = JSON.parse(merged.stdout).map(({ resource, state }) => `${resource.name} ${state}`);
  expect([merged.code, states.sort()]).toEqual([
    0,
    ["dev Succeeded", "edge Skipped", "old Skipped", "site Skipped", "user Skipped"],
  ]);
  expect([repo.nodes(), (await world.api.get("k0s/edge")).metadata.generation]).toEqual([{ dev: 2, old: 1 }, 1]);
});

it("--skip-unreachable does not get round a rollout that has yet to see the skipped cluster through", async (test) => {
  const world = await startWorld({ hosts: 1 });
  const edge = clusterOn(world, ["single"]);
  const repo = await fleetRepository(test, [policy({ gate: "manual" }), edge, cluster("prod")], world);
  repo.write({ ...edge, metadata: { name: "edge", labels: { a: "1" } } }, cluster("prod", 2));
  await repo.plan();
  const { id } = await repo.merge();
  await world.hosts[0]!.powerOff();
  repo.write(cluster("prod", 3));
  expect((await repo.plan("--skip-unreachable")).stderr).toContain(`replace rollout ${id}, but leaves out k0s/edge`);
});
