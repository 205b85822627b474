import { describe, expect, it } from "vitest";
import { pauseIfRestored } from "../../lambdas/engine/recovery/restored.ts";
import { createStore } from "../../lambdas/engine/store/store.ts";
import { byHand } from "../support/by-hand.ts";
import { runCli } from "../support/cli.ts";
import { MINUTE, SkippingClock } from "../support/clock.ts";
import { memoryBlobs, memoryTable } from "../support/memory-stores.ts";
import { aMember, planRollout } from "../support/rollouts.ts";
import { aSettings } from "../support/settings.ts";
import { aDoksCluster, pool } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";

const HERE = { table: "Table", createdAt: 1000, stack: "stack/1" };
const log = { info() {}, error() {} };

describe("a service", () => {
  it.for([
    ["is new", {}, false],
    ["is upgraded from a release that noted no home", { sweptAt: 2000 }, false],
    ["starts again where it was", { home: HERE, sweptAt: 2000 }, false],
    ["starts again on a table that it has taken up", { home: HERE, sweptAt: 500, isGiven: true }, false],
    ["is on a copy of its table", { home: { ...HERE, table: "Original" } }, true],
    ["is on a table restored under the old name", { home: { ...HERE, createdAt: 1 } }, true],
    ["is on another stack's table", { home: { ...HERE, stack: "stack/0" } }, true],
    ["is given a table without a home", { isGiven: true, sweptAt: 2000 }, true],
    ["has no home, and data older than its table", { sweptAt: 500 }, true],
  ] as [string, { home?: object; sweptAt?: number; isGiven?: boolean }, boolean][])(
    "that %s, with %o, pauses: %s",
    async ([, { home, sweptAt, isGiven = false }, pauses]) => {
      const clock = new SkippingClock();
      const store = createStore(memoryTable(), memoryBlobs(new Map(), String), clock);
      await store.recordsNamed("service").update("home", () => home);
      await store.sweeps.update("latest", () => (sweptAt ? { at: sweptAt } : undefined));
      await pauseIfRestored({ store, clock, log }, HERE, isGiven);
      expect((await store.pause.get("service"))?.by).toBe(pauses ? "Slipway" : undefined);

      await store.pause.update("service", () => undefined);
      await pauseIfRestored({ store, clock, log }, HERE, isGiven);
      expect(await store.pause.get("service")).toBeUndefined();
    },
  );
});

it("shows what restored data would do, and then does that and no more", async () => {
  const world = await startWorld();
  const { api, clock, digitalOcean, storage, runtime } = world;
  const env = { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token };
  const slipway = (line: string) => runCli(line.split(" "), { env });
  const cluster = (name: string, policy?: object, count = 2) =>
    aDoksCluster({ nodePools: [pool("web", count)] }, { name, policy });
  const counts = () =>
    Object.fromEntries(digitalOcean.clusters().map((each) => [each.name, each.node_pools[0]!.count]));
  const resize = (name: string, count: number) => {
    const { id, node_pools } = digitalOcean.clusters().find((each) => each.name === name)!;
    return byHand(world, "PUT", `/clusters/${id}/node_pools/${node_pools[0]!.id}`, {
      name: "web",
      count,
    });
  };

  for (const name of ["shrunk", "grown", "own", "held", "doomed", "quiet"]) await api.apply(cluster(name));
  await api.apply(cluster("watched", { drift: "report" }));
  await api.approve(await api.apply(cluster("brief", { ttl: "1h" })));
  const deletion = await api.requestDeletion("doks/doomed");
  const rollout = await planRollout(api, [aMember("staging-new")], "100%");
  expect((await slipway("resume --all --dry-run")).stdout).toContain("The service is not paused.");

  await api.pause("doks/own");
  await api.pause("all");
  await api.approve(deletion);
  await api.ok("POST", "/v1/rollouts", rollout);
  const { id } = await api.submit(cluster("held", undefined, 3));
  await runtime.workflows.idle();
  for (const [name, count] of Object.entries({ shrunk: 1, grown: 3, own: 1, watched: 1 })) await resize(name, count);
  await world.sweepAfter(10 * MINUTE);
  clock.advance(20 * MINUTE);

  // As the table was restored: unpaused, and with the lease of a run that has gone with the old stack.
  const store = createStore(storage.table, storage.blobs, clock);
  const active = { id, type: "apply", lease: { runId: "gone", expiresAt: clock.now() + 20 * MINUTE } } as const;
  const held = { kind: "DigitalOceanCluster", name: "held" } as const;
  await store.resources.update(held, (stored) => ({ ...stored!, queued: undefined, active }));
  await store.pause.update("service", () => undefined);
  await pauseIfRestored({ store, clock, log }, HERE, true);

  // Pausing it again does not hide why it is paused.
  await api.pause("all");
  expect(JSON.stringify(await api.preview(aSettings({})))).not.toContain("nothing is changed");

  const writes = digitalOcean.writes().length;
  await world.sweep();
  const { stdout, stderr, code } = await slipway("resume --all --dry-run");
  expect([code, stderr]).toEqual([0, expect.stringContaining("This data was restored")]);
  for (const shown of [
    /go on\n +doks\/doomed\n +delete: asked for by tester, approved by tester\n +doks\/held\n +apply.*\n +safe .*web/,
    /repaired.*\n +doks\/shrunk\n +safe .*web/,
    /would delete\n +doks\/brief/,
    /Rollouts that would go on\n.*\n.*Paused/,
  ]) {
    expect(stdout).toMatch(shown);
  }
  expect(stdout).not.toMatch(/doks\/(grown|own|watched|quiet)/);
  expect(digitalOcean.writes()).toHaveLength(writes);

  // Without a terminal it does not ask.
  expect((await slipway("resume --all")).code).toBe(0);
  await runtime.workflows.idle();
  await world.sweep();
  expect(counts()).toEqual({ shrunk: 2, grown: 3, own: 1, held: 3, quiet: 2, watched: 1, "staging-new": 1 });
});
