import { describe, expect, it } from "vitest";
import type { ServiceEvent } from "../../../lambdas/engine/ports.ts";
import { editPool } from "../../support/by-hand.ts";
import { HOUR, MINUTE } from "../../support/clock.ts";
import { holdNext, REF, webCount, withWeb, worldWith } from "../../support/digitalocean.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

describe("history", () => {
  it("calls a repair a repair", async () => {
    const world = await worldWith();
    await editPool(world, "web", { count: 1 });
    await world.sweepAfter(MINUTE);
    const [repair] = await world.api.history(REF);
    expect(repair).toMatchObject({ type: "check", isRepair: true, message: "Repaired: Scale pool web to 2" });
  });

  it.each([
    ["was approved by tester", (api, operation) => api.approve(operation)],
    ["was cancelled", async (api) => api.follow(await api.cancel(REF))],
    ["a later request took its place", (api) => api.apply(aDoksCluster())],
  ])("says of what awaited approval that it %s", async (fate, settle) => {
    const { api } = await worldWith();
    const operation = await api.apply(withWeb(2));
    const told = async () => (await api.history(REF)).find(({ id }) => id === operation.id);
    expect(await told()).toMatchObject({ state: "AwaitingApproval" });
    await settle(api, operation);
    expect(await told()).toMatchObject({ state: "Superseded", message: expect.stringContaining(fate) });
  });

  it("keeps the steps that ran before a pause", async () => {
    const world = await startWorld();
    const { api, runtime, clock } = world;
    const creation = holdNext(world, "POST");
    const operation = await api.submit(aDoksCluster());
    await creation.reached;
    await api.pause(REF);
    creation.release();
    await runtime.workflows.idle();
    clock.advance(HOUR);
    await api.resume(REF);
    const { state, steps } = await api.follow(operation);
    expect([state, steps[0]]).toMatchObject([
      "Succeeded",
      { summary: expect.stringMatching(/^Create/), state: "done" },
    ]);
  });
});

describe("a cluster that was deleted at the provider", () => {
  it("is told from other drift, in its status, its event, a check and a probe", async () => {
    const events: ServiceEvent[] = [];
    const world = await startWorld({ telemetry: { count() {}, publish: async (event) => void events.push(event) } });
    const { api, digitalOcean } = world;
    await api.apply(withWeb(2, { drift: "report" }));
    await editPool(world, "web", { count: 1 });
    await world.sweepAfter(MINUTE);
    digitalOcean.removeCluster(digitalOcean.clusters()[0]!.id);
    await world.sweepAfter(HOUR);

    const vanished = { failure: { code: "Vanished" } };
    expect(events.slice(1)).toMatchObject([
      { phase: "Drifted", code: undefined },
      { phase: "Drifted", code: "Vanished" },
    ]);
    expect(await api.status(REF)).toMatchObject(vanished);
    expect(await api.reconcile(REF)).toMatchObject({ state: "Failed", ...vanished });
    expect(await api.follow(await api.ok("POST", `/v1/probes/${REF}`))).toMatchObject({ state: "Failed", ...vanished });
  });
});

describe("a record that cannot be read", () => {
  it("is listed as such, and keeps no other from being listed, applied or resumed", async () => {
    const world = await worldWith();
    const { api, storage } = world;
    await storage.table.put(
      { pk: "resources", sk: "DigitalOceanCluster/torn", version: "1", body: '{"form' },
      undefined,
    );
    await world.restart();
    const failures = (await api.list()).map(({ metadata, status }) => [metadata.name, status.failure?.code]);
    expect(failures).toEqual([
      ["staging", undefined],
      ["torn", "RecordDamaged"],
    ]);
    await api.resume("all");
    expect((await api.apply({ ...aDoksCluster({}, { name: "user" }), dependsOn: [REF] })).state).toBe("Succeeded");
  });
});

describe("a preview under a rate limit", () => {
  it("says at once why it waits", async () => {
    const { api, digitalOcean } = await worldWith();
    let id: string | undefined;
    const notes: unknown[] = [];
    digitalOcean.intercept = async (_request, when) => {
      if (when !== "before") return undefined;
      if (id) notes.push((await api.ok("GET", `/v1/operations/${id}`)).steps[0]?.note);
      return notes.length < 2 ? { status: 429, headers: { "retry-after": "30" } } : undefined;
    };
    ({ id } = await api.submit(aDoksCluster(), "?dryRun=true"));
    expect((await api.follow({ id })).state).toBe("Succeeded");
    expect(notes[1]).toContain("rate limit");
  });
});

describe("cancelling", () => {
  it.each([
    ["a deletion", "DELETE", async (api) => api.submitApproval(await api.requestDeletion(REF))],
    ["a change", "PUT", (api) => api.submit(aDoksCluster({ tags: ["new"] }))],
  ])("stops %s that the provider has only turned away", async (_what, method, start) => {
    const { api, digitalOcean } = await worldWith();
    const before = structuredClone(digitalOcean.clusters());
    let refusals = 0;
    digitalOcean.intercept = async (request, when) => {
      if (request.method !== method || when !== "before" || ++refusals > 2) return undefined;
      if (refusals === 2) await api.cancel(REF);
      return { status: 429 };
    };
    expect((await api.follow(await start(api))).state).toBe("Cancelled");
    expect(digitalOcean.clusters()).toEqual(before);
  });

  it.each(["queued", "awaiting approval"])(
    "a paused change that is %s leaves nothing more to cancel",
    async (state) => {
      const world = await worldWith();
      const { api } = world;
      if (state === "queued") await api.pause(REF);
      await api.apply(withWeb(3));
      await api.pause(REF);
      await api.follow(await api.cancel(REF));
      await world.runtime.workflows.idle();
      expect((await api.request("POST", `/v1/cancellations/${REF}`, {})).body.code).toBe("NothingToCancel");
      await api.resume(REF);
      await world.runtime.workflows.idle();
      expect([(await api.status(REF)).phase, webCount(world)]).toEqual(["Ready", 2]);
    },
  );

  it("a check that is held leaves the resource as it was", async () => {
    const { api } = await worldWith();
    await api.pause(REF);
    await api.reconcile(REF);
    await api.follow(await api.cancel(REF));
    expect((await api.status(REF)).phase).toBe("Ready");
  });
});

it("carries on with a blocked deletion once its user has gone", async () => {
  const world = await worldWith();
  const { api, digitalOcean } = world;
  await api.apply({ ...aDoksCluster({}, { name: "user" }), dependsOn: [REF] });
  const waiting = await api.requestDeletion("doks/user");
  expect((await api.delete(REF)).failure?.code).toBe("Blocked");
  await world.sweepAfter(HOUR);
  expect(digitalOcean.clusters()).toHaveLength(2);

  await api.approve(waiting);
  await world.sweepAfter(HOUR);
  expect([digitalOcean.clusters(), await api.list()]).toEqual([[], []]);
});
