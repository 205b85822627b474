import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { SIMULATOR_TOKEN, startDigitalOceanSimulator } from "../../../local/simulators/digitalocean/index.ts";
import { runCli, spawnCli } from "../../support/cli.ts";
import { STAND_IN_VERSION, startHosts, startReleaseServer } from "../../support/hosts/index.ts";
import { aDoksCluster } from "../../support/specs.ts";

const INSTANT = { createCluster: 0, deleteCluster: 0, leaveVpc: 0, addNodes: 0, removeNodes: 0, staleReads: 0 };
const PATIENTLY = { timeout: 20_000 };

/** A user's machine: files, a home folder for the service, and providers to talk to. */
async function startMachine() {
  const folder = mkdtempSync(join(tmpdir(), "slipway-process-"));
  const home = join(folder, "home");
  const addressFile = join(home, "service.json");
  const [digitalOcean, fleet, releases] = await Promise.all([
    startDigitalOceanSimulator({ durations: INSTANT }),
    startHosts(2, { readyAfter: { polls: 0 } }),
    startReleaseServer([STAND_IN_VERSION]),
  ]);
  const env = {
    SLIPWAY_HOME: home,
    DIGITALOCEAN_API_URL: digitalOcean.url,
    DIGITALOCEAN_TOKEN: SIMULATOR_TOKEN,
    K0S_RELEASES_URL: releases.url,
  };
  const hasEnded = () => expect.poll(() => existsSync(addressFile), PATIENTLY).toBe(false);
  onTestFinished(async () => {
    await hasEnded();
    await Promise.all([digitalOcean.stop(), fleet.stop(), releases.stop()]);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  writeFileSync(join(folder, "key"), fleet.privateKey);
  const hosts = fleet.hosts.map(({ address, port }, index) => ({
    role: index ? "worker" : "controller",
    ssh: { address, port, keyPath: "key" },
  }));
  const k0sctl = {
    apiVersion: "k0sctl.k0sproject.io/v1beta1",
    kind: "Cluster",
    spec: { hosts, k0s: { version: STAND_IN_VERSION } },
  };
  writeFileSync(join(folder, "k0sctl.yaml"), stringify(k0sctl));
  writeFileSync(join(folder, "doks.yaml"), stringify(aDoksCluster()));

  const slipway = (...args: string[]) => runCli(args, { env, cwd: folder });
  return {
    home,
    env,
    digitalOcean,
    fleet,
    slipway,
    hasEnded,
    address: () => JSON.parse(readFileSync(addressFile, "utf8")),
    phases: async () => JSON.parse((await slipway("get", "-o", "json")).stdout).map(({ status }) => status.phase),
  };
}

type Machine = Awaited<ReturnType<typeof startMachine>>;

/** Sends the service a real SIGKILL right after the first matching write has reached the provider or a host. */
function killAfter({ digitalOcean, fleet, address }: Machine, write: RegExp) {
  let hasKilled = false;
  const intercept = (what: string, when: string) => {
    if (hasKilled || when !== "after" || !write.test(what)) return undefined;
    hasKilled = process.kill(address().pid, "SIGKILL");
    return "drop" as const;
  };
  digitalOcean.intercept = ({ method }, when) => intercept(method, when);
  for (const host of fleet.hosts) host.intercept = intercept;
}

describe("the embedded service", () => {
  it.each([
    { file: "doks.yaml", ref: "staging", create: /^POST$/, remove: /^DELETE$/ },
    { file: "k0sctl.yaml", ref: "k0s-cluster", create: /set -- worker /, remove: / reset --data-dir/ },
  ])("finishes creating and deleting $file after a SIGKILL", async ({ file, ref, create, remove }) => {
    const machine = await startMachine();
    const { slipway, digitalOcean, fleet } = machine;
    const clusters = () => digitalOcean.clusters().length + fleet.clusters().length;

    killAfter(machine, create);
    expect(await slipway("apply", "-f", file, "--yes")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("slipway reconcile"),
    });
    expect(await slipway("reconcile")).toMatchObject({ code: 0 });
    expect([await machine.phases(), clusters()]).toEqual([["Ready"], 1]);

    killAfter(machine, remove);
    expect(await slipway("delete", ref, "--yes")).toMatchObject({ code: 1 });
    expect(await slipway("reconcile")).toMatchObject({ code: 0 });
    expect([await machine.phases(), clusters()]).toEqual([[], 0]);
  });

  it("serves two commands at once, ends when idle, and keeps its state in a private folder", async () => {
    const { slipway, phases, hasEnded, home } = await startMachine();
    const results = await Promise.all(
      ["doks.yaml", "doks.yaml", "k0sctl.yaml"].map((file) => slipway("apply", "-f", file, "--yes")),
    );
    expect(results).toMatchObject([{ code: 0 }, { code: 0 }, { code: 0 }]);
    await hasEnded();
    expect(await phases()).toEqual(["Ready", "Ready"]);
    expect(statSync(home).mode & 0o777).toBe(0o700);
  });

  it("carries on after the command has gone", async () => {
    const { slipway, hasEnded, fleet } = await startMachine();
    expect(await slipway("apply", "-f", "k0sctl.yaml", "--yes", "--no-wait")).toMatchObject({ code: 0 });
    await hasEnded();
    expect(fleet.clusters()).toMatchObject([{ nodes: [{ ready: true }] }]);
  });

  it("refuses a command that names another account than its own", async () => {
    const { env } = await startMachine();
    const service = spawnCli(["serve"], { env });
    await once(service.stdout, "data");
    const other = await runCli(["get"], { env: { ...env, DIGITALOCEAN_TOKEN: "another" } });
    service.kill("SIGTERM");
    expect(other).toMatchObject({ code: 1, stderr: expect.stringContaining("another DIGITALOCEAN_TOKEN") });
  });

  it("is the only one for its folder, and a sandbox touches no real host", async () => {
    const { slipway, env, fleet } = await startMachine();
    const service = spawnCli(["serve", "--sandbox"], { env });
    await once(service.stdout, "data");
    const [second, k0s] = await Promise.all([slipway("serve"), slipway("apply", "-f", "k0sctl.yaml", "--yes")]);
    service.kill("SIGTERM");

    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("Another process serves") });
    expect([k0s.code, fleet.hosts.flatMap((host) => host.commands)]).toEqual([1, []]);
    expect(await once(service, "exit")).toEqual([0, null]);
  });
});
