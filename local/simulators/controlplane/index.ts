/**
 * A simulator of Control Plane's REST API, written from its documentation, its published validation rules and its
 * official clients. It has not been compared with the live API: what those sources leave open is a switch in `CplnQuirks`,
 * and the wording of most refusals is our own.
 */
import { type Server, serve, type VendorSandbox } from "../server.ts";
import { CplnCloud } from "./cloud.ts";
import { type CplnControls, createControls } from "./controls.ts";
import { errorBody } from "./errors.ts";
import { CPLN_ORG, CPLN_TOKEN, type CplnSimulatorOptions } from "./options.ts";
import { ROUTES } from "./routes/index.ts";
import { isDryRun } from "./routes/objects.ts";

export { serviceAccountKey } from "./service-accounts.ts";
export type { ObjectKind, WireObject } from "./wire.ts";
export { CPLN_ORG, CPLN_TOKEN, type CplnSimulatorOptions };

export interface ControlPlaneSimulator extends Server, CplnControls {}

export async function startControlPlaneSimulator(options: CplnSimulatorOptions = {}): Promise<ControlPlaneSimulator> {
  const cloud = new CplnCloud(options);
  const server = await serve(
    {
      vendor: "controlplane",
      routes: ROUTES,
      isWrite: (method, route, url) =>
        method !== "GET" && !route?.path.endsWith("/-query") && !(method === "PUT" && isDryRun(url)),
      answer: (route, request) => cloud.answer(route, request),
      errorBody,
      late: cloud.late,
    },
    { kubernetes: cloud.kubernetes, isLongRunning: options.stateFile !== undefined },
  );
  return Object.assign(server, createControls(cloud));
}

const SANDBOX_SECONDS = { createCluster: 4, deleteCluster: 2, releaseLinks: 1 };

export const controlPlaneSandbox: VendorSandbox = {
  start: (stateFile) =>
    startControlPlaneSimulator({ stateFile, durations: SANDBOX_SECONDS, assumePrerequisites: true }),
  token: CPLN_TOKEN,
  variables: { CPLN_ORG },
};
