import { describe, expect, it, vi } from "vitest";
import type { ServiceEvent } from "../../../lambdas/engine/ports.ts";
import { newSoak, nextInSoak } from "../../../lambdas/engine/rollouts/soak.ts";
import { createStore } from "../../../lambdas/engine/store/store.ts";
import { byHand } from "../../support/by-hand.ts";
import { DAY, HOUR, MINUTE } from "../../support/clock.ts";
import { aSecret } from "../../support/controlplane.ts";
import { holdNext } from "../../support/digitalocean.ts";
import { aMember, followRollout, planRollout, rollOut } from "../../support/rollouts.ts";
import { pool } from "../../support/specs.ts";
import { startWorld, type World } from "../../support/world.ts";

const PAIR = [aMember("staging"), aMember("prod")];
const namesIn = ({ digitalOcean }: World) => digitalOcean.clusters().map(({ name }) => name);
const resume = ({ api }: World, id: string) => rollOut(api, undefined, `/v1/rollouts/${id}/resumption`);
const approve = ({ api }: World, id: string) => rollOut(api, undefined, `/v1/rollout-approvals/${id}`);

/** Does something once, just before a read of DigitalOcean that a soak makes after that much of it. */
function duringSoak(world: World, after: number, act: () => unknown) {
  const { api, clock, digitalOcean } = world;
  let began: number | undefined;
  digitalOcean.intercept = async (_request, when) => {
    const [rollout] = (await api.ok("GET", "/v1/rollouts")).items;
    if (when !== "before" || !rollout?.soakEndsAt) return undefined;
    began ??= clock.now();
    if (clock.now() - began < after) return undefined;
    digitalOcean.intercept = undefined;
    await act();
    return undefined;
  };
}

describe("a rollout", () => {
  it("starts each wave only after the soak of the one before, and is accepted once", async () => {
    const { api, digitalOcean } = await startWorld();
    const members = ["a", "b", "c", "staging"].map((name) => aMember(name));
    const request = await planRollout(api, members, "env=staging,25%,100%", "3m");
    const rollout = await rollOut(api, request);
    expect(rollout).toMatchObject({ state: "Succeeded", wavesDone: 3, waves: [{ size: 1 }, { size: 1 }, { size: 2 }] });

    const [a, b, c, staging] = await Promise.all(members.map(({ metadata }) => api.history(`doks/${metadata.name}`)));
    for (const [earlier, later] of [
      [staging, a],
      [a, b],
      [a, c],
    ]) {
      const gap = Date.parse(later![0]!.createdAt) - Date.parse(earlier![0]!.finishedAt!);
      expect(gap).toBeGreaterThanOrEqual(3 * MINUTE);
    }
    expect(await rollOut(api, request)).toEqual(rollout);
    expect(digitalOcean.clusters()).toHaveLength(4);
  });

  it("halts when a member goes bad in the soak, with no sweep to say so, and can be resumed", async () => {
    const world = await startWorld();
    const request = await planRollout(world.api, PAIR, "env=staging,100%", "5m");
    duringSoak(world, 3 * MINUTE, () => world.digitalOcean.setClusterState("staging", "degraded"));
    const { id, state, failure } = await rollOut(world.api, request);
    expect([state, failure?.message]).toEqual(["Halted", expect.stringContaining("doks/staging is Degraded")]);

    world.digitalOcean.clearClusterState("staging");
    await world.sweepAfter(HOUR);
    expect(namesIn(world)).toEqual(["staging"]);
    expect(await resume(world, id)).toMatchObject({ state: "Succeeded" });
    expect(namesIn(world)).toEqual(["staging", "prod"]);
  });

  it("halts when a member stays Ready only because it is repaired, but not for upkeep", async () => {
    const world = await startWorld();
    const { api, clock, digitalOcean } = world;
    const members = [aMember("staging", [pool("web", 2)]), aMember("prod")];
    const request = await planRollout(api, members, "env=staging,100%", "2m");
    duringSoak(world, 0, () => {
      const { id, node_pools } = digitalOcean.clusters()[0]!;
      return byHand(world, "PUT", `/clusters/${id}/node_pools/${node_pools[0]!.id}`, { name: "web", count: 1 });
    });
    const { id, state, failure } = await rollOut(api, request);
    expect([state, failure?.code, namesIn(world)]).toEqual(["Halted", "MemberRepaired", ["staging"]]);

    const before = await api.kubeconfig("doks/staging");
    duringSoak(world, 0, () => clock.advance(5 * 24 * HOUR));
    expect(await resume(world, id)).toMatchObject({ state: "Succeeded" });
    expect((await api.history("doks/staging"))[0]).toMatchObject({ type: "check", state: "Succeeded" });
    expect(await api.kubeconfig("doks/staging")).not.toBe(before);
  });

  it("halts at a failed apply", async () => {
    const world = await startWorld();
    world.digitalOcean.failNextCreate();
    const rollout = await rollOut(world.api, await planRollout(world.api, PAIR));
    expect(rollout).toMatchObject({ state: "Halted", wavesDone: 0, failure: { code: "MemberNotReady" } });
    expect(await world.api.list()).toHaveLength(1);
  });

  it("sends an event when it succeeds, and when it halts", async () => {
    const events: ServiceEvent[] = [];
    const telemetry = { count() {}, publish: async (event: ServiceEvent) => void events.push(event) };
    const { api, digitalOcean, runtime } = await startWorld({ telemetry });
    const good = await rollOut(api, await planRollout(api, [aMember("staging")], "100%"));
    digitalOcean.failNextCreate();
    const bad = await rollOut(api, await planRollout(api, [aMember("prod")], "100%"));
    await runtime.workflows.idle();
    expect(events.filter((event) => "rolloutId" in event)).toMatchObject([
      { rolloutId: good.id, state: "Succeeded", wavesDone: 1, waves: 1 },
      { rolloutId: bad.id, state: "Halted", wavesDone: 0, code: "MemberNotReady", remedy: bad.failure?.remedy },
    ]);
  });

  it("halts, and does not pass, when no check after the soak gets through", async () => {
    const world = await startWorld();
    const { api, clock, storage } = world;
    let isBroken = false;
    const put: typeof storage.table.put = (item, version) => {
      if (!isBroken || !JSON.stringify(item).includes("checkedAt")) return storage.table.put(item, version);
      clock.advance(10 * MINUTE);
      throw new Error("The status cannot be stored.");
    };
    await world.restart({ ...storage, table: { ...storage.table, put } });
    const request = await planRollout(api, PAIR, "env=staging,100%", "1m");
    duringSoak(world, 0, () => {
      isBroken = true;
    });
    const { id, state, failure } = await rollOut(api, request);
    expect([state, failure?.code, namesIn(world)]).toEqual(["Halted", "MemberNotChecked", ["staging"]]);

    isBroken = false;
    expect(await resume(world, id)).toMatchObject({ state: "Succeeded" });
  });

  it("checks a member that a backup has kept busy for long after the soak", async () => {
    const { api, clock, storage } = await startWorld();
    await api.apply(aMember("staging"));
    const { resources } = createStore(storage.table, storage.blobs, clock);
    const idle = (await resources.get({ kind: "DigitalOceanCluster", name: "staging" }))!;
    const busy = { ...idle, queued: { id: "op-backup", type: "backup" as const } };
    const later = clock.now() + HOUR;
    const soak = { ...newSoak(clock.now(), 60), round: { at: later, reached: 0 } };

    const skipped = nextInSoak("ro-1", soak, [busy], later);
    if (typeof skipped === "string" || !("soak" in skipped)) throw new Error("The round did not go on.");
    expect(skipped.check.size).toBe(0);
    expect(nextInSoak("ro-1", skipped.soak, [idle], later + MINUTE)).toHaveProperty("check.size", 1);
  });

  it("does not bring back a member that it made and someone has deleted", async () => {
    const world = await startWorld();
    const { api, digitalOcean } = world;
    const request = await planRollout(api, PAIR, "env=staging,100%", "1m");
    duringSoak(world, 0, () => digitalOcean.setClusterState("staging", "degraded"));
    const { id } = await rollOut(api, request);
    await api.ok("DELETE", "/v1/resources/doks/staging?orphan=true");
    await world.runtime.workflows.idle();
    expect(await api.list()).toEqual([]);

    expect(await resume(world, id)).toMatchObject({ state: "Halted", failure: { code: "MemberChanged" } });
    expect(await api.list()).toEqual([]);
  });

  it("does not begin a wave in which someone has changed a member", async () => {
    const world = await startWorld();
    const request = await planRollout(world.api, [...PAIR, aMember("early")]);
    await world.api.apply(aMember("prod", [pool("web", 3)]));
    const rollout = await rollOut(world.api, request);
    expect(rollout).toMatchObject({ state: "Halted", wavesDone: 1, failure: { code: "MemberChanged" } });
    expect(await resume(world, rollout.id)).toMatchObject({ state: "Halted" });
    expect(world.digitalOcean.clusters()).toMatchObject([{ node_pools: [{ count: 3 }] }, { name: "staging" }]);
  });

  it("destroys only once approved, and only on the generation that was shown", async () => {
    const world = await startWorld();
    const { api, digitalOcean } = world;
    const both = [pool("web", 1), pool("jobs", 1)];
    await Promise.all(["staging", "prod"].map((name) => api.apply(aMember(name, both))));
    const { id, state } = await rollOut(api, await planRollout(api, PAIR));
    await world.sweep();
    const poolsOf = (name: string) => digitalOcean.clusters().find((each) => each.name === name)!.node_pools;
    expect([state, poolsOf("staging").length]).toEqual(["AwaitingApproval", 2]);

    const rival = await api.apply(aMember("prod", [pool("jobs", 1)]), `?dryRun=true&overrideRollout=${id}`);
    const other = await rollOut(api, { waves: ["100%"], previews: [rival.id] });
    await api.ok("POST", `/v1/rollouts/${other.id}/cancellation`);
    expect((await api.request("POST", `/v1/rollout-approvals/${other.id}`)).status).toBe(409);

    expect(await approve(world, id)).toMatchObject({ state: "Succeeded", approvedBy: "tester" });
    for (const name of ["staging", "prod"]) expect(poolsOf(name)).toMatchObject([{ name: "web" }]);
    expect(await resume(world, other.id)).toMatchObject({ state: "AwaitingApproval" });
    expect(await approve(world, other.id)).toMatchObject({ failure: { code: "MemberChanged" } });
  });

  it("tells people once that it awaits approval, and is called off after a week", async () => {
    const events: ServiceEvent[] = [];
    const world = await startWorld({ telemetry: { count() {}, publish: async (event) => void events.push(event) } });
    const { api } = world;
    await api.apply(aMember("staging", [pool("web", 1), pool("jobs", 1)]));
    const { id } = await rollOut(api, await planRollout(api, PAIR));
    const told = () => events.flatMap((event) => ("rolloutId" in event ? event.state : []));
    await world.sweepAfter(HOUR);
    await world.sweepAfter(HOUR);
    expect(told()).toEqual(["AwaitingApproval"]);

    world.clock.advance(7 * DAY);
    expect((await api.request("POST", `/v1/rollout-approvals/${id}`)).status).toBe(409);
    await world.sweep();
    await world.sweep();
    expect(told()).toEqual(["AwaitingApproval", "Expired"]);
    expect(await followRollout(api, { id })).toMatchObject({ state: "Cancelled", failure: { code: "Expired" } });
    expect((await api.apply(aMember("prod"))).state).toBe("Succeeded");
  });

  it("waits at each gate, says so once, and takes a repeated promotion for the same one", async () => {
    const events: ServiceEvent[] = [];
    const world = await startWorld({ telemetry: { count() {}, publish: async (event) => void events.push(event) } });
    const { api } = world;
    const waves = [{ where: "env=staging", gate: "manual" }, { gate: "manual" }];
    const { id, state } = await rollOut(api, { ...(await planRollout(api, PAIR)), waves });
    const promote = (wave: number) => rollOut(api, { wave }, `/v1/rollout-promotions/${id}`);
    await world.sweepAfter(30 * DAY);
    expect((await api.request("POST", `/v1/rollout-promotions/${id}`, { wave: 2 })).status).toBe(409);
    expect([state, namesIn(world)]).toEqual(["AwaitingPromotion", []]);

    await promote(1);
    expect(await promote(1)).toMatchObject({ state, wavesDone: 1, waves: [{ promotedBy: "tester" }, {}] });
    await api.ok("POST", `/v1/rollouts/${id}/cancellation`);
    expect([(await resume(world, id)).state, namesIn(world)]).toEqual([state, ["staging"]]);
    await promote(2);
    await world.runtime.workflows.idle();
    const told = events.flatMap((event) => ("rolloutId" in event ? `${event.state} ${event.wavesDone}` : []));
    expect(told).toEqual([`${state} 0`, `${state} 1`, `${state} 1`, "Succeeded 2"]);
  });

  it("leaves a member that it only checks for others to change", async () => {
    const { api } = await startWorld();
    await api.apply(aMember("prod"));
    const request = await planRollout(api, PAIR, "env=staging,env=prod");
    await api.apply(aMember("prod", [pool("web", 2)]));
    expect(await rollOut(api, request)).toMatchObject({ state: "Succeeded", wavesDone: 2 });
    expect((await api.get("doks/prod")).metadata.generation).toBe(2);
  });

  it("is left a member that it is just applying", async () => {
    const world = await startWorld();
    const request = await planRollout(world.api, PAIR);
    const creation = holdNext(world, "POST");
    const { id } = await world.api.ok("POST", "/v1/rollouts", request);
    await creation.reached;
    expect((await world.api.preview(aMember("staging"))).leftTo).toBe(id);
    creation.release();
  });

  it("keeps what it has yet to apply from other submissions, during a soak and after a halt", async () => {
    const world = await startWorld();
    const { api, digitalOcean } = world;
    const request = await planRollout(api, PAIR, "env=staging,100%", "3m");
    const tryProd = async () => {
      const put = (member, query = "") => api.request("PUT", `/v1/resources/doks/prod${query}`, member);
      const [same, other] = [aMember("prod"), aMember("prod", [pool("web", 2)])];
      const { leftTo } = await api.preview(same);
      return [leftTo, (await put(same)).body.code, (await put(other, "?dryRun=true")).body.code];
    };
    let duringIt: unknown;
    duringSoak(world, MINUTE, async () => {
      duringIt = await tryProd();
      digitalOcean.removeCluster(digitalOcean.clusters()[0]!.id);
    });
    const { id, state } = await rollOut(api, request);
    const held = [id, "HeldByRollout", "HeldByRollout"];
    expect([state, duringIt, await tryProd(), namesIn(world)]).toEqual(["Halted", held, held, []]);

    await api.ok("POST", `/v1/rollouts/${id}/cancellation`);
    expect((await api.apply(aMember("prod"))).state).toBe("Succeeded");
  });

  it("keeps a member from an older preview, and through a deletion that is called off", async () => {
    const { api } = await startWorld();
    await api.apply(aMember("staging", [pool("web", 1), pool("jobs", 1)]));
    await api.apply(aMember("prod", [pool("web", 2)]));
    const rival = await planRollout(api, [aMember("prod")], "100%");
    const { id } = await rollOut(api, await planRollout(api, PAIR));
    expect((await api.request("POST", "/v1/rollouts", rival)).body.code).toBe("HeldByRollout");

    await api.requestDeletion("doks/prod");
    await api.follow(await api.cancel("doks/prod"));
    expect((await api.preview(aMember("prod"))).leftTo).toBe(id);
  });

  it("lets the files go back to what is applied once it has halted", async () => {
    const { api, digitalOcean } = await startWorld();
    const before = aMember("prod", [pool("web", 2)]);
    await api.apply(before);
    digitalOcean.failNext({ method: "POST", with: 403 });
    expect((await rollOut(api, await planRollout(api, PAIR))).state).toBe("Halted");
    expect((await api.preview(before)).upToDate).toBe(true);
  });

  it("holds up no plan and no sweep when its record is damaged", async () => {
    const world = await startWorld();
    const { api, storage, digitalOcean } = world;
    await storage.table.put({ pk: "rollouts", sk: "ro-torn", version: "1", body: '{"form' }, undefined);
    await api.apply(aMember("prod"));
    digitalOcean.removeCluster(digitalOcean.clusters()[0]!.id);
    await world.sweepAfter(HOUR);
    expect((await api.status("doks/prod")).phase).toBe("Drifted");
  });

  it("halts at a destructive action that the approver was not shown", async () => {
    const world = await startWorld();
    const { api, digitalOcean } = world;
    await api.apply(aMember("staging", [pool("web", 1), pool("jobs", 1)]));
    const { id } = await rollOut(api, await planRollout(api, PAIR));
    const extra = { name: "extra", size: "s-4vcpu-8gb", count: 1 };
    await byHand(world, "POST", `/clusters/${digitalOcean.clusters()[0]!.id}/node_pools`, extra);

    const { state, failure } = await approve(world, id);
    expect([state, failure?.remedy]).toEqual(["Halted", expect.stringContaining("slipway approve doks/staging")]);
    expect(digitalOcean.clusters()).toMatchObject([{ node_pools: [{}, {}, {}] }]);
  });

  it("submits nothing more once cancelled, until it is resumed", async () => {
    const world = await startWorld();
    const request = await planRollout(world.api, PAIR);
    const creation = holdNext(world, "POST");
    const { id } = await world.api.ok("POST", "/v1/rollouts", request);
    await creation.reached;
    expect(await world.api.ok("POST", `/v1/rollouts/${id}/cancellation`)).toMatchObject({ state: "Cancelled" });
    creation.release();
    await world.runtime.workflows.idle();
    await world.sweepAfter(HOUR);
    expect(namesIn(world)).toEqual(["staging"]);
    expect(await resume(world, id)).toMatchObject({ state: "Succeeded" });
  });

  it.each(["all", "doks/staging"])("is held by a pause of %s, and then soaks afresh", async (scope) => {
    const world = await startWorld();
    const { api, clock } = world;
    const request = await planRollout(api, PAIR, "env=staging,100%", "3m");
    duringSoak(world, MINUTE, () => api.pause(scope));
    const rollout = await rollOut(api, request);
    await world.sweepAfter(HOUR);
    expect([rollout.state, namesIn(world)]).toEqual(["Paused", ["staging"]]);

    const liftedAt = clock.now();
    await api.resume(scope);
    expect(await followRollout(api, rollout)).toMatchObject({ state: "Succeeded" });
    expect(Date.parse((await api.get("doks/prod")).metadata.createdAt) - liftedAt).toBeGreaterThan(3 * MINUTE);
  });

  it("goes on in a new execution before the history fills, and keeps its soak", async () => {
    const world = await startWorld();
    const { api, runtime } = world;
    const request = await planRollout(api, [aMember("staging")], "100%", "3h");
    const start = runtime.workflows.startRollout.bind(runtime.workflows);
    const soakEnds: string[] = [];
    vi.spyOn(runtime.workflows, "startRollout").mockImplementation(async (run) => {
      soakEnds.push((await api.ok("GET", `/v1/rollouts/${run.rolloutId}`)).soakEndsAt);
      await start(run);
    });
    const { id } = await api.ok("POST", "/v1/rollouts", request);
    await runtime.workflows.idle();
    const { state, finishedAt } = await followRollout(api, { id });
    expect([state, soakEnds]).toEqual(["Succeeded", [undefined, expect.any(String)]]);
    // A soak that began again would end three hours later.
    expect(Math.round((Date.parse(finishedAt!) - Date.parse(soakEnds[1]!)) / HOUR)).toBe(0);
  });

  it("is taken up by an embedded service that starts", async () => {
    const world = await startWorld();
    const request = await planRollout(world.api, PAIR);
    world.runtime.workflows.stop();
    const rollout = await world.api.ok("POST", "/v1/rollouts", request);
    await world.restart();
    await world.runtime.resumeAbandonedWork();
    expect(await followRollout(world.api, rollout)).toMatchObject({ state: "Succeeded" });
  });

  it("keeps the order of dependencies or is refused, and stores no secret", async () => {
    const world = await startWorld();
    const { api } = world;
    const secret = aSecret({ data: { payload: "a-marked-secret" } });
    const members = [{ ...aMember("staging"), dependsOn: ["cpln-secret/token"] }, secret];
    const request = await planRollout(api, members);
    const refusal = await api.request("POST", "/v1/rollouts", request);
    expect(refusal.body.problems).toMatchObject([{ message: expect.stringContaining("before cpln-secret/token") }]);

    expect(await rollOut(api, { ...request, waves: ["50%", "100%"] })).toMatchObject({ state: "Succeeded" });
    expect(world.everythingButSecrets()).not.toContain("a-marked-secret");
  });

  it("is refused unless its waves and previews make sense", async () => {
    const { api } = await startWorld();
    const request = await planRollout(api, PAIR);
    const applied = await api.apply(aMember("other"));
    for (const [change, complaint] of [
      [{ waves: ["env=staging"] }, "leaves out doks/prod"],
      [{ waves: ["env=stage", "100%"] }, "which no resource has"],
      [{ waves: ["100%", "50%"] }, "percentages that fall"],
      [{ waves: ["0%"] }, "neither a label nor a percentage"],
      [{ previews: [applied.id] }, "not a successful preview"],
      [{ previews: [...request.previews, request.previews[0]] }, "doks/staging twice"],
    ] as const) {
      const { status, body } = await api.request("POST", "/v1/rollouts", { ...request, ...change });
      expect([status, body.problems[0].message]).toEqual([422, expect.stringContaining(complaint)]);
    }
    expect((await api.ok("GET", "/v1/rollouts")).items).toEqual([]);
  });
});
