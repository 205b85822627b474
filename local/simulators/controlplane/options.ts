import type { Lag } from "../faults.ts";
import { serviceAccountKey } from "./service-accounts.ts";
import type { ObjectKind } from "./wire.ts";

export const CPLN_ORG = "acme";
export const CPLN_TOKEN = serviceAccountKey(CPLN_ORG, "slipway", "0123456789abcdef");

/** How long things take, in seconds. */
export interface CplnDurations {
  createCluster: number;
  deleteCluster: number;
  /** How long an object still cannot be deleted after the last link to it has gone. */
  releaseLinks: number;
}

/** Behaviour that Control Plane does not document. A client should work under every setting. */
export interface CplnQuirks {
  /** What `-ready` answers before a cluster is ready: `ready: false`, or a 503. */
  notReady: "false" | "error";
  gvcWithChildren: "cascades" | "refused";
  linkTargetsMustExist: boolean;
  /** Whether a change to a cluster's status raises its revision, so that a locked PATCH may lose to nobody. */
  statusRaisesVersion: boolean;
  /** What DELETE answers for a cluster that is being torn down, and that GET still shows. */
  repeatedDelete: "notFound" | "accepted";
  /** Whether an upgrade may pass over a minor version. */
  skippedMinor: "accepted" | "refused";
}

export const PERMISSIONS = ["view", "create", "edit", "delete", "reveal", "use", "addKey"] as const;
export type CplnPermission = (typeof PERMISSIONS)[number];

export interface TokenOptions {
  token: string;
  /** By default the org that the token names, or else `CPLN_ORG`. */
  org?: string;
  /** Such as `reveal`, or `gvc:delete` for one kind only. */
  denied?: (CplnPermission | `${ObjectKind}:${CplnPermission}`)[];
}

export interface CplnSimulatorOptions {
  /** The time in milliseconds. Nothing runs on a timer, so this clock may skip. */
  now?: () => number;
  durations?: Partial<CplnDurations>;
  /** In place of `CPLN_TOKEN`. Each token's org exists. */
  tokens?: TokenOptions[];
  /** Where to keep state across restarts. */
  stateFile?: string;
  pageSize?: number;
  quirks?: Partial<CplnQuirks>;
  /** Takes any service account, identity or workload that a request needs to exist, for users who cannot create one. */
  assumePrerequisites?: boolean;
}

export interface CplnSimulatorSettings {
  lag: Lag;
  now: () => number;
  durations: CplnDurations;
  pageSize: number;
  quirks: CplnQuirks;
  assumePrerequisites: boolean;
}

const DEFAULT_DURATIONS: CplnDurations = { createCluster: 180, deleteCluster: 60, releaseLinks: 5 };

const DEFAULT_QUIRKS: CplnQuirks = {
  notReady: "false",
  gvcWithChildren: "cascades",
  linkTargetsMustExist: true,
  statusRaisesVersion: false,
  repeatedDelete: "notFound",
  skippedMinor: "accepted",
};

export function settingsFrom(options: CplnSimulatorOptions): CplnSimulatorSettings {
  return {
    lag: { lists: 0, reads: 0 },
    now: options.now ?? (() => Date.now()),
    durations: { ...DEFAULT_DURATIONS, ...options.durations },
    pageSize: options.pageSize ?? 10,
    quirks: { ...DEFAULT_QUIRKS, ...options.quirks },
    assumePrerequisites: options.assumePrerequisites ?? false,
  };
}
