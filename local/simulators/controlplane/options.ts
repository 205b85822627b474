import { type SimulatorOptions, withDefaults } from "../options.ts";
import { serviceAccountKey } from "./service-accounts.ts";
import type { ObjectKind } from "./wire.ts";

export const CPLN_ORG = "acme";
export const CPLN_TOKEN = serviceAccountKey(CPLN_ORG, "slipway", "0123456789abcdef");

/** How long things take, in seconds. */
const DEFAULT_DURATIONS = {
  createCluster: 180,
  deleteCluster: 60,
  /** How long an object still cannot be deleted after the last link to it has gone. */
  releaseLinks: 5,
};
type CplnDurations = typeof DEFAULT_DURATIONS;

/** Behaviour that Control Plane does not document. A client should work under every setting. */
export interface CplnQuirks {
  /** What `-ready` answers before a cluster is ready: `ready: false`, or a 503. */
  notReady: "false" | "error";
  gvcWithChildren: "cascades" | "refused";
  linkTargetsMustExist: boolean;
  /** Whether a change to a cluster's status raises its revision, so that a locked PATCH may lose to nobody. */
  statusRaisesVersion: boolean;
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

export interface CplnSimulatorOptions extends SimulatorOptions<CplnDurations, CplnQuirks> {
  /** In place of `CPLN_TOKEN`. Each token's org exists. */
  tokens?: TokenOptions[];
  pageSize?: number;
}

const DEFAULT_QUIRKS: CplnQuirks = {
  notReady: "false",
  gvcWithChildren: "cascades",
  linkTargetsMustExist: true,
  statusRaisesVersion: false,
};

export function settingsFrom(options: CplnSimulatorOptions) {
  return { ...withDefaults(options, DEFAULT_DURATIONS, DEFAULT_QUIRKS), pageSize: options.pageSize ?? 10 };
}
export type CplnSimulatorSettings = ReturnType<typeof settingsFrom>;
