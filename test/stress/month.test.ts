import { expect, it } from "vitest";
import { parse } from "yaml";
import { editPool } from "../support/by-hand.ts";
import { DAY, MINUTE } from "../support/clock.ts";
import { anMk8s, aSecret } from "../support/controlplane.ts";
import { statusesOf } from "../support/kubernetes/conditions.ts";
import { aDoksCluster, aK0sCluster } from "../support/specs.ts";
import { startWorld, type World } from "../support/world.ts";

/** The real schedule is every 5 minutes, which takes too long for CI. */
const TICK = Number(process.env.TICK_MINUTES ?? 180) * MINUTE;
const KUBECONFIG_LIFE = DAY / 2;
const SHORT_LIVED = { kubeconfigExpireSeconds: KUBECONFIG_LIFE / 1000 };

async function inventoryOf({ storage, controlPlane }: World) {
  let items = 0;
  for (let page = await storage.table.scan(undefined); ; page = await storage.table.scan(page.next)) {
    // The history of access is kept for longer than this month.
    items += page.items.filter(({ pk, ttl }) => !(pk.startsWith("journal") && ttl)).length;
    if (page.next === undefined) break;
  }
  return {
    items,
    documents: (await storage.blobs.list()).length,
    secrets: (await storage.vault.list("")).length,
    backups: (await storage.backups.list({ kind: "K0sCluster", name: "metal" })).length,
    keys: controlPlane.keysOf("kubectl").length,
  };
}

it("looks after a fleet for a month with no operator", async () => {
  const world = await startWorld({ hosts: 1 });
  const { api, clock, digitalOcean, controlPlane, fleet, logs } = world;
  controlPlane.createServiceAccount("kubectl");
  for (const spec of [
    aDoksCluster({ ...SHORT_LIVED, version: "1.33.1-do.2", autoUpgrade: true }),
    aDoksCluster({}, { name: "demo", policy: { ttl: "10d" } }),
    anMk8s({ ...SHORT_LIVED, kubeconfigServiceAccount: "kubectl" }),
    aSecret({}, { policy: { ttl: "2d" } }),
    aK0sCluster(fleet, ["single"], { backups: { every: "6h", keep: 3 } }, { name: "metal" }),
  ]) {
    expect(await api.approve(await api.apply(spec))).toMatchObject({ state: "Succeeded" });
  }

  const start = clock.now();
  const firstSeen = new Map<string, number>();
  const inventories = [];
  for (let day = 1; day <= 31; day++) {
    if (day === 5) digitalOcean.autoUpgrade("staging");
    else await editPool(world, "web", { count: 1 });
    // A pipeline that previews, each time with another secret in its spec.
    await api.preview(aSecret({ data: { payload: `the value of day ${day}` } }, { name: "proposed" }));

    while (clock.now() < start + day * DAY) {
      await world.sweepAfter(TICK);
      expect((await api.list()).filter(({ status }) => status.phase !== "Ready")).toEqual([]);
      for (const ref of ["doks/staging", "mk8s/edge"]) {
        const { token } = parse(await api.kubeconfig(ref)).users[0].user;
        if (!firstSeen.has(token)) firstSeen.set(token, clock.now());
        // It was issued at most a tick before it was first seen, and has to last until the next.
        expect(clock.now() - firstSeen.get(token)! + TICK).toBeLessThan(KUBECONFIG_LIFE);
        if (ref === "mk8s/edge") expect(controlPlane.keysOf("kubectl").map(({ key }) => key)).toContain(token);
      }
    }
    for (const ref of ["doks/staging", "mk8s/edge"])
      expect(Object.values(await statusesOf(world, ref)), ref).toEqual(["True", "True", "True", "True"]);
    if (day === 9) expect(digitalOcean.clusters()).toHaveLength(2);
    inventories[day] = await inventoryOf(world);
  }

  const [staging, ...others] = digitalOcean.clusters();
  expect([staging!.version === "1.33.1-do.2", staging!.node_pools[0]!.count, others]).toEqual([false, 2, []]);
  expect(digitalOcean.writes().filter(({ path }) => path.endsWith("/upgrade"))).toEqual([]);
  expect(logs.filter(({ phase }) => phase && phase !== "Ready" && phase !== "AwaitingApproval")).toEqual([]);
  expect(logs.filter(({ message }) => message === "Resource expiring")).toHaveLength(2);
  expect((await api.list()).map(({ metadata }) => metadata.name)).toEqual(["staging", "metal", "edge"]);

  // Within two weeks histories are full, and the first leftovers have had their grace. Until then it grows 7% a day.
  // After that it swings with the rounds of tidying, so whole weeks are compared.
  const peakOf = (sort, from) => Math.max(...inventories.slice(from, from + 7).map((inventory) => inventory[sort]));
  const last = inventories[31]!;
  for (const sort of Object.keys(last)) expect(peakOf(sort, 25), sort).toBeLessThanOrEqual(peakOf(sort, 13) * 1.05);
  expect(last).toMatchObject({ backups: 3, keys: 2 });
});
