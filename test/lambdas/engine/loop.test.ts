import { describe, expect, it } from "vitest";
import { summariesOf } from "../../support/api.ts";
import { editPool } from "../../support/by-hand.ts";
import { DAY, MINUTE } from "../../support/clock.ts";
import { holdNext, REF, webCount, withWeb } from "../../support/digitalocean.ts";
import { startWorld } from "../../support/world.ts";

describe("one writer", () => {
  it("applies a change after the running operation, and only the newest", async () => {
    const world = await startWorld();
    const { api } = world;
    const create = holdNext(world, "POST");
    const first = await api.submit(withWeb(1));
    await create.reached;
    const second = await api.submit(withWeb(2));
    const third = await api.submit(withWeb(3));
    expect(third.state).toBe("Queued");
    create.release();

    const states = await Promise.all(
      [first, second, third].map(async (operation) => (await api.follow(operation)).state),
    );
    expect(states).toEqual(["Succeeded", "Superseded", "Succeeded"]);
    expect(webCount(world)).toBe(3);
  });

  it("gives each of many simultaneous submissions a generation, and ends at the last", async () => {
    const world = await startWorld();
    const counts = Array.from({ length: 12 }, (_, index) => index + 1);
    const operations = await Promise.all(counts.map((count) => world.api.submit(withWeb(count))));
    await world.runtime.workflows.idle();
    const generations = operations.map(({ resource }) => resource.generation);
    expect(generations.toSorted((a, b) => a - b)).toEqual(counts);
    expect(world.digitalOcean.clusters()).toHaveLength(1);
    expect(webCount(world)).toBe(counts[generations.indexOf(12)]);
  });

  it("leaves a live lease alone, and stops a run whose lease was taken over", async () => {
    const world = await startWorld();
    const { api, digitalOcean } = world;
    await api.apply(withWeb(1));
    const read = holdNext(world, "GET");
    const operation = await api.submit(withWeb(2));
    await read.reached;

    const requests = digitalOcean.requests.length;
    await api.ok("POST", `/v1/checks/${REF}`);
    await world.runtime.workflows.startReconcile({ operationId: operation.id, runId: "duplicate" });
    expect((await api.ok("GET", `/v1/operations/${operation.id}`)).state).toBe("Running");
    expect(digitalOcean.requests).toHaveLength(requests);

    world.clock.advance(25 * MINUTE);
    expect(await api.reconcile(REF)).toMatchObject({ id: operation.id, state: "Succeeded" });
    await api.apply(withWeb(3));
    read.release();
    await world.runtime.workflows.idle();
    expect(webCount(world)).toBe(3);
  });

  it("makes a new cluster for a spec that arrives during the deletion of the old one", async () => {
    const world = await startWorld();
    const { api } = world;
    await api.apply(withWeb(1));
    const before = await api.get(REF);
    const deletion = holdNext(world, "DELETE");
    await api.submitApproval(await api.requestDeletion(REF));
    await deletion.reached;
    const operation = await api.submit(withWeb(1));
    deletion.release();

    expect(await api.follow(operation)).toMatchObject({ state: "Succeeded" });
    const after = await api.get(REF);
    expect(after.metadata.uid).not.toBe(before.metadata.uid);
    expect(after.status.outputs.id).not.toBe(before.status.outputs.id);
  });
});

it("calls a preview up to date only when submitting it would change nothing, not even the status", async () => {
  const world = await startWorld();
  const { api } = world;
  const spec = withWeb(1, { drift: "report" });
  const isUpToDate = async (other = spec) => (await api.preview(other)).upToDate ?? false;
  await api.apply(spec);
  expect([await isUpToDate(), await isUpToDate(withWeb(1))]).toEqual([true, false]);

  await editPool(world, "web", { count: 2 });
  expect(await isUpToDate()).toBe(false);
  await world.sweep();
  await editPool(world, "web", { count: 1 });
  expect([(await api.status(REF)).phase, await isUpToDate()]).toEqual(["Drifted", false]);
});

describe("accepted work", () => {
  it("is finished by the sweep when its execution could not be started", async () => {
    const world = await startWorld();
    world.runtime.workflows.startReconcile = () => Promise.reject(new Error("Step Functions is down"));
    await world.api.submit(withWeb(1));
    expect(await world.api.status(REF)).toMatchObject({ phase: "Pending" });
    await world.restart();
    await world.sweep();
    expect(await world.api.status(REF)).toMatchObject({ phase: "Ready" });
  });

  it("fails visibly when a step keeps crashing, and can be tried again", async () => {
    const world = await startWorld();
    const { api, storage } = world;
    await world.restart({
      ...storage,
      vault: { ...storage.vault, put: () => Promise.reject(new RangeError("disk full")) },
    });
    expect((await api.apply(withWeb(1))).failure).toMatchObject({
      code: "StepCrashed",
      message: expect.stringContaining("RangeError"),
    });
    await world.restart();
    expect(await api.reconcile(REF)).toMatchObject({ type: "apply", state: "Succeeded" });
  });

  it("fails, naming the field, when a value will not stay", async () => {
    const world = await startWorld();
    const { api, digitalOcean, logs } = world;
    await api.apply(withWeb(1));
    const done = () => logs.filter(({ message }) => message === "Action done").length;
    const doneBefore = done();
    digitalOcean.intercept = async ({ method }) => {
      if (method === "GET" && done() > doneBefore && webCount(world) !== 1) await editPool(world, "web", { count: 1 });
      return undefined;
    };
    const { failure } = await api.apply(withWeb(2));
    expect(failure).toMatchObject({
      code: "NotConverging",
      message: expect.stringContaining("nodePools.web.nodeCount"),
    });
  });
});

describe("approval", () => {
  it("is waited for, by the sweep too, and is recorded", async () => {
    const world = await startWorld();
    const { api, digitalOcean } = world;
    await api.apply(withWeb(1));
    const awaiting = await api.requestDeletion(REF);
    await world.sweep();
    await api.reconcile(REF);
    expect(await api.status(REF)).toMatchObject({
      phase: "AwaitingApproval",
      awaiting: [{ summary: "Delete cluster staging" }],
    });
    expect(digitalOcean.clusters()).toHaveLength(1);
    expect(await api.approve(awaiting)).toMatchObject({ state: "Succeeded", approvedBy: "tester" });
  });

  it("covers only its own resource, generation and actions", async () => {
    const { api, digitalOcean } = await startWorld();
    await api.apply(withWeb(1));
    const { resource, plan } = await api.requestDeletion(REF);
    const right = { uid: resource.uid, generation: resource.generation, actions: [plan!.stages[0]!.actions[0]!.key] };
    const approve = (change: object) => api.request("POST", `/v1/approvals/${REF}`, { ...right, ...change });

    expect((await approve({ uid: "another" })).status).toBe(409);
    expect(await api.follow((await approve({ actions: ["delete:another"] })).body)).toMatchObject({
      state: "AwaitingApproval",
    });
    await api.apply(withWeb(1));
    expect((await approve({})).body.code).toBe("ApprovalOutdated");
    expect((await approve({ generation: right.generation + 1 })).body.code).toBe("NothingToApprove");
    expect(digitalOcean.clusters()).toHaveLength(1);
  });

  it("still covers the remainder after a failure", async () => {
    const { api, digitalOcean } = await startWorld();
    await api.apply(withWeb(1));
    digitalOcean.failNext({ method: "DELETE", with: 403 });
    expect(await api.delete(REF)).toMatchObject({ state: "Failed" });
    expect(await api.reconcile(REF)).toMatchObject({ state: "Succeeded" });
    expect(digitalOcean.clusters()).toEqual([]);
  });

  it("cannot get past protect, which still allows updates", async () => {
    const world = await startWorld();
    await world.api.apply(withWeb(1, { protect: true }));
    expect((await world.api.request("DELETE", `/v1/resources/${REF}`)).body).toMatchObject({
      status: 409,
      code: "Protected",
    });
    await world.api.apply(withWeb(2, { protect: true }));
    expect(webCount(world)).toBe(2);
  });
});

describe("the sweep", () => {
  it.each([
    { drift: "repair", live: 1, phase: "Ready", count: 2 },
    { drift: "repair", live: 3, phase: "Drifted", count: 3 },
    { drift: "report", live: 1, phase: "Drifted", count: 1 },
    { drift: "ignore", live: 1, phase: "Ready", count: 1 },
  ])("under $drift, takes a pool of 2 found at $live to $count, as $phase", async ({ drift, live, phase, count }) => {
    const world = await startWorld();
    await world.api.apply(withWeb(2, { drift }));
    await editPool(world, "web", { count: live });
    await world.sweep();
    expect([(await world.api.status(REF)).phase, webCount(world)]).toEqual([phase, count]);
    expect(await world.api.history(REF)).toHaveLength(count === live ? 1 : 2);
  });

  it("announces a phase when it is reached, and not again", async () => {
    const world = await startWorld();
    await world.api.apply(withWeb(2, { drift: "report" }));
    await editPool(world, "web", { count: 1 });
    await world.sweep();
    await world.sweep();
    await world.api.reconcile(REF);
    await world.api.requestDeletion(REF);
    await world.runtime.workflows.idle();
    const phases = world.logs.filter(({ message }) => message === "Phase reached").map(({ phase }) => phase);
    expect(phases).toEqual(["Ready", "Drifted", "AwaitingApproval"]);
  });

  it("does not recreate a cluster that vanished, but an apply does", async () => {
    const { api, digitalOcean, sweep } = await startWorld();
    await api.apply(withWeb(1));
    digitalOcean.removeCluster("staging");
    await sweep();
    await api.reconcile(REF);
    expect([(await api.status(REF)).phase, digitalOcean.clusters()]).toEqual(["Drifted", []]);
    expect(summariesOf(await api.apply(withWeb(1)))).toContain("Create cluster staging in fra1");
    expect(await api.kubeconfig(REF)).toContain(digitalOcean.clusters()[0]!.id);
  });

  it("calls a failed read Degraded, and recovers", async () => {
    const { api, digitalOcean, sweep } = await startWorld();
    await api.apply(withWeb(1));
    digitalOcean.failNext({ method: "GET", path: /clusters/, with: 500 });
    await sweep();
    expect(await api.status(REF)).toMatchObject({ phase: "Degraded", failure: { code: "DigitalOceanUnavailable" } });
    await sweep();
    expect(await api.status(REF)).toEqual(expect.not.objectContaining({ failure: expect.anything() }));
  });

  it("keeps repairing what was applied while a newer spec has done nothing", async () => {
    const world = await startWorld();
    await world.api.apply(withWeb(2));
    await world.api.requestDeletion(REF);
    await editPool(world, "web", { count: 1 });
    await world.sweep();
    expect([(await world.api.status(REF)).phase, webCount(world)]).toEqual(["AwaitingApproval", 2]);
  });

  it("keeps the kubeconfig fresh while a deletion waits for approval", async () => {
    const { api, clock, digitalOcean, sweep } = await startWorld();
    await api.apply(withWeb(1));
    await api.requestDeletion(REF);
    clock.advance(5 * DAY);
    await sweep();
    expect([(await api.status(REF)).phase, digitalOcean.mintedTokens().length]).toEqual(["AwaitingApproval", 2]);
  });
});
