import type { Kind } from "./registry.ts";

/** US dollars, at list prices, for the nodes that exist. */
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

type ControlPlaneOutputs = { id: string; org: string; selfLink: string };

interface OutputsByKind {
  DigitalOceanCluster: DigitalOceanOutputs;
  K0sCluster: { version: string; endpoint: string; controllers: number; workers: number; certificatesExpireAt: string };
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
