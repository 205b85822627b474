import { describe, expect, it } from "vitest";
import { risksOf, workOf } from "../../support/api.ts";
import { editPool } from "../../support/by-hand.ts";
import { HOUR } from "../../support/clock.ts";
import { anMk8s } from "../../support/controlplane.ts";
import { holdNext, livePool, REF, webCount, withWeb, worldWith, writesTo } from "../../support/digitalocean.ts";
import { followRollout, planRollout } from "../../support/rollouts.ts";
import { aDoksCluster, pool } from "../../support/specs.ts";
import type { World } from "../../support/world.ts";

const WEB = { nodePools: [pool("web", 2)] };
const labelled = (count: number) => aDoksCluster({ nodePools: [pool("web", count, { labels: { a: "b" } })] });
const ask = ({ api }: World, pools: object, rest?: object, ref = REF) =>
  api.request("POST", `/v1/tasks/scale/${ref}`, { pools, hold: "12h", ...rest }, { "Slipway-Message": "Launch" });
const scale = async (world: World, pools: object, rest?: object) =>
  world.api.follow((await ask(world, pools, rest)).body);
const holds = async ({ api }: World) => (await api.status(REF)).holds;

describe("a scaled pool", () => {
  it("outlasts sweeps and applies, and once its hold has lapsed is only reported", async () => {
    const world = await worldWith(WEB);
    expect(await scale(world, { web: 5 })).toMatchObject({ state: "Succeeded", message: "Scaled web to 5" });
    expect(await world.api.get(REF)).toMatchObject({
      metadata: { generation: 1 },
      status: { holds: [{ pool: "web", count: 5, by: "tester", reason: "Launch" }], outputs: { monthlyCost: 120 } },
    });
    await world.sweepAfter(HOUR);
    const merged = await world.api.apply(labelled(3));
    expect(merged.plan!.warnings).toEqual([expect.stringMatching(/web is held at 5 nodes by tester \(Launch\) until/)]);
    expect(livePool(world, "web")).toMatchObject({ count: 5, labels: { a: "b" } });
    expect(await world.api.preview(labelled(3))).toMatchObject({ upToDate: true });

    await world.sweepAfter(12 * HOUR);
    expect([(await world.api.status(REF)).phase, await holds(world), webCount(world)]).toEqual([
      "Drifted",
      undefined,
      5,
    ]);
    expect(risksOf(await world.api.apply(labelled(3)))).toEqual(["disruptive"]);
    expect([webCount(world), (await world.api.preview(labelled(3))).plan!.warnings]).toEqual([3, []]);
  });

  it.each([5, 6])("is its file's again once that says %i", async (count) => {
    const world = await worldWith(WEB);
    await scale(world, { web: 5 });
    expect((await world.api.apply(withWeb(count))).plan!.warnings.join()).toContain("caught up");
    expect([webCount(world), await holds(world)]).toEqual([count, undefined]);
    await world.api.apply(withWeb(2));
    expect(webCount(world)).toBe(2);
  });

  it("holds against the very apply that it was meant to undo", async () => {
    const world = await worldWith({ nodePools: [pool("web", 6)] });
    const shrinking = holdNext(world, "PUT");
    await world.api.submit(withWeb(2));
    await shrinking.reached;
    const { body } = await ask(world, { web: 5 }, { mayShrink: true });
    shrinking.release();
    await world.api.follow(body);
    await world.api.apply(labelled(2));
    expect([webCount(world), (await holds(world))?.length]).toEqual([5, 1]);
  });

  it("can be scaled again while its hold keeps the autoscaler off", async () => {
    const world = await worldWith(WEB);
    await scale(world, { web: 5 });
    await world.api.apply(aDoksCluster({ nodePools: [pool("web", 2, { autoScale: true, minNodes: 1, maxNodes: 4 })] }));
    await scale(world, { web: 7 });
    expect(webCount(world)).toBe(7);
  });

  it("shrinks only if that is meant, and is repaired once it is released", async () => {
    const world = await worldWith(WEB);
    expect([(await scale(world, { web: 1 })).failure?.remedy, await holds(world)]).toEqual([
      expect.stringContaining("--yes"),
      undefined,
    ]);
    await scale(world, { web: 1 }, { mayShrink: true });
    await world.sweep();
    expect(webCount(world)).toBe(1);
    expect((await world.api.request("DELETE", `/v1/holds/${REF}?pools=jobs`)).status).toBe(404);
    await world.api.ok("DELETE", `/v1/holds/${REF}`);
    await world.sweep();
    expect([webCount(world), await holds(world)]).toEqual([2, undefined]);
  });

  it("is not shrunk by a change that was planned during the hold and approved after it", async () => {
    const world = await worldWith();
    await scale(world, { web: 5 });
    const waiting = await world.api.apply(withWeb(2));
    world.clock.advance(13 * HOUR);
    expect([workOf(await world.api.approve(waiting)), webCount(world)]).toEqual([["Remove pool jobs"], 5]);
  });

  it("lets a saved plan through, unless the hold changes what that does", async () => {
    const world = await worldWith(WEB);
    const other = await world.api.preview(labelled(2));
    await scale(world, { web: 5 });
    const applied = await world.api.apply(labelled(2), `?fingerprint=${other.fingerprint}`);
    expect([applied.state, webCount(world)]).toEqual(["Succeeded", 5]);

    const saved = await world.api.preview(withWeb(2));
    world.clock.advance(13 * HOUR);
    const late = await world.api.apply(withWeb(2), `?fingerprint=${saved.fingerprint}`);
    expect([late.failure?.code, webCount(world)]).toEqual(["PlanChanged", 5]);
  });

  it("stays as it is through a rollout that was planned before", async () => {
    const world = await worldWith(WEB);
    const body = await planRollout(world.api, [labelled(3)], "100%");
    await scale(world, { web: 5 });
    const rollout = await followRollout(world.api, await world.api.ok("POST", "/v1/rollouts", body));
    expect([rollout.state, livePool(world, "web")]).toMatchObject(["Succeeded", { count: 5, labels: { a: "b" } }]);
  });

  it("neither loses its turn to an apply, nor takes one's, nor another scaling's", async () => {
    const world = await worldWith();
    const running = holdNext(world, "PUT");
    await world.api.submit(aDoksCluster({ autoUpgrade: true }));
    await running.reached;
    await ask(world, { web: 4 });
    const merge = await world.api.submit(aDoksCluster({ tags: ["new"] }));
    const { body: last } = await ask(world, { jobs: 3 });
    expect(last.state).toBe("Queued");
    running.release();
    expect([(await world.api.follow(merge)).state, (await world.api.follow(last)).state]).toEqual([
      "Succeeded",
      "Succeeded",
    ]);
    expect([livePool(world, "web").count, livePool(world, "jobs").count, (await holds(world))?.length]).toEqual([
      4, 3, 2,
    ]);
  });

  it("changes nothing else of a pool that has drifted, and keeps its hold when a later scaling is refused", async () => {
    const world = await worldWith(WEB);
    await editPool(world, "web", { count: 2, labels: { by: "hand" } });
    await scale(world, { web: 3 });
    expect(livePool(world, "web")).toMatchObject({ count: 3, labels: { by: "hand" } });
    expect([(await scale(world, { web: 1000 })).message, await holds(world)]).toMatchObject([
      expect.stringContaining("limit"),
      [{ count: 3 }],
    ]);
  });

  it("is refused, with what to do instead, where a count means nothing", async () => {
    const world = await worldWith({ nodePools: [pool("web", 2, { autoScale: true, minNodes: 1, maxNodes: 3 })] });
    await world.api.apply(anMk8s());
    const replies = [
      await ask(world, { web: 5 }),
      await ask(world, { wbe: 5 }),
      await ask(world, { general: 5 }, {}, "mk8s/edge"),
    ];
    expect(replies.map(({ body }) => body.remedy)).toEqual(
      [/minNodes/, /Did you mean "web"/, /minSize/].map((words) => expect.stringMatching(words)),
    );
    expect(writesTo(world)).toEqual([]);
  });
});
