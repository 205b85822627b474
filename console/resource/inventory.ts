import type { ResourceView } from "../../schemas/api/bodies.ts";
import type { DigitalOceanSpec } from "../../schemas/kinds/digitalocean/cluster.ts";
import type { HostSpec } from "../../schemas/kinds/k0s/host.ts";
import type { Kind } from "../../schemas/kinds/registry.ts";

/** A resource's pools or hosts. A row's first cell names it. */
export interface Inventory {
  title: string;
  columns: string[];
  rows: [string, ...(string | undefined)[]][];
}

interface LivePool {
  name: string;
  size: string;
  actualNodeCount: number;
  nodes?: { status: string }[];
}

type Mk8sPool = { name: string; minSize?: number; maxSize?: number; count?: number } & Record<string, unknown>;

/** Each of Control Plane's providers has a word of its own for a node's size. */
const MK8S_SIZES = [
  "instanceTypes",
  "instanceType",
  "machineType",
  "serverType",
  "dropletSize",
  "size",
  "packageId",
  "flavor",
];

const READERS: Partial<Record<Kind, (resource: ResourceView) => Inventory>> = {
  DigitalOceanCluster: digitalOceanPools,
  Mk8sCluster: mk8sPools,
  K0sCluster: k0sHosts,
};

export function inventoryOf(resource: ResourceView): Inventory | undefined {
  return READERS[resource.kind]?.(resource);
}

/** Those of the spec beside those that exist, since the two differ during a change and under drift. */
function digitalOceanPools({ spec, status }: ResourceView): Inventory {
  const wanted = (spec as DigitalOceanSpec).nodePools;
  const existing = (status.outputs.nodePools ?? []) as LivePool[];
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

function mk8sPools({ spec }: ResourceView): Inventory {
  const { provider } = spec as { provider: Record<string, Record<string, unknown>> };
  const rows = Object.entries(provider).flatMap(([name, settings]) =>
    Object.entries(settings)
      .flatMap(([field, pools]) => (/nodePools$/i.test(field) ? (pools as Mk8sPool[]) : []))
      .map((pool): Inventory["rows"][number] => [
        pool.name,
        name,
        MK8S_SIZES.flatMap((field) => pool[field] ?? []).join(", ") || undefined,
        pool.maxSize === undefined ? pool.count?.toString() : range(pool.minSize, pool.maxSize),
      ]),
  );
  return { title: "Node pools", columns: ["Pool", "Provider", "Size", "In the spec"], rows };
}

function k0sHosts({ spec }: ResourceView): Inventory {
  const rows = (spec as { hosts: HostSpec[] }).hosts.map(({ ssh, role, reset }): Inventory["rows"][number] => [
    ssh?.address ?? "localhost",
    reset ? `${role}, to be reset` : role,
    ssh && `${ssh.user}, port ${ssh.port}`,
    ssh?.bastion?.address,
  ]);
  return { title: "Hosts", columns: ["Host", "Role", "SSH", "Bastion"], rows };
}

function range(least = 0, most = 0): string {
  return least === most ? String(most) : `${least} to ${most}`;
}
