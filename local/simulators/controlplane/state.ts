import { Refusal } from "../reply.ts";
import type { Permission, Settings, TokenOptions } from "./options.ts";
import type { Kind, WireObject } from "./wire.ts";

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
  planted: { kind: Kind; path: string[] }[];
  mintedKeys: string[];
}

const STATE_FORMAT = 1;

export interface State {
  format: typeof STATE_FORMAT;
  orgs: Org[];
  /** Kubernetes versions beyond those of the published rules. */
  newVersions: string[];
}

/** One org, at one instant, as one caller may use it. */
export interface World {
  state: State;
  org: Org;
  settings: Settings;
  now: number;
  denied: NonNullable<TokenOptions["denied"]>;
}

export function emptyState(): State {
  return { format: STATE_FORMAT, orgs: [], newVersions: [] };
}

export function allOf({ org }: World, kind: Kind): Stored[] {
  return org.stored.filter(({ object }) => object.kind === kind);
}

export function find(world: World, kind: Kind, name: string): Stored | undefined {
  return allOf(world, kind).find(({ object }) => object.name === name);
}

export function existing(world: World, kind: Kind, name: string): Stored {
  const stored = find(world, kind, name);
  if (!stored) throw new Refusal(404, `/org/${world.org.name}/${kind}/${name} was not found`);
  return stored;
}

export function requirePermission({ denied }: World, kind: Kind, permission: Permission): void {
  if (denied.includes(permission) || denied.includes(`${kind}:${permission}`)) {
    throw new Refusal(403, `You are not granted the permission "${permission}" on this ${kind}`);
  }
}
