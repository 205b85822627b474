import { join } from "node:path";
import { CPLN_ORG, CPLN_TOKEN, startControlPlaneSimulator } from "./controlplane/index.ts";
import { SIMULATOR_TOKEN, startDigitalOceanSimulator } from "./digitalocean/index.ts";

/** In seconds: long enough to watch, short enough for a tour. */
const DIGITALOCEAN_DURATIONS = {
  createCluster: 4,
  addNodes: 3,
  removeNodes: 2,
  upgrade: 4,
  deleteCluster: 2,
  leaveVpc: 1,
  staleReads: 0,
};
const CONTROL_PLANE_DURATIONS = { createCluster: 4, deleteCluster: 2, releaseLinks: 1 };

/** Starts the simulated providers. `env` points a service at them, in place of the user's own settings. */
export async function startSandbox(home: string): Promise<{ env: NodeJS.ProcessEnv; stop(): Promise<void> }> {
  const digitalOcean = await startDigitalOceanSimulator({
    stateFile: join(home, "simulated-digitalocean.json"),
    durations: DIGITALOCEAN_DURATIONS,
    assumePrerequisites: true,
  });
  const controlPlane = await startControlPlaneSimulator({
    stateFile: join(home, "simulated-controlplane.json"),
    durations: CONTROL_PLANE_DURATIONS,
    assumePrerequisites: true,
  }).catch(async (error) => {
    // A server that is left listening would keep the process from exiting with the error.
    await digitalOcean.stop();
    throw error;
  });
  return {
    env: {
      DIGITALOCEAN_API_URL: digitalOcean.url,
      DIGITALOCEAN_TOKEN: SIMULATOR_TOKEN,
      CPLN_ENDPOINT: controlPlane.url,
      CPLN_TOKEN,
      CPLN_ORG,
    },
    async stop() {
      await Promise.all([digitalOcean.stop(), controlPlane.stop()]);
    },
  };
}
