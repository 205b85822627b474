import type { BalancerSettings } from "./balancers.ts";
import type { FirewallSettings } from "./firewalls.ts";

interface Made<Id> {
  id: Id;
  name: string;
  createdAt: number;
}

export interface ActionRecord {
  id: number;
  type: string;
  startedAt: number;
  endsAt: number;
  /** It is missing while the hardware is at work. */
  outcome?: "completed" | "errored";
}

export interface DropletRecord extends Made<number> {
  region: string;
  size: string;
  image: string;
  vpcId: string;
  tags: string[];
  userData: string;
  privateAddress: string;
  publicAddress?: string;
  isOn: boolean;
  /** It does not start again. */
  isBroken?: boolean;
  /** Oldest first. */
  actions: ActionRecord[];
}

export interface KeyRecord extends Made<number> {
  publicKey: string;
  fingerprint: string;
}

export interface FirewallRecord extends Made<string> {
  settings: FirewallSettings;
}

export interface BalancerRecord extends Made<string> {
  vpcId: string;
  settings: BalancerSettings;
  readyAt: number;
  address?: string;
}

export interface VolumeRecord extends Made<string> {
  gigabytes: number;
  dropletId: number;
}

/** What a team has, apart from its clusters and VPCs. */
export interface Infrastructure {
  droplets: DropletRecord[];
  keys: KeyRecord[];
  firewalls: FirewallRecord[];
  balancers: BalancerRecord[];
  volumes: VolumeRecord[];
  soldOutSizes: string[];
}

export function noInfrastructure(): Infrastructure {
  return { droplets: [], keys: [], firewalls: [], balancers: [], volumes: [], soldOutSizes: [] };
}

export function statusOf({ outcome, endsAt }: ActionRecord, now: number): string {
  return (endsAt <= now && outcome) || "in-progress";
}

export function pendingAction({ actions }: DropletRecord, now: number): ActionRecord | undefined {
  return actions.find((action) => statusOf(action, now) === "in-progress");
}

export function isLeaving({ actions }: DropletRecord): boolean {
  return actions.at(-1)?.type === "destroy";
}

export function isGone(droplet: DropletRecord, now: number): boolean {
  return isLeaving(droplet) && !pendingAction(droplet, now);
}
