/**
 * A simulator of DigitalOcean's API for Kubernetes and Droplets, written from its OpenAPI document, its product documentation and its
 * official clients. It has not been compared with the live API: what those sources leave open is a switch in `DoQuirks`,
 * and the wording of most refusals is our own.
 */

import type { MachineControls } from "../machines.ts";
import { type Server, serve, type VendorSandbox } from "../server.ts";
import { DoCloud } from "./cloud.ts";
import { createControls, type DoControls } from "./controls.ts";
import { errorBody } from "./errors.ts";
import { balancerRoutes } from "./machines/balancers.ts";
import { createMachineControls } from "./machines/controls.ts";
import { dropletRoutes } from "./machines/droplets.ts";
import { firewallRoutes } from "./machines/firewalls.ts";
import { imageRoutes } from "./machines/images.ts";
import { keyRoutes } from "./machines/keys.ts";
import { type DoSimulatorOptions, SIMULATOR_TOKEN } from "./options.ts";
import { accountRoutes, registryRoutes } from "./routes/account.ts";
import { clusterRoutes } from "./routes/clusters.ts";
import { credentialRoutes } from "./routes/credentials.ts";
import { nodePoolRoutes } from "./routes/node-pools.ts";
import { tagRoutes } from "./routes/tags.ts";
import { vpcRoutes } from "./routes/vpcs.ts";

export { type DoQuirks, type DoSimulatorOptions, SIMULATOR_TOKEN } from "./options.ts";
export type { WireCluster, WireNodePool } from "./wire.ts";

const ROUTES = [
  ...accountRoutes,
  ...clusterRoutes,
  ...nodePoolRoutes,
  ...credentialRoutes,
  ...registryRoutes,
  ...tagRoutes,
  ...vpcRoutes,
  ...dropletRoutes,
  ...imageRoutes,
  ...keyRoutes,
  ...firewallRoutes,
  ...balancerRoutes,
];

export interface DigitalOceanSimulator extends Server, DoControls {
  machineControls: MachineControls;
}

export async function startDigitalOceanSimulator(options: DoSimulatorOptions = {}): Promise<DigitalOceanSimulator> {
  const cloud = new DoCloud(options);
  const server = await serve(
    {
      vendor: "digitalocean",
      routes: ROUTES,
      isWrite: (method, route) => method !== "GET" || route?.mints === true,
      answer: (route, request) => cloud.answer(route, request),
      errorBody,
      late: cloud.late,
      async settle() {
        cloud.late.landDue();
        if (options.hardware?.isQuick) await cloud.hardware.settled();
      },
    },
    { kubernetes: cloud.kubernetes, isLongRunning: options.stateFile !== undefined },
  );
  return Object.assign(server, createControls(cloud), { machineControls: createMachineControls(cloud) });
}

const SANDBOX_SECONDS = {
  createCluster: 4,
  addNodes: 3,
  removeNodes: 2,
  upgrade: 4,
  deleteCluster: 2,
  leaveVpc: 1,
  staleReads: 0,
};

export const digitalOceanSandbox: VendorSandbox = {
  start: (stateFile) =>
    startDigitalOceanSimulator({ stateFile, durations: SANDBOX_SECONDS, assumePrerequisites: true }),
  token: SIMULATOR_TOKEN,
};
