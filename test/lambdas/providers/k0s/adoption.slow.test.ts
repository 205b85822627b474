import { describe, expect, it } from "vitest";
import { workOf } from "../../../support/api.ts";
import { at, CURRENT, clusterOn, k0sIn, NEXT, REF, worldWith } from "../../../support/k0s.ts";
import { startWorld } from "../../../support/world.ts";

const ROLES = ["controller", "worker"];
const ADOPT = "?claim=adopt";
const CONFIG = { telemetry: { enabled: false } };

async function builtByHand(options: object = {}) {
  const world = k0sIn(await startWorld({ hosts: 2 }));
  await world.fleet.installByHand(ROLES, { config: { spec: CONFIG }, ...options });
  world.news();
  return world;
}

describe("a cluster that k0sctl built", () => {
  it("is adopted with no restart, stays quiet, and can then be upgraded", async () => {
    const world = await builtByHand({ flags: { worker: ["--labels=b=2,a=1"] } });
    const roles = ["controller", { role: "worker", installFlags: ["--labels a=1,b=2"] }];
    expect((await world.apply(roles, at(CURRENT, CONFIG))).failure!.remedy).toContain("--adopt");
    await world.converge(roles, at(CURRENT, CONFIG), ADOPT);
    expect([(await world.api.status(REF)).phase, await world.api.kubeconfig(REF)]).toEqual([
      "Ready",
      expect.stringContaining("token: "),
    ]);
    expect([workOf(await world.converge(roles, at(CURRENT, CONFIG))), world.news()]).toEqual([[], []]);
    await world.converge(roles, at(NEXT, CONFIG));
    expect(world.cluster().nodes).toMatchObject([{ ready: true, version: "v1.35.1+k0s" }]);
  });

  it("has what differs reported, and what cannot change guarded", async () => {
    const world = await builtByHand({ config: { spec: { network: { podCIDR: "10.1.0.0/16" } } } });
    const { plan } = await world.converge(ROLES, at(CURRENT, CONFIG), ADOPT);
    expect(plan!.warnings.join()).toContain("podCIDR is 10.1.0.0/16");
    expect((await world.apply(ROLES, at(CURRENT, CONFIG))).state).toBe("Failed");
    expect(world.news()).toEqual([]);
  });

  it("is not adopted under a wrong role", async () => {
    const world = await builtByHand();
    const { failure } = await world.apply(["controller", "controller"], {}, ADOPT);
    expect([failure!.message, world.hosts[0]!.exists("/etc/k0s/slipway-owner")]).toEqual([
      expect.stringContaining("as a controller"),
      false,
    ]);
  });
});

it.for([
  ["the same", []],
  ["another", [expect.stringMatching(/^Restart/)]],
] as const)("after a take-over, k0s restarts only for a changed inline secret (%s)", async ([which, restarts]) => {
  const withPassword = (password: string) =>
    at(CURRENT, { extensions: { helm: { repositories: [{ name: "own", url: "https://charts.invalid", password }] } } });
  const cluster = clusterOn(await worldWith(["single"], withPassword("the same")), ["single"], withPassword(which));
  const { api } = await startWorld();
  await api.apply(cluster, "?claim=take-over");
  expect(workOf(await api.preview(cluster)).filter((summary) => summary.startsWith("Restart"))).toEqual(restarts);
});

it("takes a cluster over from another service, which then writes no more", async () => {
  const first = await worldWith(ROLES);
  const second = await startWorld();
  expect(await second.api.apply(clusterOn(first, ROLES), "?claim=take-over")).toMatchObject({ state: "Succeeded" });
  expect((await second.api.status(REF)).phase).toBe("Ready");
  await first.hosts[1]!.run("systemctl stop k0sworker");
  first.news();
  await first.sweep();
  expect([(await first.apply(ROLES)).state, first.news()]).toEqual(["Failed", []]);
});
