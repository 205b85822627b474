import { expect } from "vitest";
import { MINUTE } from "../clock.ts";
import { STAND_IN_VERSION } from "../hosts/index.ts";
import { startWorld, type World, type WorldOptions } from "../world.ts";

export const REF = "k0s/edge";

export const VENDORS = {
  hetzner: { location: "fsn1", small: "cpx22", large: "cpx32", simulator: (world: World) => world.hetzner },
  digitalocean: {
    location: "fra1",
    small: "s-2vcpu-4gb",
    large: "s-4vcpu-8gb",
    simulator: (world: World) => world.digitalOcean,
  },
};
export type Vendor = keyof typeof VENDORS;

interface Outline {
  provider?: Vendor;
  controllers?: number;
  workers?: number;
  /** The groups that have the larger size. */
  large?: ("controllers" | "workers")[];
  machines?: object;
  spec?: object;
}

export function aCluster({
  provider = "hetzner",
  controllers = 1,
  workers = 1,
  large = [],
  machines,
  spec,
}: Outline = {}) {
  const vendor = VENDORS[provider];
  const size = (group: "controllers" | "workers") => (large.includes(group) ? vendor.large : vendor.small);
  return {
    apiVersion: "slipway/v1",
    kind: "K0sCluster",
    metadata: { name: "edge" },
    spec: {
      machines: {
        provider,
        location: vendor.location,
        controllers: { size: size("controllers"), count: controllers },
        pools: [{ name: "web", size: size("workers"), count: workers }],
        ...machines,
      },
      k0s: { version: STAND_IN_VERSION },
      ...spec,
    },
  };
}

/** Applies it, approves it once, and expects it to be Ready. */
export async function bringUp({ api }: World, outline?: Outline) {
  const operation = await api.approve(await api.apply(aCluster(outline)));
  expect(operation, operation.message).toMatchObject({ state: "Succeeded", phase: "Ready" });
  return operation;
}

export async function worldWith(outline?: Outline, options?: WorldOptions) {
  const world = await startWorld({ machines: true, ...options });
  await bringUp(world, outline);
  return world;
}

/** `edge-1a2b3c4d-web-2` as `web-2`. */
export const short = (name: string) => name.replace(/edge-\w+-/, "");

export const controlsOf = (world: World, provider: Vendor = "hetzner") =>
  VENDORS[provider].simulator(world).machineControls;
export const machineNames = (world: World, provider?: Vendor) =>
  controlsOf(world, provider)
    .machines()
    .map(({ name }) => short(name))
    .sort();
export const nameOf = (world: World, name: string) => world.hardware.host(name).hostname;

/** The Nodes and etcd's members. */
export function membersOf({ fleet }: World) {
  const [cluster, ...others] = fleet.clusters();
  expect(others).toEqual([]);
  return [...(cluster?.members ?? []), ...(cluster?.nodes ?? [])].map(({ name }) => short(name)).sort();
}

/** Collects the machines that the vendor was told to delete while the cluster still had them. */
export function watchDeletions(world: World): string[] {
  const early: string[] = [];
  world.hardware.onDestroy = ({ hostname }) =>
    void (membersOf(world).includes(short(hostname)) && early.push(hostname));
  return early;
}

export async function sweeps(world: World, count: number) {
  for (let sweep = 0; sweep < count; sweep++) await world.sweepAfter(5 * MINUTE);
}
