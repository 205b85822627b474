import { describe, expect, it } from "vitest";
import type { Intercept } from "../../../local/simulators/faults.ts";
import { refOf } from "../../support/api.ts";
import { HOUR } from "../../support/clock.ts";
import { aGvc, aLocation, anMk8s, aSecret, given } from "../../support/controlplane.ts";
import { aDoksCluster, pool } from "../../support/specs.ts";
import { startWorld, type World } from "../../support/world.ts";

const SUBJECTS = [
  ["doks", aDoksCluster()],
  ["mk8s", anMk8s()],
  ["gvc", aGvc()],
  ["location", aLocation()],
  ["secret", aSecret()],
] as const;

/** DigitalOcean does not document that it refuses a second cluster or pool of the same name. */
const CARELESS = { digitalOcean: { quirks: { clusterNamesUniquePer: "nothing", uniquePoolNames: false } } } as const;
const PAGE = { status: 404, body: "<html><h1>404 Not Found</h1></html>" };
const EMPTY = { status: 200, body: {} };

describe.each(SUBJECTS)("%s", (kind, document) => {
  const ref = refOf(document);
  const ONE = kind === "doks" ? /clusters\/[^/]+$/ : new RegExp(`/${kind}/[^/]+$`);
  const ALL = kind === "doks" ? /clusters$/ : new RegExp(`/${kind}$`);

  async function start() {
    const world = await startWorld(CARELESS);
    const live = () =>
      kind === "doks"
        ? world.digitalOcean.clusters()
        : world.controlPlane.list(kind).filter(({ origin }) => origin !== "builtin");
    return { ...world, live, vendor: kind === "doks" ? world.digitalOcean : world.controlPlane };
  }

  it.each([
    ["a proxy's page", PAGE, EMPTY],
    ["a gateway's JSON", { status: 404, body: { message: "Not Found" } }, undefined],
    ["the vendor's 404 beside an empty object for a list", { status: 404 }, EMPTY],
    ["a 404 that the list contradicts", { status: 404 }, undefined],
  ])("is not taken for gone on %s", async (_, one, all) => {
    const { api, vendor, live } = await start();
    await api.apply(document);
    vendor.intercept = ({ path }) => (ONE.test(path) ? one : ALL.test(path) ? all : undefined);
    expect(await api.reconcile(ref)).toMatchObject({ state: "Failed" });
    expect(await api.status(ref)).toMatchObject({ phase: "Degraded" });
    expect(await api.delete(ref)).toMatchObject({ state: "Failed" });

    vendor.intercept = undefined;
    expect([(await api.delete(ref)).message, live()]).toEqual(["Deleted", []]);
  });

  it.each([
    ["lists and reads lag", { when: "after" }, { lists: 200, reads: 200 }],
    ["it lands late", { landsAfterSeconds: 200 }, {}],
  ] as const)("is asked for once, when a create answers 504 and %s", async (_, fault, lag) => {
    const { api, vendor, live } = await start();
    vendor.setLag(lag);
    vendor.failNext({ method: "POST", path: ALL, with: 504, ...fault });
    expect(await api.apply(document)).toMatchObject({ state: "Succeeded" });
    expect([live().length, vendor.writes().filter(({ method }) => method === "POST").length]).toEqual([1, 1]);
  });

  it("is created though it answers 404 at first", async () => {
    const { api, vendor, live } = await start();
    vendor.setLag({ lists: 20, reads: 20 });
    expect([(await api.apply(document)).state, live().length]).toEqual(["Succeeded", 1]);
  });

  it.each([
    ["lands late", { status: 504, landsAfterSeconds: 200 }, {}],
    ["never lands", { status: 504 }, {}],
    ["is slow to show", undefined, { lists: 200, reads: 200 }],
  ])("leaves nothing behind, when a create that was cancelled and deleted %s", async (_, fault, lag) => {
    const { api, vendor, live, clock } = await start();
    vendor.setLag(lag);
    vendor.intercept = cancellingAtCreate(api, ref, fault);
    expect(await api.apply(document)).toMatchObject({ state: "Cancelled" });
    expect(await api.delete(ref)).toMatchObject({ message: "Deleted" });
    clock.advance(HOUR);
    expect(live()).toEqual([]);
  });

  it.each([{ with: 404 }, { with: 200, body: {} }])(
    "gets a DELETE again, if that did nothing and said %j",
    async (reply) => {
      const { api, vendor, live } = await start();
      await api.apply(document);
      vendor.failNext({ method: "DELETE", ...reply });
      expect([(await api.delete(ref)).message, live()]).toEqual(["Deleted", []]);
    },
  );

  it("is deleted at once, when its create was turned away", async () => {
    const { api, vendor } = await start();
    vendor.intercept = cancellingAtCreate(api, ref, { status: 429 });
    await api.apply(document);
    expect(await api.delete(ref)).toMatchObject({ message: "Deleted", steps: [] });
  });
});

function cancellingAtCreate(api: World["api"], ref: string, fault: { status: number } | undefined): Intercept {
  return async ({ method }, when) => {
    if (method !== "POST" || when !== "before") return undefined;
    await api.cancel(ref, { now: true });
    return fault;
  };
}

describe("at DigitalOcean", () => {
  it("a pool whose create lands late is made once", async () => {
    const { api, digitalOcean } = await startWorld(CARELESS);
    await api.apply(aDoksCluster({ nodePools: [pool("web", 1)] }));
    digitalOcean.failNext({ method: "POST", with: 504, landsAfterSeconds: 20 });
    const { state } = await api.apply(aDoksCluster({ nodePools: [pool("web", 1), pool("new", 1)] }));
    expect([state, digitalOcean.writes().filter(({ path }) => path.endsWith("node_pools")).length]).toEqual([
      "Succeeded",
      1,
    ]);
  });

  it("a create that lands long after it was sent again is reported, and removed with approval", async () => {
    const { api, digitalOcean, sweepAfter } = await startWorld(CARELESS);
    digitalOcean.failNext({ method: "POST", with: 504, landsAfterSeconds: 1800 });
    await api.apply(aDoksCluster());
    const { id } = (await api.status("doks/staging")).outputs;
    await sweepAfter(HOUR);
    expect(await api.status("doks/staging")).toMatchObject({
      phase: "Drifted",
      message: expect.stringContaining("second"),
    });
    expect(await api.approve(await api.apply(aDoksCluster()))).toMatchObject({ state: "Succeeded" });
    expect(digitalOcean.clusters()).toMatchObject([{ id }]);
  });

  it("an empty object does not pass for a cluster without volumes", async () => {
    const { api, digitalOcean } = await startWorld();
    await api.apply(aDoksCluster({ destroyAllAssociatedResources: true }));
    digitalOcean.attachResource("staging", "volumes", "data");
    digitalOcean.failNext({ method: "GET", path: /associated/, with: 200, body: {}, times: 2 });
    expect([(await api.delete("doks/staging")).message, digitalOcean.leftBehind()]).toEqual(["Deleted", []]);
  });
});

describe("at Control Plane", () => {
  it("a list without items is empty", async () => {
    const world = await startWorld();
    await given(world, aGvc());
    world.controlPlane.intercept = ({ path }) =>
      /(workload|volumeset|identity)$/.test(path) ? { status: 200, body: { kind: "list" } } : undefined;
    expect(await world.api.delete("gvc/shop")).toMatchObject({ message: "Deleted" });
  });

  it.each([{ with: 404 }, { with: 200, body: {} }])(
    "%j does not pass for a service account without keys",
    async (reply) => {
      const world = await startWorld();
      world.controlPlane.createServiceAccount("kubectl");
      await given(world, anMk8s({ kubeconfigServiceAccount: "kubectl" }));
      world.controlPlane.failNext({ path: /serviceaccount\/./, ...reply, times: 5 });
      await world.api.delete("mk8s/edge");
      expect(world.controlPlane.keysOf("kubectl")).toEqual([]);
    },
  );
});
