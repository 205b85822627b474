/** The built `slipway serve` in a process of its own, on a new folder, with a DigitalOcean that is ready at once. */
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { readAddress } from "../../../local/embedded/home.ts";
import { SIMULATOR_TOKEN, startDigitalOceanSimulator } from "../../../local/simulators/digitalocean/index.ts";
import { Api } from "../../support/api.ts";
import { runCli, spawnCli } from "../../support/cli.ts";

const TICKS_A_SECOND = 100;

export const READY_AT_ONCE = {
  accounts: [{ token: SIMULATOR_TOKEN, dropletLimit: 1000 }],
  durations: { createCluster: 0, addNodes: 0, removeNodes: 0, leaveVpc: 0, staleReads: 0 },
};

export async function startServed(durations: object = {}) {
  const folder = mkdtempSync(join(tmpdir(), "slipway-bench-"));
  const digitalOcean = await startDigitalOceanSimulator({
    ...READY_AT_ONCE,
    durations: { ...READY_AT_ONCE.durations, ...durations },
  });
  const home = join(folder, "home");
  const env = { SLIPWAY_HOME: home, DIGITALOCEAN_API_URL: digitalOcean.url, DIGITALOCEAN_TOKEN: SIMULATOR_TOKEN };
  const service = spawnCli(["serve"], { env });
  process.on("exit", () => service.kill());
  while (!(await readAddress(home))) {
    if (service.exitCode !== null) throw new Error("The service did not start.");
    await setTimeout(50);
  }
  const { url, token } = (await readAddress(home))!;
  const headers = { Authorization: `Bearer ${token}` };
  const api = new Api((method, path, { body }) => fetch(url + path, { method, body, headers }));

  return {
    api,
    digitalOcean,

    async apply(documents: object[]) {
      const file = join(folder, "fleet.yaml");
      writeFileSync(file, documents.map((document) => JSON.stringify(document)).join("\n---\n"));
      const { code, stdout, stderr } = await runCli(["apply", "-f", file, "--yes"], { env });
      if (code !== 0) throw new Error(`The apply failed: ${stdout}${stderr}`);
    },

    /** User and system time, of all its threads. */
    cpuSeconds() {
      const [user, system] = readFileSync(`/proc/${service.pid}/stat`, "utf8").split(") ")[1]!.split(" ").slice(11);
      return (Number(user) + Number(system)) / TICKS_A_SECOND;
    },

    async stop() {
      service.kill();
      await Promise.all([once(service, "exit"), digitalOcean.stop()]);
      rmSync(folder, { recursive: true });
    },
  };
}

/** When each resource's last operation ended. Fails unless there are that many, and all are Ready. */
export async function readyTimes(api: Api, count: number) {
  while ((await api.list()).some(({ status }) => status.isBusy)) await setTimeout(1000);
  const all = await api.list();
  const ready = all.filter(({ status }) => status.phase === "Ready");
  if (all.length !== count || ready.length !== count)
    throw new Error(`Of ${count}, ${all.length} exist and ${ready.length} are Ready.`);
  return ready.map(({ status }) => Date.parse(status.checkedAt!));
}
