import { describe, expect, it } from "vitest";
import { editPool } from "../../support/by-hand.ts";
import { DAY, HOUR } from "../../support/clock.ts";
import { holdNext, REF, webCount, withWeb, worldWith, writesTo } from "../../support/digitalocean.ts";
import { aDoksCluster, pool } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

const ONE_POOL = { nodePools: [pool("web", 2)] };
/** Adds a pool, and only then resizes the first. */
const TWO_STEPS = aDoksCluster({ nodePools: [pool("web", 1), pool("jobs", 1)] });

describe("a pause", () => {
  it.each([REF, "all"])("of %s holds repairs, upkeep and submissions until it is lifted", async (scope) => {
    const world = await worldWith(ONE_POOL);
    const { api } = world;
    await api.pause(scope);
    await editPool(world, "web", { count: 1 });
    world.digitalOcean.requests.length = 0;
    await world.sweepAfter(4 * DAY);
    expect(await api.status(REF)).toMatchObject({ phase: "Drifted", paused: { by: "tester" } });

    const held = await api.apply(withWeb(3));
    await world.sweepAfter(HOUR);
    expect([held.state, (await api.reconcile(REF)).state, writesTo(world)]).toEqual(["Paused", "Paused", []]);
    expect((await api.list())[0]!.status).toMatchObject({ phase: "Pending", paused: { by: "tester" } });

    await api.resume(scope);
    expect(await api.follow(held)).toMatchObject({ state: "Succeeded" });
    expect([webCount(world), (await api.status(REF)).paused]).toEqual([3, undefined]);
  });

  it("stops a running change after the call that is under way, and ends by itself", async () => {
    const world = await worldWith(ONE_POOL);
    const { api } = world;
    const addition = holdNext(world, "POST");
    const operation = await api.submit(TWO_STEPS);
    await addition.reached;
    await api.pause(REF, { for: "2h" });
    expect(await api.ok("GET", `/v1/operations/${operation.id}`)).toMatchObject({ state: "Running" });
    addition.release();

    expect(await api.follow(operation)).toMatchObject({ state: "Paused" });
    await world.sweepAfter(HOUR);
    expect(writesTo(world)).toEqual(["POST node_pools"]);
    await world.sweepAfter(HOUR);
    expect([(await api.follow(operation)).state, webCount(world)]).toEqual(["Succeeded", 1]);
  });

  it("of the service holds new resources, and leaves a resource's own in place when it is lifted", async () => {
    const { api, digitalOcean, runtime } = await startWorld();
    await api.pause("all");
    for (const name of ["one", "two"]) await api.submit(aDoksCluster({}, { name }));
    await api.pause("doks/two");
    await api.resume("doks/one");
    await runtime.workflows.idle();
    expect(digitalOcean.clusters()).toEqual([]);
    await api.resume("all");
    await runtime.workflows.idle();
    expect(digitalOcean.clusters().map(({ name }) => name)).toEqual(["one"]);
  });

  it("of a prerequisite holds up what depends on it only until it is lifted", async () => {
    const world = await worldWith(ONE_POOL);
    const { api } = world;
    await api.pause(REF);
    const held = await api.submit(withWeb(3));
    const user = await api.apply({ ...aDoksCluster({}, { name: "user" }), dependsOn: [REF] });
    expect(user.failure?.code).toBe("Blocked");
    await api.resume(REF);
    await api.follow(held);
    await world.sweep();
    expect((await api.status("doks/user")).phase).toBe("Ready");
  });

  it.each(["soon", "0s", "900d"])("is refused for %s", async (span) => {
    const { api } = await startWorld();
    expect((await api.request("PUT", "/v1/pauses/all", { for: span })).body.problems).toMatchObject([{ field: "for" }]);
  });
});

describe("cancelling", () => {
  it.each([
    [false, "done"],
    [true, "failed"],
  ])("with now: %s leaves the begun action %s, starts no other, and is not resumed", async (now, state) => {
    const world = await worldWith(ONE_POOL);
    const { api } = world;
    const addition = holdNext(world, "POST");
    const operation = await api.submit(TWO_STEPS);
    await addition.reached;
    await api.cancel(REF, { now });
    addition.release();
    expect(await api.follow(operation)).toMatchObject({ state: "Cancelled", steps: [{ state }, { state: "pending" }] });

    await world.sweepAfter(DAY);
    await api.reconcile(REF);
    expect(writesTo(world)).toEqual(["POST node_pools"]);
    expect(await api.status(REF)).toMatchObject({ phase: "Failed", message: "Cancelled by tester" });
    expect([(await api.apply(TWO_STEPS)).state, webCount(world)]).toEqual(["Succeeded", 1]);
  });

  it("withdraws a deletion that awaits approval, which can then not be approved", async () => {
    const world = await worldWith(ONE_POOL);
    const { api } = world;
    const awaiting = await api.requestDeletion(REF);
    expect(await api.follow(await api.cancel(REF))).toMatchObject({ type: "delete", state: "Cancelled" });
    await world.runtime.workflows.idle();
    expect(await api.status(REF)).toMatchObject({ phase: "Ready" });
    await expect(api.submitApproval(awaiting)).rejects.toThrow("409");
    await expect(api.cancel(REF)).rejects.toThrow("NothingToCancel");
    expect(writesTo(world)).toEqual([]);
  });

  it("withdraws an approved change that a pause holds, and goes back to the applied spec", async () => {
    const world = await worldWith();
    const { api } = world;
    const awaiting = await api.apply(withWeb(2));
    await api.pause(REF);
    await api.submitApproval(awaiting);
    await expect(api.cancel(REF, { operationId: awaiting.id })).rejects.toThrow("gone on to other work");
    expect(await api.follow(await api.cancel(REF))).toMatchObject({ state: "Cancelled" });
    await api.resume(REF);
    await world.sweep();
    expect(await api.get(REF)).toMatchObject({ spec: { nodePools: { length: 2 } }, status: { phase: "Ready" } });
    expect([(await api.apply(withWeb(2))).state, writesTo(world)]).toEqual(["AwaitingApproval", []]);
  });

  it("calls off a change that waits for another try, while upkeep is running", async () => {
    const world = await worldWith({ ...ONE_POOL, kubeconfigExpireSeconds: 3600 });
    const { api, digitalOcean } = world;
    const change = aDoksCluster({ nodePools: [pool("web", 3)], kubeconfigExpireSeconds: 3600 });
    digitalOcean.intercept = ({ method }) => (method === "PUT" ? { status: 503 } : undefined);
    await api.apply(change);
    while (Date.parse((await api.status(REF)).retryAt!) - world.clock.now() < HOUR) await api.reconcile(REF);

    const cancelled = new Promise<{ id: string }>((resolve) => {
      digitalOcean.intercept = async ({ path }) => {
        if (/credentials|kubeconfig/.test(path)) resolve(await api.cancel(REF));
        return undefined;
      };
    });
    await world.sweepAfter(HOUR * 0.75);
    await api.follow(await cancelled);
    digitalOcean.intercept = undefined;
    await world.sweepAfter(DAY);
    expect([webCount(world), (await api.status(REF)).message]).toEqual([2, "Cancelled by tester"]);
  });

  it("leaves a first apply undone", async () => {
    const { api, digitalOcean, sweep } = await startWorld();
    await api.pause("all");
    await api.submit(withWeb(1));
    await api.follow(await api.cancel(REF));
    await api.resume("all");
    await sweep();
    expect([(await api.reconcile(REF)).state, digitalOcean.clusters()]).toEqual(["Cancelled", []]);
  });
});
