import { expect, onTestFinished } from "vitest";
import {
  type DigitalOceanSimulator,
  type DoSimulatorOptions,
  SIMULATOR_TOKEN,
  startDigitalOceanSimulator,
  type WireCluster,
} from "../../../local/simulators/digitalocean/index.ts";

export const CLUSTERS = "/v2/kubernetes/clusters";
export const WEB_POOL = { name: "web", size: "s-2vcpu-4gb", count: 2 };

export interface Answer<Body> {
  status: number;
  headers: Headers;
  body: Body;
}

export interface Fixture {
  simulator: DigitalOceanSimulator;
  skip(seconds: number): void;
  send<Body = Record<string, unknown>>(
    method: string,
    path: string,
    body?: unknown,
    token?: string,
  ): Promise<Answer<Body>>;
  read(path: string): Promise<WireCluster>;
  /** Creates a cluster, waits until it runs, and returns its path and that of its first pool. */
  running(overrides?: object): Promise<{ id: string; path: string; poolPath: string }>;
}

export function aCluster(overrides: object = {}): object {
  return { name: "demo", region: "fra1", version: "1.33", node_pools: [WEB_POOL], ...overrides };
}

/** Starts a simulator on a clock that moves only when told to, and stops it when the test ends. */
export async function aSimulator(options: DoSimulatorOptions = {}): Promise<Fixture> {
  let now = Date.UTC(2026, 0, 1);
  const simulator = await startDigitalOceanSimulator({ now: () => now, durations: { staleReads: 0 }, ...options });
  onTestFinished(() => simulator.stop());

  const fixture: Fixture = {
    simulator,
    skip(seconds) {
      now += seconds * 1000;
    },
    async send(method, path, body, token = SIMULATOR_TOKEN) {
      const response = await fetch(new URL(path, simulator.url), {
        method,
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
        body: JSON.stringify(body),
      });
      const text = await response.text();
      const isJson = response.headers.get("content-type")?.includes("json");
      return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
    },
    async read(path) {
      return (await fixture.send<{ kubernetes_cluster: WireCluster }>("GET", path)).body.kubernetes_cluster;
    },
    async running(overrides) {
      const created = await fixture.send<{ kubernetes_cluster: WireCluster }>("POST", CLUSTERS, aCluster(overrides));
      expect(created.status, JSON.stringify(created.body)).toBe(201);
      fixture.skip(360);
      const { id, node_pools } = created.body.kubernetes_cluster;
      return { id, path: `${CLUSTERS}/${id}`, poolPath: `${CLUSTERS}/${id}/node_pools/${node_pools[0]!.id}` };
    },
  };
  return fixture;
}
