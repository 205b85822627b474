import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { HETZNER_TOKEN, startHetznerSimulator } from "../../local/simulators/hetzner/index.ts";
import { runCli } from "../support/cli.ts";
import { startReleaseServer } from "../support/hosts/index.ts";
import { installFlags, k0sConfig } from "./cluster-settings.ts";
import { labHardware } from "./hardware.ts";
import { prepareK0s } from "./k0s.ts";
import { kubectl } from "./kubectl.ts";
import { BRIDGE_ADDRESS, SCRATCH } from "./layout.ts";
import { secondsSince } from "./operator.ts";
import { startProbe } from "./probe.ts";

const MINUTE = 60_000;
const short = (name: string) => name.replace(/^lab-\w+-/, "");

it(
  "makes a cluster in an empty account, heals it, rolls it, and leaves the account empty",
  async () => {
    const folder = mkdtempSync(join(SCRATCH, "shared-"));
    const k0s = prepareK0s(folder);
    const hardware = labHardware(k0s);
    const durations = { createServer: 0, deleteServer: 0, power: 0, createBalancer: 0, change: 0 };
    const vendor = await startHetznerSimulator({ hardware, durations });
    const releases = await startReleaseServer([k0s.version], { host: BRIDGE_ADDRESS, binaryPath: k0s.binaryPath });
    onTestFinished(async () => void (await Promise.all([hardware.stop(), vendor.stop(), releases.stop()])));
    const { machineControls: account } = vendor;
    const names = () => account.machines().map(({ name }) => short(name));

    const env = {
      SLIPWAY_HOME: join(folder, "home"),
      HETZNER_API_URL: vendor.apiUrl,
      HCLOUD_TOKEN: HETZNER_TOKEN,
      K0S_RELEASES_URL: releases.url,
    };
    const run = (command: string) => runCli(command.split(" "), { env, cwd: folder });
    async function slipway(command: string) {
      const started = performance.now();
      const { code, stdout, stderr } = await run(command);
      console.info(
        `$ slipway ${command}\n${stderr}${command.startsWith("kubeconfig") ? "" : stdout}(${secondsSince(started)})`,
      );
      expect(code).toBe(0);
      return stdout;
    }
    function apply(size: string) {
      const machines = {
        provider: "hetzner",
        location: "fsn1",
        controllers: { size, count: 3, installFlags: installFlags.controller },
        pools: [{ name: "web", size, count: 2, installFlags: installFlags.worker }],
        healing: { after: "5s" },
      };
      const spec = { machines, k0s: { version: k0s.version, config: k0sConfig } };
      writeFileSync(
        join(folder, "lab.json"),
        JSON.stringify({ apiVersion: "slipway/v1", kind: "K0sCluster", metadata: { name: "lab" }, spec }),
      );
      return slipway("apply -f lab.json --yes --allow-destructive");
    }

    await apply("cpx22");
    const kubeconfig = await slipway("kubeconfig lab --break-glass");
    const readyNodes = async () =>
      [...(await kubectl(kubeconfig, ["get", "nodes"])).matchAll(/^(\S+)\s+Ready\s/gm)].map(([, name]) => short(name!));
    expect([await readyNodes(), account.balanced().length]).toEqual([["web-4", "web-5"], 3]);

    for (const victim of ["web-4", "controller-1"]) {
      const [started, { name }] = [performance.now(), account.machines().find((each) => short(each.name) === victim)!];
      await account.powerOff(name, { forGood: true });
      // Without a name, this runs the sweep's own checks.
      while (names().includes(victim) && performance.now() - started < 10 * MINUTE)
        await run("reconcile").then(() => sleep(3000));
      console.info(`${victim} was replaced in ${secondsSince(started)}`);
    }
    await slipway("history lab");
    await slipway("reconcile");
    expect(names().sort()).toEqual(["controller-2", "controller-3", "controller-7", "web-5", "web-6"]);
    expect(await readyNodes()).toEqual(["web-5", "web-6"]);

    const address = /server: https:\/\/([\d.]+)/.exec(kubeconfig)![1]!;
    const probe = startProbe(k0s, [{ address }], kubeconfig);
    await apply("cpx32").finally(probe.stop);
    const report = await probe.stop();
    console.info(`Probe: ${JSON.stringify(report)}`);
    expect.soft(report.outages).toEqual([]);
    expect(account.machines().map(({ size }) => size)).toEqual(Array(5).fill("cpx32"));
    expect(await readyNodes()).toEqual(["web-11", "web-12"]);

    await slipway("delete k0s/lab --yes");
    expect(account.inventory()).toEqual([]);
  },
  45 * MINUTE,
);
