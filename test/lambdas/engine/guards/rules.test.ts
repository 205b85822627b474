import { expect, it } from "vitest";
import { editPool } from "../../../support/by-hand.ts";
import { HOUR } from "../../../support/clock.ts";
import { livePool, REF, webCount } from "../../../support/digitalocean.ts";
import { aSettings, putInForce } from "../../../support/settings.ts";
import { aDoksCluster, pool } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";

const prod = (count: number, spec?: object, labels: object = { env: "prod" }) =>
  aDoksCluster({ nodePools: [pool("web", count)], ...spec }, { labels: { ...labels } });
const HA = { name: "ha", kind: "doks", where: "env=prod", require: "spec.ha == true", message: "Production needs HA." };
const CHEAP = { name: "cheap", kind: "doks", require: "cost.after <= 60", message: "At most $60." };
const rule = (require: string) => ({ rules: [{ name: "r", require, message: "No." }] });

it("shows in a plan what breaks a rule, and does not run it", async () => {
  const world = await startWorld();
  const { api } = world;
  await putInForce(world, { rules: [HA, CHEAP] });
  expect((await api.preview(prod(2, { ha: false }))).failure).toMatchObject({
    code: "RuleBroken",
    message: "It breaks the rule ha: Production needs HA.",
  });
  expect((await api.apply(prod(3))).failure!.problems!.map(({ message }) => message)).toEqual([
    "It breaks the rule ha: Production needs HA. (No such key: ha)",
    "It breaks the rule cheap: At most $60.",
  ]);
  await world.sweepAfter(HOUR);
  expect(world.digitalOcean.clusters()).toEqual([]);
  expect(await api.preview(prod(2, {}, { env: "dev" }))).toMatchObject({ state: "Succeeded" });
  expect(await api.apply(prod(2, { ha: true }))).toMatchObject({ state: "Succeeded" });

  const scaling = await api.ok("POST", `/v1/tasks/scale/${REF}`, { pools: { web: 3 }, hold: "1h" });
  expect([(await api.follow(scaling)).message, webCount(world)]).toEqual(["It breaks the rule cheap: At most $60.", 2]);
});

it("reports what breaks a new rule, and lets it be repaired, put right and deleted", async () => {
  const world = await startWorld();
  const { api } = world;
  await api.apply(prod(3));
  expect((await putInForce(world, { rules: [HA, CHEAP] })).plan!.warnings).toEqual([
    expect.stringMatching(/rule ha.*: doks\/staging\.$/),
    expect.stringMatching(/rule cheap.*: doks\/staging\.$/),
  ]);

  for (const repair of [() => world.sweepAfter(HOUR), () => api.apply(prod(3))]) {
    await editPool(world, "web", { count: 1 });
    await repair();
    expect([livePool(world, "web").count, (await api.status(REF)).phase]).toEqual([3, "Ready"]);
  }
  const unrelated = await api.apply(prod(3, { tags: ["a"] }));
  expect([unrelated.state, unrelated.plan!.warnings.length]).toEqual(["Succeeded", 2]);
  expect((await api.preview(prod(4))).message).toBe("It breaks the rule cheap: At most $60.");
  expect((await api.apply(prod(2))).plan!.warnings).toEqual([expect.stringContaining("already breaks the rule ha")]);
  expect(await api.delete(REF)).toMatchObject({ state: "Succeeded" });
});

it("lets a rule read the spec, the labels, the policy, the plan and the cost", async () => {
  const world = await startWorld();
  await world.api.apply(prod(2));
  const change = prod(1);
  for (const [require, holds] of [
    ["spec.nodePools.all(p, p.nodeCount + 1 >= 2) && name.matches('^sta') && labels.env == 'prod'", true],
    ["!policy.protect && cost.before == 48 && cost.after == 24 && !spec.?ha.orValue(false)", true],
    ["plan.actions.all(a, a.risk == 'safe')", false],
    ["!plan.actions.exists(a, a.fields.exists(f, f.endsWith('nodeCount')))", false],
    ["spec.nodePools[0].nodeCount", false],
  ] as const) {
    await putInForce(world, rule(require));
    expect((await world.api.preview(change)).state, require).toBe(holds ? "Succeeded" : "Failed");
  }
});

it("lets no rule run for long", async () => {
  const world = await startWorld();
  const { api } = world;
  await putInForce(world, rule(`'${"a".repeat(60)}b'.matches('^(a+)+$')`));
  expect((await api.preview(prod(1))).message).toContain("runs for more than a second");

  await putInForce(world, {});
  await api.apply(prod(1));
  const nested = [..."abcdefghijkl"].reduce((inner, each) => `[1,2,3,4,5,6,7,8,9].all(${each}, ${inner})`, "true");
  expect((await api.apply(aSettings(rule(nested)))).message).toBe(
    "The rule r runs for more than a second on doks/staging.",
  );
});

it("needs approval for whatever lifts a rule", async () => {
  const world = await startWorld();
  const { api } = world;
  await api.apply(prod(1, { ha: true }));
  await putInForce(world, { rules: [HA] });
  const lifts = "Needs approval: Free it from the rule ha";
  expect((await api.apply(prod(1, { ha: true }, { env: "dev" }))).message).toBe(lifts);
  // The labels that were only asked for change nothing.
  expect((await api.apply(prod(2, { ha: true }, { env: "dev" }))).message).toBe(lifts);
  expect((await api.requestDeletion(REF, "?orphan=true")).message).toBe(lifts);

  for (const lift of [
    () => api.apply(aSettings({ rules: [{ ...HA, require: "true" }] })),
    () => api.requestDeletion("settings/default", "?orphan=true"),
    () => api.requestDeletion("settings/default"),
  ]) {
    expect((await lift()).state).toBe("AwaitingApproval");
    expect((await api.preview(aDoksCluster({}, { name: "new", labels: { env: "prod" } }))).state).toBe("Failed");
  }
  await api.delete("settings/default");
  expect((await api.preview(aDoksCluster({}, { name: "new", labels: { env: "prod" } }))).state).toBe("Succeeded");
});

it("judges a scaling with the pools that are held already, and an adoption by its cost", async () => {
  const world = await startWorld();
  const { api } = world;
  const cluster = aDoksCluster({ nodePools: [pool("web", 1), pool("db", 1)] });
  await api.apply(cluster);
  await api.requestDeletion(REF, "?orphan=true");
  await putInForce(world, rule("cost.after <= 200 && spec.nodePools[0].nodeCount + spec.nodePools[1].nodeCount <= 6"));
  expect((await api.apply(cluster, "?claim=adopt")).message).toBe("Up to date");
  const scale = async (pools: object) =>
    (await api.follow(await api.ok("POST", `/v1/tasks/scale/${REF}`, { pools, hold: "1h" }))).state;
  expect([await scale({ web: 4 }), await scale({ db: 3 })]).toEqual(["Succeeded", "Failed"]);
});
