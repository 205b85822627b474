import { describe, expect, it } from "vitest";
import { changesOf, summariesOf } from "../../../support/api.ts";
import { DAY } from "../../../support/clock.ts";
import {
  AFTER_NEXT,
  at,
  CURRENT,
  idOf,
  k0sIn,
  NEXT,
  OLDER,
  REBUILT,
  REF,
  THREE,
  worldWith,
} from "../../../support/k0s.ts";
import { startWorld } from "../../../support/world.ts";
import { addPod } from "./pods.ts";

const PAIR = ["controller", "worker"];
const cycle = (host: number) => [`stop host-${host}`, `start host-${host}`];
const roll = (host: number) => [`drain host-${host}`, ...cycle(host), `uncordon host-${host}`];

describe("an upgrade", () => {
  it("takes controllers one at a time, then workers in turn (pitfalls: lost quorum, nowhere to go)", async () => {
    const roles = [...THREE, "worker", "worker"];
    const world = await worldWith(roles, {}, { fleet: { staleNodes: true } });
    const operation = await world.converge(roles, at(NEXT));
    expect(world.news()).toEqual([...cycle(1), ...cycle(2), ...cycle(3), ...roll(4), ...roll(5)]);
    expect(world.cluster().nodes).toMatchObject(
      Array(2).fill({ ready: true, unschedulable: false, version: "v1.35.1+k0s" }),
    );
    expect(operation.plan!.warnings.join()).toContain("cannot be undone");
    expect(summariesOf(await world.converge(roles, at(NEXT)))).toEqual([]);
  });

  it("follows its options, and sees a new build of the same Kubernetes", async () => {
    const roles = ["controller", "worker", "worker"];
    const world = await worldWith(roles);
    const options = {
      drain: { gracePeriod: "1m", force: false, podSelector: "app=web" },
      evictTaint: { enabled: true },
      concurrency: { workerDisruptionPercent: 100 },
    };
    const [web, other] = [
      addPod(world, "web", { labels: { app: "web" }, owner: "ReplicaSet" }),
      addPod(world, "other"),
    ];
    await world.converge(roles, { ...at(REBUILT), options });
    expect([web(), other()]).toEqual([false, true]);
    expect(world.news().filter((event) => /taint/.test(event))).toHaveLength(4);
    expect(world.cluster().nodes).toMatchObject([{ taints: [] }, { taints: [] }]);

    await world.converge(roles, { ...at(NEXT), options: { drain: { enabled: false } } });
    expect(world.news()).toEqual([...cycle(1), ...cycle(2), ...cycle(3)]);
  });

  it("is refused backwards, past a minor, or with a member out of sight", async () => {
    const world = await worldWith(PAIR);
    expect((await world.apply(PAIR, at(OLDER))).failure!.message).toContain("going back");
    expect((await world.apply(PAIR, at(AFTER_NEXT))).failure!.message).toContain("skip a minor");
    await world.hosts[1]!.setReachable(false);
    expect((await world.apply(PAIR, at(NEXT))).failure!.message).toContain("leave it behind");
    expect(world.news()).toEqual([]);
    await world.hosts[1]!.setReachable(true);
    await world.converge(PAIR, { ...at(OLDER), options: { skipDowngradeCheck: true } });
  });

  it("stops at a drain that fails, and is carried on later (pitfall: an interrupted upgrade)", async () => {
    const roles = ["controller", "worker", "worker"];
    const world = await worldWith(roles);
    world.fleet.failDrain("host-2");
    expect((await world.apply(roles, at(NEXT))).failure).toMatchObject({
      code: "DrainFailed",
      host: idOf(world.hosts[1]!),
    });
    expect(world.news()).toEqual([...cycle(1), "drain host-2"]);
    world.fleet.failDrain("host-2", false);
    await world.api.reconcile(REF);
    expect(world.news()).toEqual([...roll(2), ...roll(3)]);
  });

  it("stops at pods that do not come back, but not at those that were ailing before (pitfall: downtime)", async () => {
    const roles = ["controller", "worker", "worker"];
    const world = await worldWith(roles);
    addPod(world, "ailing", { image: "crash", node: "host-3" });
    world.hosts[0]!.intercept = (request, when) => {
      if (request !== "PATCH /api/v1/nodes/host-2" || when === "before") return;
      world.hosts[0]!.intercept = undefined;
      for (const name of ["late-1", "late-2"]) addPod(world, name, { image: "slow", node: "host-3" });
    };
    const { failure } = await world.apply(roles, { ...at(NEXT), options: { drain: { timeout: "1s" } } });
    expect([failure!.message, world.news()]).toEqual([
      expect.stringContaining("2 more pods"),
      [...cycle(1), ...roll(2)],
    ]);
  });

  it("leaves someone else's cordon", async () => {
    const roles = ["controller+worker", "worker"];
    const world = await worldWith(roles);
    await world.hosts[0]!.run("k0s kubectl cordon host-2");
    await world.converge(roles, at(NEXT));
    expect(world.cluster().nodes).toMatchObject([
      { unschedulable: false },
      { unschedulable: true, version: "v1.35.1+k0s" },
    ]);
  });
});

describe("a change of settings", () => {
  it("restarts only the hosts that it concerns, and never for a spelling (pitfall: --flag=true)", async () => {
    const flagged = (...installFlags: string[]) => [...THREE, { role: "worker", installFlags }];
    const world = await worldWith(flagged());
    const operation = await world.converge(flagged(), at(CURRENT, { telemetry: { enabled: false } }));
    expect(changesOf(operation)).toContainEqual({ field: "config.spec.telemetry.enabled", to: false });
    expect(world.news()).toEqual([...cycle(1), ...cycle(2), ...cycle(3)]);
    await world.converge(flagged("--debug"), at(CURRENT, { telemetry: { enabled: false } }));
    await world.converge(flagged("--debug=true"), at(CURRENT, { telemetry: { enabled: false } }));
    expect(world.news()).toEqual(cycle(4));
  });

  it("restarts nothing if k0s refuses it, or if it cannot be made on a live cluster", async () => {
    const world = await worldWith(PAIR);
    expect((await world.apply(PAIR, at(CURRENT, { netwrok: {} }))).failure!.message).toContain("netwrok");
    expect((await world.apply(PAIR, at(CURRENT, { network: { podCIDR: "10.1.0.0/16" } }))).failure!.message).toContain(
      "podCIDR is 10.244.0.0/16",
    );
    expect((await world.apply(["controller+worker", "worker"])).failure!.message).toContain("role is controller");
    expect((await world.apply(["controller", { role: "worker", dataDir: "/srv/k0s" }])).failure!.message).toContain(
      "paths cannot change",
    );
    expect(world.news()).toEqual([]);
  });

  it("is checked under the host's feature gates, and never has a flag of two lines", async () => {
    const world = await worldWith(["controller"]);
    await world.converge([{ role: "controller", installFlags: ["--feature-gates=IPv6SingleStack=true"] }]);
    expect(world.hosts[0]!.commands.join()).toContain("validate --config=- --feature-gates=IPv6SingleStack=true");
    const broken = world.apply([{ role: "controller", installFlags: ["--labels=a\nExecStartPost=/bin/true"] }]);
    await expect(broken).rejects.toThrow("on one line");
  });

  it("goes to the cluster, with no restart, where the config is dynamic", async () => {
    const dynamic = (enabled: boolean) => ({
      k0s: { ...at(CURRENT, { telemetry: { enabled } }).k0s, dynamicConfig: true },
    });
    const world = await worldWith(["controller"], dynamic(true));
    await world.converge(["controller"], dynamic(false));
    expect([world.news(), world.cluster().applied.at(-1)]).toEqual([
      [],
      expect.stringContaining('"telemetry":{"enabled":false}'),
    ]);
  });

  it("follows a named secret's new value, with a restart only where k0s reads it at its start", async () => {
    const world = k0sIn(await startWorld({ hosts: 1 }));
    const set = (name: string, value: string) => world.api.ok("PUT", `/v1/secrets/${name}`, { value });
    const aSecret = (name: string) =>
      `{ apiVersion: v1, kind: Secret, metadata: { name: one, labels: { a: ${name} } } }`;
    await Promise.all([set("proxy", "first-proxy"), set("charts", "first-password"), set("object", aSecret("first"))]);
    const repositories = [{ name: "own", url: "https://charts.invalid", password: { secretRef: "charts" } }];
    const spec = {
      k0s: { ...at(CURRENT, { extensions: { helm: { repositories } } }).k0s, dynamicConfig: true },
      manifests: [{ secretRef: "object" }],
    };
    const apply = () => world.converge([{ role: "controller", environment: { PROXY: { secretRef: "proxy" } } }], spec);
    await apply();
    world.news();

    for (const [name, value] of Object.entries({ charts: "second-password", object: aSecret("second") })) {
      await set(name, value);
      await apply();
      const text = name === "charts" ? value : '"a":"second"';
      expect([world.news(), world.cluster().applied.slice(-2).join()]).toEqual([[], expect.stringContaining(text)]);
    }
    await set("proxy", "second-proxy");
    await apply();
    expect(world.hosts[0]!.serviceEnvironment("k0scontroller")).toMatchObject({ PROXY: "second-proxy" });
  });

  it("takes workers along to a new external address (pitfall: they keep the old one)", async () => {
    const behind = (externalAddress: string) => at(CURRENT, { api: { externalAddress } });
    const world = await worldWith(PAIR, behind("old.example.com"));
    await world.converge(PAIR, behind("new.example.com"));
    expect(world.hosts[1]!.read("/var/lib/k0s/kubelet.conf")).toContain("server: https://new.example.com:6443");
  });
});

describe("drift", () => {
  it("in a config or a flag is reported, and mended by an apply", async () => {
    const world = await worldWith(PAIR);
    const config = world.hosts[0]!.read("/etc/k0s/k0s.yaml");
    await world.hosts[0]!.run("echo >>/etc/k0s/k0s.yaml");
    await world.hosts[1]!.run("sed -i 's/^ExecStart=.*/& --debug=true/' /etc/systemd/system/k0sworker.service");
    await world.sweep();
    expect([(await world.api.status(REF)).phase, world.news()]).toEqual(["Drifted", []]);
    await world.converge(PAIR);
    expect([world.news(), world.hosts[0]!.read("/etc/k0s/k0s.yaml")]).toEqual([[...cycle(1), ...cycle(2)], config]);
  });

  it("is repaired on the other hosts while a worker cannot be reached", async () => {
    const world = await worldWith(["controller", "worker", "worker"]);
    await world.hosts[1]!.powerOff();
    await world.hosts[2]!.run("systemctl stop k0sworker");
    world.news();
    await world.sweep();
    expect([(await world.api.status(REF)).phase, world.news()]).toEqual(["Degraded", ["start host-3"]]);
  });

  it("includes the stored token at half its life", async () => {
    const world = await worldWith(["single"]);
    const before = await world.api.kubeconfig(REF);
    world.clock.advance(4 * DAY);
    await world.sweep();
    expect(await world.api.kubeconfig(REF)).not.toBe(before);
    expect(world.news()).toEqual([]);
  });
});
