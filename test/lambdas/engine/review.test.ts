import { describe, expect, it } from "vitest";
import type { Operation } from "../../../schemas/api/bodies.ts";
import { changesOf, type Document, refOf } from "../../support/api.ts";
import { editPool } from "../../support/by-hand.ts";
import { MINUTE } from "../../support/clock.ts";
import { holdNext, livePool, REF, worldWith, writesTo } from "../../support/digitalocean.ts";
import { aDoksCluster, aK0sCluster, pool } from "../../support/specs.ts";
import { startWorld, type World } from "../../support/world.ts";

const scaled = (count: number) => aDoksCluster({ nodePools: [pool("web", count), pool("jobs", 1)] });
const heldTo = ({ fingerprint }: Operation) => `?fingerprint=${fingerprint}`;
const review = async ({ api }: World, document: Document) => heldTo(await api.preview(document));
const changed = { state: "Failed", failure: { code: "PlanChanged" } };

describe("a submission with a preview's fingerprint", () => {
  it("is refused for another spec, generation or service, and may be sent twice", async () => {
    const [world, other] = await Promise.all([startWorld(), startWorld()]);
    const query = await review(world, scaled(2));
    const refusal = async ({ api }: World, document: Document) =>
      (await api.request("PUT", `/v1/resources/${REF}${query}`, document)).body;
    const outdated = { status: 409, code: "PlanOutdated" };
    expect(await refusal(other, scaled(2))).toMatchObject(outdated);
    expect(await refusal(world, scaled(3))).toMatchObject(outdated);

    const creation = holdNext(world, "POST");
    await world.api.submit(scaled(2), query);
    await creation.reached;
    const repeated = await world.api.submit(scaled(2), query);
    creation.release();
    expect(await world.api.follow(repeated)).toMatchObject({ state: "Succeeded", resource: { generation: 1 } });
    expect(await refusal(world, scaled(2))).toMatchObject(outdated);
    expect(await world.api.preview(scaled(2))).toMatchObject({ upToDate: true });
  });

  it("does nothing after drift, whoever tries again, until it is applied anew", async () => {
    const world = await worldWith();
    const query = await review(world, scaled(3));
    await editPool(world, "jobs", { count: 4 });
    world.digitalOcean.requests.length = 0;

    expect(await world.api.apply(scaled(3), query)).toMatchObject(changed);
    expect(await world.api.reconcile(REF)).toMatchObject(changed);
    await world.sweepAfter(60 * MINUTE);
    expect(writesTo(world)).toEqual([]);
    expect(await world.api.apply(scaled(3))).toMatchObject({ state: "Succeeded" });
  });

  it("resumes what was reviewed, but takes on no drift that came meanwhile", async () => {
    const world = await worldWith();
    const { api, digitalOcean } = world;
    const resized = aDoksCluster({ nodePools: [pool("web", 2, { size: "s-4vcpu-8gb" }), pool("jobs", 1)] });
    digitalOcean.intercept = ({ method }, when) =>
      method === "DELETE" && when === "before" ? { status: 503 } : undefined;
    expect(await api.apply(resized, await review(world, resized))).toMatchObject({ state: "Failed" });
    digitalOcean.intercept = undefined;

    await editPool(world, "jobs", { count: 4 });
    await world.sweepAfter(10 * MINUTE);
    expect((await api.status(REF)).failure).toMatchObject({
      code: "PlanChanged",
      message: expect.stringContaining("Scale pool jobs"),
    });
    expect(livePool(world, "jobs").count).toBe(4);

    await editPool(world, "jobs", { count: 1 });
    expect(await api.reconcile(REF)).toMatchObject({ state: "Succeeded" });
    expect(livePool(world, "web").size).toBe("s-4vcpu-8gb");
  });

  it("is still held to it when the approval comes", async () => {
    const world = await worldWith();
    const dropped = aDoksCluster({ nodePools: [pool("web", 2)] });
    const waiting = await world.api.apply(dropped, await review(world, dropped));
    expect(waiting.state).toBe("AwaitingApproval");
    await editPool(world, "web", { count: 5 });
    expect(await world.api.approve(waiting)).toMatchObject(changed);
    expect(livePool(world, "jobs")).toBeDefined();
  });

  it("builds a k0s cluster, which had no uid when it was planned", async () => {
    const world = await startWorld({ hosts: 2 });
    const cluster = aK0sCluster(world.fleet, ["controller", "worker"]);
    expect(await world.api.apply(cluster, await review(world, cluster))).toMatchObject({ state: "Succeeded" });
  });
});

describe("a member of a set", () => {
  it("stays one without a set or after a cancelled move, and only its own set prunes it", async () => {
    const { api } = await startWorld();
    const setOf = async () => (await api.get(REF)).metadata.set;
    await api.apply(scaled(2), "?set=blue");
    await api.apply(scaled(3));
    expect(await setOf()).toBe("blue");

    await api.apply(aDoksCluster({ nodePools: [pool("web", 3)] }), "?set=green");
    await api.follow(await api.cancel(REF));
    expect(await setOf()).toBe("blue");

    const move = await api.follow(await api.ok("POST", `/v1/previews/${refOf(scaled(3))}?set=green`, scaled(3)));
    expect(changesOf(move)).toContainEqual({ field: "set", from: "blue", to: "green" });
    await api.apply(scaled(3), "?set=green");
    expect((await api.request("DELETE", `/v1/resources/${REF}?set=blue`)).body).toMatchObject({ code: "NotInSet" });
  });
});
