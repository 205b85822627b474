import type { ClusterApis } from "../kubernetes/index.ts";
import { ApiRefusal } from "../reply.ts";
import type { CplnPermission, CplnSimulatorSettings, TokenOptions } from "./options.ts";
import type { ObjectKind, WireObject } from "./wire.ts";

// Times are in milliseconds.

export interface Stored {
  object: WireObject;
  /** A GVC's workloads, volume sets and identities. */
  children: WireObject[];
  readyAt?: number;
  goneAt?: number;
}

export interface Org {
  name: string;
  object: WireObject;
  stored: Stored[];
  /** Until when a link that has gone still keeps its target from being deleted. */
  heldUntil: Record<string, number>;
  /** The paths of fields that the rules do not know, but let through. */
  planted: { kind: ObjectKind; path: string[] }[];
  mintedKeys: string[];
}

const STATE_FORMAT = 1;

export interface CplnState {
  format: typeof STATE_FORMAT;
  orgs: Org[];
  /** Kubernetes versions beyond those of the published rules. */
  newVersions: string[];
}

/** One org, at one instant, as one caller may use it. */
export interface CplnWorld {
  state: CplnState;
  org: Org;
  settings: CplnSimulatorSettings;
  kubernetes: ClusterApis;
  now: number;
  denied: NonNullable<TokenOptions["denied"]>;
}

export function emptyState(): CplnState {
  return { format: STATE_FORMAT, orgs: [], newVersions: [] };
}

export function allOf({ org }: CplnWorld, kind: ObjectKind): Stored[] {
  return org.stored.filter(({ object }) => object.kind === kind);
}

export function find(world: CplnWorld, kind: ObjectKind, name: string): Stored | undefined {
  return allOf(world, kind).find(({ object }) => object.name === name);
}

export function existing(world: CplnWorld, kind: ObjectKind, name: string): Stored {
  const stored = find(world, kind, name);
  if (!stored) throw new ApiRefusal(404, `/org/${world.org.name}/${kind}/${name} was not found`);
  return stored;
}

export function requirePermission({ denied }: CplnWorld, kind: ObjectKind, permission: CplnPermission): void {
  if (denied.includes(permission) || denied.includes(`${kind}:${permission}`)) {
    throw new ApiRefusal(403, `You are not granted the permission "${permission}" on this ${kind}`);
  }
}
