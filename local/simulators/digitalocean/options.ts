import type { Hardware } from "../machines.ts";
import { type SimulatorOptions, withDefaults } from "../options.ts";

export const SIMULATOR_TOKEN = "simulated-digitalocean-token";

/** How long things take, in seconds. */
const DEFAULT_DURATIONS = {
  createCluster: 360,
  addNodes: 120,
  removeNodes: 60,
  upgrade: 600,
  deleteCluster: 60,
  /** How long a cluster that is already gone is still listed among the members of its VPC. */
  leaveVpc: 120,
  /** How long reads still show the old state after a 202. */
  staleReads: 2,
  createDroplet: 40,
  /** Any other action of a Droplet, its deletion too. */
  dropletAction: 5,
  createBalancer: 60,
};
export type DoDurations = typeof DEFAULT_DURATIONS;

/** Behaviour that DigitalOcean does not document. A client should work under every setting. */
export interface DoQuirks {
  /** What a PUT does to a setting that it leaves out. */
  omittedSurgeUpgrade: "reset" | "kept";
  omittedMaintenancePolicy: "reset" | "kept";
  omittedTagsAndLabels: "reset" | "kept";
  /** What a PUT does with `surge_upgrade: false`, `tags: []` and `labels: {}`, none of which godo can send. */
  falseSurgeUpgrade: "applied" | "ignored";
  emptyTags: "applied" | "ignored";
  emptyLabels: "applied" | "ignored";
  uniquePoolNames: boolean;
  clusterNamesUniquePer: "team" | "region" | "nothing";
  /** The OpenAPI document has an underscore, doctl a hyphen. The other spelling is refused. */
  leastWasteSpelling: "least_waste" | "least-waste";
  lastPoolRefusalStatus: 400 | 409 | 412 | 422;
  /** Which of a vendor's two add-ons is on, when the cluster has its GPUs and names neither. */
  defaultGpuAddOn: "devicePlugin" | "draDriver";
  clusterListOrder: "newestFirst" | "oldestFirst";
}

export interface RateLimit {
  perMinute: number;
  perHour: number;
}

export interface AccountOptions {
  token: string;
  /** Both the account's and its team's ID. Tokens that share one, or that all omit it, see the same clusters. */
  uuid?: string;
  dropletLimit?: number;
  /** Such as `kubernetes:read`. Omit for full access. */
  scopes?: string[];
}

export interface DoSimulatorOptions extends SimulatorOptions<DoDurations, DoQuirks> {
  accounts?: AccountOptions[];
  rateLimit?: Partial<RateLimit>;
  hardware?: Hardware;
}

const DEFAULT_QUIRKS: DoQuirks = {
  omittedSurgeUpgrade: "reset",
  omittedMaintenancePolicy: "reset",
  omittedTagsAndLabels: "kept",
  falseSurgeUpgrade: "applied",
  emptyTags: "applied",
  emptyLabels: "applied",
  uniquePoolNames: true,
  clusterNamesUniquePer: "team",
  leastWasteSpelling: "least_waste",
  lastPoolRefusalStatus: 422,
  defaultGpuAddOn: "devicePlugin",
  clusterListOrder: "newestFirst",
};

export function settingsFrom(options: DoSimulatorOptions) {
  return {
    ...withDefaults(options, DEFAULT_DURATIONS, DEFAULT_QUIRKS),
    rateLimit: { perMinute: 250, perHour: 5000, ...options.rateLimit },
  };
}
export type DoSettings = ReturnType<typeof settingsFrom>;
