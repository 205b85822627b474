import { describe, expect, it } from "vitest";
import { workOf } from "../../../support/api.ts";
import { at, CURRENT, clusterOn, k0sIn, REF, worldWith } from "../../../support/k0s.ts";
import { startWorld } from "../../../support/world.ts";

describe("a chart's values", () => {
  const chart = (values: unknown) => ({
    extensions: { helm: { charts: [{ name: "db", chartname: "a/db", values }] } },
  });
  const charted = (values: unknown, dynamicConfig = false) => ({
    k0s: { ...at(CURRENT, chart(values)).k0s, dynamicConfig },
  });

  it.for([false, true])("reach k0s, and nothing else but the secret store (dynamic: %s)", async (isDynamic) => {
    const world = await worldWith(["single"], charted("key: marker-1", isDynamic));
    const inUse = () => (isDynamic ? world.cluster().applied.at(-1) : world.hosts[0]!.read("/etc/k0s/k0s.yaml"));
    const apply = (values: unknown) => world.converge(["single"], charted(values, isDynamic));
    expect(inUse()).toContain("key: marker-1");
    await apply("key: marker-2");
    expect(inUse()).toContain("key: marker-2");
    for (const value of ["key: marker-3", "key: marker-4"]) {
      await world.api.ok("PUT", "/v1/secrets/db", { value });
      await apply({ secretRef: "db" });
      expect([inUse(), workOf(await apply({ secretRef: "db" }))]).toEqual([expect.stringContaining(value), []]);
    }
    expect(world.everythingButSecrets() + world.hosts[0]!.commands.join()).not.toContain("marker-");
  });

  it.for([
    ["key: marker-1", "Ready"],
    ["key: marker-2", "Drifted"],
  ])("are compared at adoption: %s is %s", async ([values, phase]) => {
    const world = k0sIn(await startWorld({ hosts: 1 }));
    await world.fleet.installByHand(["single"], { config: { spec: chart("key: marker-1") } });
    await world.converge(["single"], charted(values), "?claim=adopt");
    expect((await world.api.status(REF)).phase).toBe(phase);
    expect(world.everythingButSecrets()).not.toContain("marker-");
  });

  it("restart nothing at a service that has taken the cluster over", async () => {
    const cluster = clusterOn(await worldWith(["single"], charted("a: 1")), ["single"], charted("a: 1"));
    const { api } = await startWorld();
    await api.apply(cluster, "?claim=take-over");
    expect(workOf(await api.apply(cluster))).toEqual([]);
  });
});

describe("a host's secret variable", () => {
  const VALUE = `marker "a" \\ $HOME \`b\` 100%\nsecond line`;
  const ROLES = [{ role: "single", environment: { PLAIN: "yes", TOKEN: { secretRef: "token" } } }];
  const DROP_IN = "/etc/systemd/system/k0scontroller.service.d/env.conf";

  async function worldOn(init: string) {
    const world = k0sIn(await startWorld({ hosts: 1, fleet: { hosts: [{ init }] } }));
    const host = world.hosts[0]!;
    await world.api.ok("PUT", "/v1/secrets/token", { value: VALUE });
    /** systemd shows what its units say to every user, whatever their mode. */
    const exposing = () =>
      Object.entries(host.snapshot().files)
        .filter(([path, { mode }]) => path.startsWith("/etc/") && (/\.(conf|service)$/.test(path) || mode & 0o044))
        .flatMap(([path]) => (host.read(path).includes("marker") ? [path] : []));
    return { ...world, host, exposing };
  }

  it.for(["systemd", "openrc"])("reaches k0s under %s, and no other user", async (init) => {
    const { host, converge, exposing, api } = await worldOn(init);
    await converge(ROLES);
    expect(host.serviceEnvironment("k0scontroller")).toMatchObject({ PLAIN: "yes", TOKEN: VALUE });
    expect(exposing()).toEqual([]);
    await api.delete(REF);
    expect(host.exists("/etc/systemd/system/k0scontroller.service.d")).toBe(false);
  });

  it.for([
    ["systemd", DROP_IN, '[Service]\nEnvironment="OTHER=kept"\nEnvironment="PLAIN=yes"\nEnvironment="TOKEN=marker"'],
    ["openrc", "/etc/conf.d/k0scontroller", "export OTHER=kept\nexport PLAIN=yes\nexport TOKEN=marker\n"],
  ])("that another tool left open under %s is closed with no restart", async ([init, path, text]) => {
    const { host, fleet, converge, exposing, api } = await worldOn(init!);
    await api.ok("PUT", "/v1/secrets/token", { value: "marker" });
    host.write(path!, text!, 0o644);
    await fleet.installByHand(["single"]);
    await converge(ROLES, {}, "?claim=adopt");
    expect([exposing(), workOf(await converge(ROLES)), host.snapshot().serviceStarts]).toEqual([[], [], 1]);
    await host.run("service-manager restart k0scontroller");
    expect(host.serviceEnvironment("k0scontroller")).toEqual({ OTHER: "kept", PLAIN: "yes", TOKEN: "marker" });
  });

  it("is found again when the cluster has been orphaned, and is adopted", async () => {
    const { converge, api, host } = await worldOn("systemd");
    await converge(ROLES);
    await api.approve(await api.follow(await api.ok("DELETE", `/v1/resources/${REF}?orphan=true`)));
    await converge(ROLES, {}, "?claim=adopt");
    expect([workOf(await converge(ROLES)), host.snapshot().serviceStarts]).toEqual([[], 1]);
  });
});
