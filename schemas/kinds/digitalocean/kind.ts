import { range } from "../../values/words.ts";
import type { Inventory, KindDefinition, PoolBounds, Starter, Vendor } from "../definition.ts";
import type { Outputs } from "../outputs.ts";
import type { Schedule } from "../settings/windows.ts";
import { type DigitalOceanSpec, specSchema } from "./cluster.ts";
import { whyNotIgnore } from "./ignore.ts";
import { nodeBounds } from "./pool.ts";

export const DIGITALOCEAN = {
  name: "digitalocean",
  api: { variable: "DIGITALOCEAN_API_URL", prop: "digitalOceanApiUrl", default: "https://api.digitalocean.com" },
  tokenVariable: "DIGITALOCEAN_TOKEN",
} as const satisfies Vendor;

const starter: Starter = {
  summary: "A DigitalOcean Kubernetes cluster.",
  spec: () => `
  # Changing the region later replaces the cluster.
  region: fra1
  # The least version to run. To see what is on offer: slipway versions doks
  version: "1.34"
  # A highly available control plane, which costs extra.
  # ha: true
  # Patch releases, installed in a weekly window (UTC).
  # autoUpgrade: true
  # maintenancePolicy: { day: sunday, startTime: "04:00" }
  nodePools:
    - name: web
      size: s-2vcpu-4gb
      nodeCount: 2
      # With these, nodeCount is only where the pool starts.
      # autoScale: true
      # minNodes: 1
      # maxNodes: 5`,
};

export const digitalOceanCluster = {
  shortName: "doks",
  title: "DigitalOcean cluster",
  worker: "cloud",
  isCluster: true,
  vendor: DIGITALOCEAN,
  spec: specSchema,
  starter,
  inventory,
  whyNotIgnore,
  ownWindow,
  scaling: { pools, withCount, instead: "Change the pool's minNodes and maxNodes in its file, and apply that." },
  versionField: ["version"],
  handlingFields: ["destroyAllAssociatedResources"],
} satisfies KindDefinition<DigitalOceanSpec>;

interface LivePool {
  name: string;
  size: string;
  actualNodeCount: number;
  nodes?: { status: string }[];
}

/** The spec's pools beside the live ones, since the two differ during a change and under drift. */
function inventory({ nodePools: wanted }: DigitalOceanSpec, outputs: Record<string, unknown>): Inventory {
  const existing = (outputs.nodePools ?? []) as LivePool[];
  const names = new Set([...wanted, ...existing].map(({ name }) => name));
  return {
    title: "Node pools",
    columns: ["Pool", "Size", "In the spec", "Nodes"],
    rows: [...names].map((name) => {
      const pool = wanted.find((each) => each.name === name);
      const live = existing.find((each) => each.name === name);
      const asked = pool?.autoScale ? range(pool.minNodes, pool.maxNodes) : pool?.nodeCount?.toString();
      const sizes = [...new Set([live?.size, pool?.size])].filter(Boolean).join(" → ");
      return [name, sizes, asked, live && describeNodes(live)];
    }),
  };
}

function describeNodes({ actualNodeCount, nodes }: LivePool): string {
  if (nodes === undefined || actualNodeCount === 0) return String(actualNodeCount);
  return `${nodes.filter(({ status }) => status === "running").length} of ${actualNodeCount} running`;
}

function pools({ nodePools }: DigitalOceanSpec, outputs: Record<string, unknown> = {}): PoolBounds[] {
  return nodePools.map((pool) => ({
    name: pool.name,
    ...nodeBounds(pool),
    isAutoscaled: pool.autoScale === true,
    nodes: ((outputs.nodePools ?? []) as LivePool[]).find(({ name }) => name === pool.name)?.actualNodeCount,
    fields: ["nodeCount", "autoScale"].map((field) => ["nodePools", pool.name, field]),
  }));
}

function withCount(spec: DigitalOceanSpec, name: string, nodeCount: number): DigitalOceanSpec {
  return { ...spec, nodePools: spec.nodePools.map((pool) => (pool.name === name ? { ...pool, nodeCount } : pool)) };
}

function ownWindow(outputs: Record<string, unknown>): Schedule | undefined {
  const { maintenancePolicy } = outputs as Outputs<"DigitalOceanCluster">;
  if (maintenancePolicy === undefined) return undefined;
  const { day, startTime, duration } = maintenancePolicy;
  const [hour, minute] = startTime.split(":");
  return { opens: `${minute} ${hour} * * ${day === "any" ? "*" : day.slice(0, 3)}`, for: duration };
}
