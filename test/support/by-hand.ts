import { SIMULATOR_TOKEN } from "../../local/simulators/digitalocean/index.ts";
import { MINUTE } from "./clock.ts";
import type { World } from "./world.ts";

type Surroundings = Pick<World, "digitalOcean" | "clock">;

/** A request to DigitalOcean from someone other than Slipway, and time enough for it to take effect. */
export async function byHand({ digitalOcean, clock }: Surroundings, method: string, path: string, body?: object) {
  const response = await fetch(`${digitalOcean.url}/v2/kubernetes${path}`, {
    method,
    headers: { Authorization: `Bearer ${SIMULATOR_TOKEN}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
  clock.advance(10 * MINUTE);
}

export function createByHand(world: Surroundings, name: string, request: object = {}) {
  const node_pools = [{ name: "web", size: "s-2vcpu-4gb", count: 1 }];
  return byHand(world, "POST", "/clusters", { name, region: "fra1", version: "1.33", node_pools, ...request });
}

export function editPool(world: Surroundings, name: string, change: object) {
  const [cluster] = world.digitalOcean.clusters();
  const pool = cluster!.node_pools.find((each) => each.name === name);
  return byHand(world, "PUT", `/clusters/${cluster!.id}/node_pools/${pool!.id}`, { name, ...change });
}
