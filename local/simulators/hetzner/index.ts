/**
 * A simulator of Hetzner Cloud's servers and what they need, written from its OpenAPI document. It has not been compared
 * with the live API, and the wording of its refusals is our own. A balancer takes only TCP, and only servers as targets.
 */
import type { Lag } from "../faults.ts";
import type { MachineControls } from "../machines.ts";
import { type ApiServer, serveApi, type VendorSandbox } from "../server.ts";
import { HetznerCloud } from "./cloud.ts";
import { createControls } from "./controls.ts";
import { errorBody } from "./errors.ts";
import { type Grant, HETZNER_TOKEN, type HetznerSimulatorOptions } from "./options.ts";
import { balancerRoutes } from "./routes/balancers.ts";
import { actionRoutes, catalogRoutes } from "./routes/catalog.ts";
import { firewallRoutes } from "./routes/firewalls.ts";
import { keyRoutes } from "./routes/keys.ts";
import { networkRoutes } from "./routes/networks.ts";
import { placementRoutes } from "./routes/placement.ts";
import { serverRoutes } from "./routes/servers.ts";

export { HETZNER_TOKEN, type HetznerSimulatorOptions } from "./options.ts";

const ROUTES = [
  catalogRoutes,
  actionRoutes,
  keyRoutes,
  networkRoutes,
  placementRoutes,
  firewallRoutes,
  balancerRoutes,
  serverRoutes,
].flat();
const BASE_PATH = "/v1";

export interface HetznerSimulator extends ApiServer {
  /** The value for `HETZNER_API_URL`. */
  readonly apiUrl: string;
  readonly machineControls: MachineControls;
  addToken(grant: Grant): void;
  setLag(lag: Partial<Lag>): void;
}

export async function startHetznerSimulator(options: HetznerSimulatorOptions = {}): Promise<HetznerSimulator> {
  const cloud = new HetznerCloud(options);
  const server = await serveApi(
    {
      vendor: "hetzner",
      routes: ROUTES,
      isWrite: (method) => method !== "GET",
      answer: (route, request) => cloud.answer(route, request),
      errorBody,
      late: cloud.late,
      async settle() {
        cloud.late.landDue();
        if (options.hardware?.isQuick) await cloud.rack.settle();
      },
    },
    { isLongRunning: options.stateFile !== undefined },
  );
  const { stop } = server;
  return Object.assign(server, {
    apiUrl: server.url + BASE_PATH,
    machineControls: createControls(cloud),
    addToken: (grant: Grant) => void cloud.grants.push(grant),
    setLag: (lag: Partial<Lag>) => void Object.assign(cloud.settings.lag, lag),
    async stop() {
      await stop();
      const [failure] = cloud.rack.failures.splice(0);
      if (failure) throw new Error("The hardware behind the Hetzner simulator has failed.", { cause: failure });
    },
  });
}

const SANDBOX_SECONDS = { createServer: 4, deleteServer: 2, power: 2, createBalancer: 2, change: 0 };

export const hetznerSandbox: VendorSandbox = {
  start: (stateFile) => startHetznerSimulator({ stateFile, durations: SANDBOX_SECONDS }),
  basePath: BASE_PATH,
  token: HETZNER_TOKEN,
};
