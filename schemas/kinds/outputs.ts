import type { Kind } from "./registry.ts";

/** At list prices, for the nodes that exist. */
type Cost = { monthlyCost: number };

type DigitalOceanOutputs = Cost & {
  id: string;
  clusterUrn: string;
  name: string;
  region: string;
  version: string;
  status: string;
  endpoint: string;
  /** A cluster with an HA control plane has none. */
  ipv4Address: string;
  ha: boolean;
  vpcUuid: string;
  clusterSubnet: string;
  serviceSubnet: string;
  maintenancePolicy: { day: string; startTime: string; duration: string };
  createdAt: string;
  updatedAt: string;
  nodePools: {
    id: string;
    name: string;
    size: string;
    actualNodeCount: number;
    /** Left out in a cluster of more than 100 nodes. */
    nodes?: { id: string; name: string; dropletId: string; status: string; createdAt: string; updatedAt: string }[];
  }[];
};

type K0sOutputs = Cost & {
  version: string;
  endpoint: string;
  controllers: number;
  workers: number;
  certificatesExpireAt: string;
  /** This and the rest, the cost too, are there only with `machines`. */
  networkId: string;
  /** Left out for US dollars. */
  currency: string;
  networkRange: string;
  balancerAddress: string;
  machines: {
    name: string;
    pool: string;
    id: string;
    size: string;
    state: string;
    publicAddress?: string;
    privateAddress?: string;
  }[];
};

type ControlPlaneOutputs = { id: string; org: string; selfLink: string };

interface OutputsByKind {
  DigitalOceanCluster: DigitalOceanOutputs;
  K0sCluster: K0sOutputs;
  Mk8sCluster: ControlPlaneOutputs & {
    alias: string;
    version: string;
    serverUrl: string;
    addOns: Record<string, unknown>;
  };
  Gvc: ControlPlaneOutputs & { alias: string };
  ControlPlaneLocation: ControlPlaneOutputs;
  ControlPlaneSecret: ControlPlaneOutputs;
  AddOn: { cluster: string; objects: number };
  Settings: Record<never, never>;
}

/** A resource's `status.outputs`. Each is missing until the provider has reported it. */
export type Outputs<K extends Kind> = Partial<OutputsByKind[K]>;
