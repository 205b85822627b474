import { describe, expect, it } from "vitest";
import { refOf } from "../../support/api.ts";
import { LockstepClock } from "../../support/clock.ts";
import { aGvc, aLocation, anMk8s, cplnWrites, example, given } from "../../support/controlplane.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

const [SECRET, LOCATION, CLUSTER, GVC] = ["secret", "location", "cluster", "gvc"].map((name) =>
  example(`controlplane/${name}`),
);
const AT_HOME = { staticPlacement: { locationLinks: ["home"] } };
const SERVING = { addOns: { byok: { location: "home" } } };

/** Time passes only while every operation waits, so that none runs out of patience while another is busy. */
async function crowdedWorld() {
  const clock = new LockstepClock();
  const world = await startWorld({ clock });
  world.controlPlane.createServiceAccount("kubectl");
  await world.api.ok("PUT", "/v1/secrets/hetzner", { value: "a token" });
  const logged = (words: string) => world.logs.filter(({ message }) => message === words).length;
  const together = async (...requests: (() => Promise<unknown>)[]) => {
    clock.runners = () => Number.POSITIVE_INFINITY;
    for (const request of requests) await request();
    clock.runners = () => Math.max(1, logged("Operation accepted") - logged("Operation finished"));
    await world.runtime.workflows.idle();
  };
  return { ...world, together };
}

const committed = ({ controlPlane }) =>
  controlPlane
    .writes()
    .flatMap(({ committed, path }) => (committed ? path.split("/")[3] : []))
    .filter((kind) => kind !== "serviceaccount");

describe("resources that link to each other", () => {
  it("are made in order and deleted in reverse, however they are submitted (pitfall: 409 on delete)", async () => {
    const world = await crowdedWorld();
    const { api, controlPlane } = world;
    let serverAtGvc: unknown;
    controlPlane.intercept = ({ method, path }) => {
      if (method === "POST" && path.endsWith("/gvc"))
        serverAtGvc = controlPlane.get("mk8s", "falkenstein")?.status.serverUrl;
    };
    await world.together(...[GVC, CLUSTER, LOCATION, SECRET].map((document) => () => api.submit(document)));
    expect((await api.list()).map(({ status }) => status.phase)).toEqual(Array(4).fill("Ready"));
    expect([committed(world).slice(2), serverAtGvc]).toEqual([["mk8s", "gvc"], expect.stringMatching(/^https/)]);

    controlPlane.requests.length = 0;
    const deletion = (document) => async () => {
      const path = `/v1/resources/${refOf(document)}?with=gvc/shop,mk8s/falkenstein`;
      await api.submitApproval(await api.follow(await api.ok("DELETE", path)));
    };
    await world.together(...[SECRET, LOCATION, CLUSTER, GVC].map(deletion));
    expect([committed(world).slice(0, 2), await api.list()]).toEqual([["gvc", "mk8s"], []]);
  });

  it("do not hold up those that they have nothing to do with", async () => {
    const world = await crowdedWorld();
    let wasFirstReady: unknown;
    world.controlPlane.intercept = ({ method }) => {
      if (method === "POST") wasFirstReady = world.controlPlane.list("mk8s").some(({ status }) => status.serverUrl);
    };
    await world.together(...["one", "two"].map((name) => () => world.api.submit(anMk8s({}, { name }))));
    expect([wasFirstReady, committed(world)]).toEqual([false, ["mk8s", "mk8s"]]);
  });

  it("cannot be deleted while in use, but can be forgotten, and one of two clusters can go", async () => {
    const world = await startWorld();
    for (const document of [aLocation(), anMk8s(SERVING), anMk8s(SERVING, { name: "spare" }), aGvc(AT_HOME)])
      await given(world, document);
    const refusalOf = async (ref: string) => (await world.api.request("DELETE", `/v1/resources/${ref}`)).body.detail;
    expect(await refusalOf("location/home")).toBe("location/home is still used by gvc/shop, mk8s/edge, mk8s/spare.");
    expect(await world.api.delete("mk8s/spare")).toMatchObject({ state: "Succeeded" });
    expect(await refusalOf("mk8s/edge")).toBe("mk8s/edge is still used by gvc/shop.");
    expect((await world.api.preview(anMk8s())).plan!.warnings.join()).toContain("break or block it: gvc/shop.");
    expect(await world.api.requestDeletion("location/home", "?orphan=true")).toMatchObject({ state: "Succeeded" });
  });

  it("are not deleted if a user that was to go too stays", async () => {
    const world = await startWorld();
    for (const document of [aLocation(), aGvc(AT_HOME)]) await given(world, document);
    const { failure } = await world.api.approve(await world.api.requestDeletion("location/home", "?with=gvc/shop"));
    expect([failure!.message, cplnWrites(world)]).toEqual([expect.stringContaining("gvc/shop still uses it"), []]);
  });

  it("fail with the name of what never comes, and carry on by themselves when it does", async () => {
    const world = await startWorld();
    expect((await world.api.preview(aGvc(AT_HOME))).plan!.warnings).toEqual([
      "It has to wait: location/home does not exist yet.",
    ]);
    expect((await world.api.apply(aGvc(AT_HOME))).failure).toMatchObject({
      code: "Blocked",
      message: expect.stringContaining("location/home"),
    });
    await world.sweep();
    expect([cplnWrites(world), await world.api.history("gvc/shop")]).toEqual([[], [expect.anything()]]);
    await given(world, aLocation());
    await world.sweep();
    expect((await world.api.status("gvc/shop")).phase).toBe("Ready");
  });

  it("are not tried again and again for a link whose target has vanished", async () => {
    const world = await startWorld();
    await given(world, aLocation());
    world.controlPlane.remove("location", "home");
    await world.api.apply(aGvc(AT_HOME));
    await world.sweep();
    expect(await world.api.history("gvc/shop")).toHaveLength(1);
  });
});

describe("dependsOn", () => {
  it("orders any kinds, and holds back what depends on a failure", async () => {
    const world = await startWorld();
    world.digitalOcean.failNext({ method: "POST", with: 403 });
    await world.api.apply(aDoksCluster());
    const { failure } = await world.api.apply(aGvc({}, { dependsOn: ["DigitalOceanCluster/staging"] }));
    expect([failure!.message, cplnWrites(world)]).toEqual([expect.stringContaining("doks/staging is Failed"), []]);
    await world.api.reconcile("doks/staging");
    await world.sweep();
    expect((await world.api.status("gvc/shop")).phase).toBe("Ready");
    expect(await world.api.request("DELETE", "/v1/resources/doks/staging")).toMatchObject({ status: 409 });
  });

  it("is refused with the names if it makes a cycle, through links too", async () => {
    const world = await startWorld();
    for (const document of [aLocation(), aGvc(AT_HOME)]) await given(world, document);
    const { body } = await world.api.request(
      "PUT",
      "/v1/resources/location/home",
      aLocation({}, { dependsOn: ["gvc/shop"] }),
    );
    expect(body.problems).toMatchObject([
      { field: "dependsOn", message: "makes a cycle: location/home needs gvc/shop needs location/home" },
    ]);
  });
});
