import { describe, expect, it } from "vitest";
import { MINUTE } from "../../../support/clock.ts";
import { STAND_IN_VERSION, standInBinary } from "../../../support/hosts/index.ts";
import { aK0sCluster } from "../../../support/specs.ts";
import { startWorld, type World } from "../../../support/world.ts";

const REF = "k0s/edge";

/** Applies a spec, and lets one host's install fail just before it is confirmed. */
async function failToConfirm({ api, hosts, clock }: World, index: number, cluster: ReturnType<typeof aK0sCluster>) {
  hosts[index]!.intercept = (command) => {
    if (!command.includes("rm -f /etc/k0s/slipway-joining")) return undefined;
    clock.advance(5 * MINUTE);
    return "drop";
  };
  expect(await api.apply(cluster)).toMatchObject({ state: "Failed" });
  hosts[index]!.intercept = undefined;
}

describe("a half-installed host", () => {
  it("is restarted with a corrected secret and binary", async () => {
    const world = await startWorld({ hosts: 1 });
    const { api, fleet, hosts } = world;
    const repositories = [{ name: "charts", url: "https://charts.example.com", password: { secretRef: "charts" } }];
    const withBinary = async (version: string) =>
      aK0sCluster(fleet, [{ role: "single", k0sBinaryPath: await api.upload(standInBinary(version)) }], {
        k0s: { config: { spec: { extensions: { helm: { repositories } } } } },
      });
    await api.ok("PUT", "/v1/secrets/charts", { value: "mistyped" });
    await failToConfirm(world, 0, await withBinary(STAND_IN_VERSION));

    await api.ok("PUT", "/v1/secrets/charts", { value: "corrected" });
    expect(await api.apply(await withBinary("v1.33.1+k0s.0"))).toMatchObject({ state: "Succeeded" });
    expect(hosts[0]!.read("/etc/k0s/k0s.yaml")).toContain("corrected");
    expect((await hosts[0]!.run("k0s status -o json")).stdout).toContain("v1.33.1");
  });

  it("cannot move to other paths, which would strand the first install", async () => {
    const world = await startWorld({ hosts: 1 });
    await failToConfirm(world, 0, aK0sCluster(world.fleet, ["single"]));
    const { failure } = await world.api.apply(aK0sCluster(world.fleet, [{ role: "single", dataDir: "/data/k0s" }]));
    expect(failure!.message).toContain("left behind");
    await world.api.delete(REF);
    expect(world.hosts[0]!.exists("/var/lib/k0s/pki")).toBe(false);
  });

  it("is started with the other controllers when etcd needs its vote", async () => {
    const world = await startWorld({ hosts: 2 });
    await failToConfirm(world, 1, aK0sCluster(world.fleet, ["controller", "controller"]));
    for (const host of world.hosts) await host.run("systemctl stop k0scontroller");
    expect(await world.api.reconcile(REF)).toMatchObject({ state: "Succeeded" });
  });
});

it("leaves a host unclaimed if the binary's path is a folder", async () => {
  const { api, fleet, hosts } = await startWorld({ hosts: 1 });
  const { failure } = await api.apply(aK0sCluster(fleet, [{ role: "single", k0sInstallPath: "/usr/local/bin" }]));
  expect(failure!.message).toContain("is a folder");
  expect(hosts[0]!.exists("/etc/k0s")).toBe(false);
});

it("shows what k0s logged when it does not come up, without the config's secrets", async () => {
  const world = await startWorld({ hosts: 1, fleet: { readyAfter: { polls: 1000 } } });
  const { api, fleet, hosts, clock } = world;
  const dataSource = "postgres://k0s:marker-password@127.0.0.1/k0s";
  hosts[0]!.intercept = async (command, when) => {
    if (when === "after" && command.includes("/readyz") && hosts[0]!.exists("/etc/k0s/k0s.yaml")) {
      await hosts[0]!.run('echo "kine: no login with marker-password" >>"$HOST_SERVICES/k0scontroller.log"');
      clock.advance(5 * MINUTE);
    }
    return undefined;
  };
  const k0s = { version: STAND_IN_VERSION, config: { spec: { storage: { type: "kine", kine: { dataSource } } } } };
  const { failure } = await api.apply(aK0sCluster(fleet, ["single"], { k0s }));
  expect(failure).toMatchObject({ code: "TimedOut", message: expect.stringContaining("no login with (hidden)") });
  expect(world.everythingButSecrets()).not.toContain("marker-password");
});
