import { onTestFinished } from "vitest";
import {
  CPLN_ORG,
  CPLN_TOKEN,
  type CplnSimulatorOptions,
  startControlPlaneSimulator,
  type WireObject,
} from "../../../local/simulators/controlplane/index.ts";

export const ORG = `/org/${CPLN_ORG}`;
export const GENERIC = { location: "aws-us-east-2", nodePools: [{ name: "web" }] };
export const TOKEN_SECRET = { name: "token", type: "opaque", data: { payload: "hunter2" } };

export function anMk8s(spec: object = {}) {
  return { name: "demo", spec: { version: "1.34.2", provider: { generic: GENERIC }, ...spec } };
}

/** Starts a simulator on a clock that moves only when told to, and stops it when the test ends. */
export async function aControlPlane(options: CplnSimulatorOptions = {}) {
  let now = Date.UTC(2026, 0, 1);
  const simulator = await startControlPlaneSimulator({ now: () => now, ...options });
  onTestFinished(() => simulator.stop());

  /** A path without a leading slash is below the org. */
  async function send<Body = WireObject>(method: string, path: string, body?: unknown, token = CPLN_TOKEN) {
    const response = await fetch(new URL(path, `${simulator.url}${ORG}/`), {
      method,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: (text && JSON.parse(text)) as Body };
  }
  return {
    simulator,
    send,
    statusOf: async (...request: Parameters<typeof send>) => (await send(...request)).status,
    skip(seconds: number) {
      now += seconds * 1000;
    },
  };
}
