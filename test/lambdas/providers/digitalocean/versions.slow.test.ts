import { describe, expect, it } from "vitest";
import { summariesOf } from "../../../support/api.ts";
import { MINUTE } from "../../../support/clock.ts";
import { liveCluster, REF, succeeds, worldWith, writesTo } from "../../../support/digitalocean.ts";
import { aDoksCluster } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";

const upgradesSentBy = ({ digitalOcean }) => digitalOcean.writes().map(({ requestBody }) => requestBody.version);

describe("a version", () => {
  it("is reached one allowed step at a time (pitfall: invalid upgrade path)", async () => {
    const world = await worldWith({ version: "1.33.1-do.2" });
    const operation = await succeeds(world, { version: "1.35.2-do.0" });
    const path = ["1.33.10-do.1", "1.34.7-do.1", "1.35.2-do.0"];
    expect(summariesOf(operation)).toEqual(path.map((slug) => `Upgrade to ${slug}`));
    expect(operation.plan!.warnings.join()).toContain("cannot be undone");
    expect(upgradesSentBy(world)).toEqual(path);
    expect(liveCluster(world)).toMatchObject({ version: "1.35.2-do.0", status: { state: "running" } });
  });

  it("is a floor, during and after an automatic upgrade (pitfall: plans break)", async () => {
    const world = await worldWith({ version: "1.33.1-do.2" });
    world.digitalOcean.withdrawVersion("1.33.1-do.2");
    world.digitalOcean.autoUpgrade("staging", "1.34.7-do.1");
    for (const minutes of [0, 30]) {
      world.clock.advance(minutes * MINUTE);
      await world.sweep();
      expect((await world.api.status(REF)).phase).toBe("Ready");
    }
    await succeeds(world, { version: "1.33.1-do.2" });
    expect(writesTo(world)).toEqual([]);
  });

  it("of latest is resolved once (pitfall: later runs fail on upgrade)", async () => {
    const world = await worldWith({ version: "1.35" });
    await succeeds(world, { version: "latest" });
    world.digitalOcean.publishVersion("1.36.2-do.0");
    await succeeds(world, { version: "latest", tags: ["new"] });
    await world.sweep();
    expect([liveCluster(world).version, (await world.api.status(REF)).phase]).toEqual(["1.36.1-do.0", "Ready"]);
  });

  it("is read back (pitfall: success with the version unchanged)", async () => {
    const world = await worldWith();
    world.digitalOcean.intercept = ({ path }) => (path.endsWith("/upgrade") ? { status: 202 } : undefined);
    const { failure } = await world.api.apply(aDoksCluster({ version: "1.34" }));
    expect(failure).toMatchObject({ code: "UpgradeNotStarted", message: expect.stringContaining("1.33.10-do.1") });
  });

  it("is not sent twice when the reply is lost", async () => {
    const world = await worldWith();
    world.digitalOcean.failNext({ path: /upgrade$/, when: "after", with: "drop" });
    await succeeds(world, { version: "1.34" });
    expect(world.digitalOcean.writes().filter(({ committed }) => committed)).toHaveLength(1);
  });

  it("is refused when no way leads there", async () => {
    const world = await worldWith();
    world.digitalOcean.withdrawVersion("1.34.7-do.1");
    const { failure } = await world.api.apply(aDoksCluster({ version: "1.35" }));
    expect([failure!.message, writesTo(world)]).toEqual([expect.stringContaining("no way from 1.33.10-do.1"), []]);
  });

  it("waits for an upgrade of DigitalOcean's own before the next", async () => {
    const world = await worldWith({ version: "1.33.9-do.2" }, { digitalOcean: { durations: { upgrade: 600 } } });
    world.digitalOcean.autoUpgrade("staging");
    await succeeds(world, { version: "1.34" });
    expect(upgradesSentBy(world)).toEqual(["1.34.7-do.1"]);
  });
});

it("lists versions by number, and takes a prefix as whole numbers", async () => {
  const { api, digitalOcean } = await startWorld();
  digitalOcean.publishVersion("1.33.10-do.10");
  const lookUp = (prefix: string) => api.ok("POST", "/v1/queries/versions/doks", { prefix });
  const versions = ["1.33.10-do.10", "1.33.10-do.1", "1.33.9-do.2", "1.33.1-do.2"];
  expect(await lookUp("1.33")).toEqual({ versions, latest: versions[0] });
  expect(await lookUp("1.33.")).toMatchObject({ versions });
  expect(await lookUp("1.33.1")).toMatchObject({ versions: ["1.33.1-do.2"] });
  expect(await lookUp("1.3")).toEqual({ versions: [] });
  expect(await api.request("POST", "/v1/queries/versions/gvc", {})).toMatchObject({ status: 404 });
});
