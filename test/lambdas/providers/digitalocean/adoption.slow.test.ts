import { describe, expect, it } from "vitest";
import { summariesOf } from "../../../support/api.ts";
import { createByHand, editPool } from "../../../support/by-hand.ts";
import { DAY } from "../../../support/clock.ts";
import {
  BIG,
  liveCluster,
  livePool,
  plainTags,
  REF,
  succeeds,
  worldWith,
  writesTo,
} from "../../../support/digitalocean.ts";
import { aDoksCluster, pool } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";

const ADOPT = "?claim=adopt";
const TERRAFORM_TAG = "terraform:default-node-pool";

async function worldWithTerraformCluster() {
  const world = await startWorld();
  await createByHand(world, "staging", {
    version: "1.33.1-do.2",
    tags: ["Prod"],
    surge_upgrade: true,
    maintenance_policy: { day: "monday", start_time: "03:00" },
    cluster_autoscaler_configuration: { expanders: ["priority"] },
    node_pools: [
      { name: "web", size: "s-2vcpu-4gb", count: 2, tags: [TERRAFORM_TAG], labels: { tier: "web" } },
      {
        name: "jobs",
        ...BIG,
        count: 0,
        auto_scale: true,
        min_nodes: 0,
        max_nodes: 3,
        taints: [{ key: "jobs", value: "", effect: "NoSchedule" }],
      },
    ],
  });
  world.digitalOcean.requests.length = 0;
  return world;
}

const imported = async ({ api }, name: string) =>
  (await api.ok("POST", "/v1/queries/import/doks", { name })).items[0].resource;

describe("a cluster that exists already", () => {
  it("is imported as a spec whose adoption changes only the ownership tag", async () => {
    const world = await worldWithTerraformCluster();
    const before = liveCluster(world);
    const spec = await imported(world, "staging");
    expect((await world.api.apply(spec)).failure!.remedy).toContain("--adopt");
    expect(writesTo(world)).toEqual([]);

    expect(await world.api.apply(spec, ADOPT)).toMatchObject({
      state: "Succeeded",
      plan: { warnings: [expect.stringContaining("not repaired")] },
    });
    const after = liveCluster(world);
    expect({ ...after, tags: [], updated_at: "" }).toEqual({ ...before, tags: [], updated_at: "" });
    expect(after.tags.filter((tag) => !before.tags.includes(tag))).toEqual([expect.stringMatching(/^slipway:/)]);
    expect(plainTags(after.tags)).toEqual(["Prod"]);
    expect(await world.api.status(REF)).toMatchObject({ phase: "Ready", outputs: { monthlyCost: 48 } });
    await world.api.apply(spec);
    expect(writesTo(world)).toEqual(["PUT clusters/ID", "GET credentials"]);
  });

  it("has its differences reported, not repaired, until the spec is applied again", async () => {
    const world = await worldWithTerraformCluster();
    const spec = { version: "1.33", nodePools: [pool("web", 3)], externalNodePools: ["jobs"] };
    const preview = await world.api.follow(
      await world.api.ok("POST", `/v1/previews/${REF}${ADOPT}`, aDoksCluster(spec)),
    );
    expect(summariesOf(preview)).toEqual([expect.stringContaining("Adopt cluster staging"), "Store the kubeconfig"]);
    expect(preview.plan!.warnings).toContain("Left until it is applied again: Change pool web");

    await world.api.apply(aDoksCluster(spec), ADOPT);
    await world.api.apply(aDoksCluster(spec), ADOPT);
    await world.sweep();
    expect([(await world.api.status(REF)).phase, writesTo(world)]).toEqual([
      "Drifted",
      ["PUT clusters/ID", "GET credentials"],
    ]);

    await succeeds(world, spec);
    await editPool(world, "web", { count: 1 });
    await world.sweep();
    expect(livePool(world, "web").count).toBe(3);
  });

  it("keeps Terraform's tag through a change and a swap", async () => {
    const world = await worldWithTerraformCluster();
    const spec = (web: object) => ({ nodePools: [pool("web", 2, web)], externalNodePools: ["jobs"] });
    await world.api.apply(aDoksCluster(spec({})), ADOPT);
    await succeeds(world, spec({ tags: ["new"] }));
    expect(plainTags(livePool(world, "web").tags)).toEqual(["new", TERRAFORM_TAG]);
    await succeeds(world, spec(BIG));
    expect(plainTags(livePool(world, "web").tags)).toEqual([TERRAFORM_TAG]);
  });

  it("is not held on to after an adoption that failed", async () => {
    const world = await worldWithTerraformCluster();
    await createByHand(world, "other");
    world.digitalOcean.failNext({ method: "PUT", with: 403 });
    await world.api.apply(aDoksCluster({ name: "other" }), ADOPT);
    await world.api.apply(aDoksCluster(), ADOPT);
    expect(world.digitalOcean.clusters().map(({ tags }) => tags.join().includes("slipway"))).toEqual([true, false]);
  });

  it("is imported under the name that a Pulumi program or an API request gives it", async () => {
    const world = await startWorld();
    await createByHand(world, "shop--eu");
    expect((await imported(world, "shop--eu")).metadata.name).toBe("shop--eu");
  });

  it("is not adopted from another region", async () => {
    const world = await worldWithTerraformCluster();
    const { failure } = await world.api.apply(aDoksCluster({ region: "ams3" }), ADOPT);
    expect([failure!.message, writesTo(world)]).toEqual([expect.stringContaining("named staging in fra1"), []]);
  });

  it("is found on a later page, or told of by its nearest name (pitfall: only page one is read)", async () => {
    const rateLimit = { perMinute: 1000 };
    const world = await startWorld({ digitalOcean: { rateLimit } });
    const node_pools = [{ name: "web", size: "s-2vcpu-4gb", count: 0 }];
    for (let index = 0; index <= 200; index++) await createByHand(world, `team-${index}`, { node_pools });
    const found = await world.api.ok("POST", "/v1/queries/import/doks", { name: "team-0" });
    expect(found).toMatchObject({
      items: [{ resource: { metadata: { name: "team-0" } } }],
      warnings: [expect.stringContaining("has no nodes")],
    });
    const { body } = await world.api.request("POST", "/v1/queries/import/doks", { name: "teem-0" });
    expect(body).toMatchObject({ status: 404, remedy: 'Did you mean "team-0"?' });
  });
});

describe("another service's cluster", () => {
  async function twoServices() {
    const first = await worldWith();
    const second = await startWorld({ clock: first.clock, env: { DIGITALOCEAN_API_URL: first.digitalOcean.url } });
    return { first, second };
  }

  it("needs a take-over, after which that service writes no more", async () => {
    const { first, second } = await twoServices();
    expect((await second.api.apply(aDoksCluster(), ADOPT)).failure!.remedy).toContain("--take-over");
    await second.api.apply(aDoksCluster(), "?claim=take-over");
    expect((await second.api.status(REF)).phase).toBe("Ready");

    await editPool(first, "web", { count: 1 });
    first.digitalOcean.requests.length = 0;
    first.clock.advance(5 * DAY);
    await first.sweep();
    expect((await first.api.status(REF)).message).toContain("has been taken over");
    expect(await first.api.apply(aDoksCluster())).toMatchObject({ state: "Failed" });
    expect(await first.api.delete(REF)).toMatchObject({ state: "Failed" });
    expect(await first.api.requestDeletion(REF, "?orphan=true")).toMatchObject({ state: "Succeeded" });
    expect(writesTo(first)).toEqual([]);
  });

  it("is not won back by repeating an adoption", async () => {
    const { first, second } = await twoServices();
    await second.api.apply(aDoksCluster(), "?claim=take-over");
    await first.api.apply(aDoksCluster(), "?claim=take-over");
    expect(await second.api.apply(aDoksCluster(), ADOPT)).toMatchObject({ state: "Failed" });
  });

  it("is let go in the middle of an operation", async () => {
    const { first, second } = await twoServices();
    first.digitalOcean.intercept = async ({ method, path }, when) => {
      if (method !== "POST" || !path.endsWith("node_pools") || when !== "after") return;
      await second.api.apply(aDoksCluster(), "?claim=take-over");
    };
    const { failure } = await first.api.apply(aDoksCluster({ nodePools: [pool("web", 2, BIG), pool("jobs", 1)] }));
    expect(failure).toMatchObject({ code: "OwnerChanged" });
    expect(writesTo(first)).not.toContain("DELETE node_pools/ID");
  });
});
