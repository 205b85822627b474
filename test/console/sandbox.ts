import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { startRuntime } from "../../local/embedded/runtime.ts";
import { openStorage } from "../../local/embedded/storage.ts";
import { startSandbox } from "../../local/simulators/index.ts";
import { Api } from "../support/api.ts";

export type Sandbox = Awaited<ReturnType<typeof createSandbox>>;

/** The parts of `slipway serve --sandbox`, put together here so that a cluster can be changed behind its back. */
export async function createSandbox() {
  const home = mkdtempSync(join(tmpdir(), "slipway-console-"));
  const [simulators, storage] = await Promise.all([startSandbox(home), openStorage(home)]);
  const log = { info: () => {}, error: () => {} };
  const runtime = await startRuntime({ storage, mode: "sandbox", env: simulators.env, log, user: "operator" });
  const api = new Api(
    (method, path, { body, headers }) =>
      fetch(runtime.url + path, { method, body, headers: { Authorization: `Bearer ${runtime.token}`, ...headers } }),
    () => setTimeout(250),
  );

  return {
    api,
    env: { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token },

    /** Scales a cluster's first pool at DigitalOcean, and has it checked. */
    async scaleByHand(cluster: string, count: number) {
      const { id, nodePools } = (await api.status(`doks/${cluster}`)).outputs;
      const [pool] = nodePools as { id: string; name: string }[];
      const { DIGITALOCEAN_API_URL, DIGITALOCEAN_TOKEN } = simulators.env;
      await fetch(`${DIGITALOCEAN_API_URL}/v2/kubernetes/clusters/${id}/node_pools/${pool!.id}`, {
        method: "PUT",
        headers: { Authorization: `Bearer ${DIGITALOCEAN_TOKEN}`, "Content-Type": "application/json" },
        body: JSON.stringify({ name: pool!.name, count }),
      });
      await api.reconcile(`doks/${cluster}`);
    },

    async stop() {
      await runtime.stop();
      await Promise.all([simulators.stop(), storage.close()]);
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
