import type { ClusterApis } from "../kubernetes/index.ts";
import { INITIAL_VERSIONS } from "./catalog.ts";
import type { HardwareCalls } from "./machines/hardware.ts";
import type { Infrastructure } from "./machines/state.ts";
import type { DoSettings } from "./options.ts";
import type { ClusterNetwork, ClusterSettings, ClusterStatus, PoolSettings, WireAddOn, WireCluster } from "./wire.ts";

// Records hold the times, in milliseconds, at which things will happen. States are derived from those on each read.

export interface NodeRecord {
  id: string;
  dropletId: number;
  createdAt: number;
  readyAt: number;
  removal?: { goneAt: number; drain: boolean };
}

export interface PoolRecord {
  id: string;
  settings: PoolSettings;
  nodes: NodeRecord[];
  goneAt?: number;
}

export interface ClusterRecord {
  id: string;
  region: string;
  version: string;
  settings: ClusterSettings;
  network: ClusterNetwork;
  vpcNative: boolean;
  /** Only the add-ons that a request has named: the defaults of the rest move with the version and the pools. */
  addOns: Partial<Record<WireAddOn, boolean>>;
  pools: PoolRecord[];
  registries: string[];
  messages: { message: string; at: number }[];
  createdAt: number;
  updatedAt: number;
  readyAt: number;
  upgradeEndsAt?: number;
  goneAt?: number;
  forcedStatus?: { status: ClusterStatus; from: number };
  /** What reads show in place of the truth, oldest first. */
  staleViews: { view: WireCluster; until: number }[];
}

export const ASSOCIATED_KINDS = ["load_balancers", "volumes", "volume_snapshots"] as const;

export interface AssociatedResource {
  kind: (typeof ASSOCIATED_KINDS)[number];
  id: string;
  name: string;
  clusterId: string;
}

export interface VpcMember {
  id: string;
  name: string;
  createdAt: number;
}

export interface VpcRecord {
  id: string;
  name: string;
  region: string;
  description?: string;
  ipRange: string;
  isDefault: boolean;
  defaultSubnetId: string;
  /** Beside the default one. */
  subnetIds?: string[];
  hasNatGateway: boolean;
  createdAt: number;
  /** Clusters that are gone, but whose teardown still occupies the VPC. */
  leaving?: (VpcMember & { until: number })[];
}

export interface Team extends Infrastructure {
  uuid: string;
  dropletLimit: number;
  clusters: ClusterRecord[];
  associatedResources: AssociatedResource[];
  registries: string[];
  tags: string[];
  vpcs: VpcRecord[];
}

export interface Grant {
  token: string;
  teamUuid: string;
  scopes?: string[];
}

const STATE_FORMAT = 1;

export interface DoState {
  format: typeof STATE_FORMAT;
  teams: Team[];
  versions: string[];
  mintedTokens: string[];
  lastDropletId: number;
  /** The message with which the next cluster to be created will fail. */
  nextCreateFailure?: string;
}

/** Everything, at one instant. */
export interface DoWorld {
  state: DoState;
  settings: DoSettings;
  kubernetes: ClusterApis;
  hardware: HardwareCalls;
  now: number;
}

export function emptyState(): DoState {
  return {
    format: STATE_FORMAT,
    teams: [],
    versions: [...INITIAL_VERSIONS],
    mintedTokens: [],
    lastDropletId: 100_000_000,
  };
}
