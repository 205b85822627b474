import { join } from "node:path";
import { VENDORS, type VendorName } from "../../schemas/kinds/vendors.ts";
import { controlPlaneSandbox } from "./controlplane/index.ts";
import { digitalOceanSandbox } from "./digitalocean/index.ts";
import { hetznerSandbox } from "./hetzner/index.ts";
import type { ApiServer, VendorSandbox } from "./server.ts";

const SANDBOXES: Record<VendorName, VendorSandbox> = {
  digitalocean: digitalOceanSandbox,
  controlplane: controlPlaneSandbox,
  hetzner: hetznerSandbox,
};

/** Starts a simulator of each vendor. `env` points a service at them, in place of the user's own settings. */
export async function startSandbox(home: string): Promise<{ env: NodeJS.ProcessEnv; stop(): Promise<void> }> {
  const env: NodeJS.ProcessEnv = {};
  const servers: ApiServer[] = [];
  const stop = async (): Promise<void> => void (await Promise.all(servers.map((server) => server.stop())));
  for (const { name, api, tokenVariable } of VENDORS) {
    const { start, token, variables, basePath = "" } = SANDBOXES[name];
    const server = await start(join(home, `simulated-${name}.json`)).catch(async (error: unknown) => {
      // A server that is left listening would keep the process from exiting with the error.
      await stop();
      throw error;
    });
    servers.push(server);
    Object.assign(env, variables, { [api.variable]: server.url + basePath, [tokenVariable]: token });
  }
  return { env, stop };
}
