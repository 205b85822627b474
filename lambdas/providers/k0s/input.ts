import type { Archive, Backup } from "../../../schemas/api/backups.ts";
import type { Environment } from "../../../schemas/kinds/k0s/host-extras.ts";
import type { HostSettings } from "./host/facts.ts";
import type { WantedFile } from "./host/files.ts";
import type { Port } from "./host/probe.ts";
import type { InventoryEntry } from "./memo.ts";

export type BinarySource =
  | { from: "upload"; digest: string }
  | { from: "existing" }
  /** Fetched by the host, or by the service on its behalf. */
  | { from: "host-download" | "service-download"; url: string };

export interface PrepareInput {
  do: "prepare";
  host: string;
  source: BinarySource;
  version: string | undefined;
  sha256: string | undefined;
  /** Leaves the running binary in place until the host's restart. */
  stages: boolean;
}

export interface NodeExpectation {
  name: string;
  /** Before a custom CNI is installed, a node can be healthy in every way but its network. */
  until: "registered" | "ready-but-for-network" | "ready";
}

export interface InstallInput {
  do: "install";
  host: string;
  /** The controller that issues the token. The founder has none. */
  via: string | undefined;
  settings: HostSettings;
  node: NodeExpectation | undefined;
  ports?: PortChecks | undefined;
  /** It is a member whose credentials have run out. */
  rejoins?: boolean | undefined;
  /** An earlier action has run its pre-flight. */
  hasPassedPreflight?: boolean | undefined;
}

export interface NeededPort extends Port {
  /** If something should listen there already: a host that can confirm it. */
  witness?: string | undefined;
  /** It is a balancer's, which may take a moment to notice its controllers. */
  isBalanced?: boolean | undefined;
}

/** What has to be open before a host joins: the ports that it needs of others, and those that another needs of it. */
export interface PortChecks {
  outward: NeededPort[];
  inward: { from: string; ports: Port[] }[];
}

export interface RenewInput {
  do: "renew";
  host: string;
  /** The controllers that have to be ready before this one may stop. */
  peers: string[];
  node: NodeExpectation | undefined;
}

export interface LabelInput {
  do: "label";
  host: string;
  via: string;
  node: string;
  /** Each is `key=value` or `key=value:Effect`, and a final "-" removes one. */
  labels: string[];
  taints: string[];
  managed: string[];
}

export interface KubeconfigInput {
  do: "kubeconfig";
  host: string;
  server: string;
  names: { cluster: string; user: string };
  /** The UID of the account that the stored token is of. */
  account?: string | undefined;
}

export interface StartInput {
  do: "start";
  host: string;
  via: string;
  node: NodeExpectation | undefined;
}

export interface RestartInput {
  do: "restart";
  host: string;
  /** A controller that stays up meanwhile, if there is one. */
  via: string;
  /** The other controllers, which all have to be ready before this one may stop. */
  peers: string[];
  settings: HostSettings;
  node: NodeExpectation | undefined;
  /** Puts the staged binary in place. */
  swaps: boolean;
  /** Where a worker is to look for the API from now on. */
  server: string | undefined;
  /** False when only the end of an earlier restart is left. */
  restarts: boolean;
  duties: RestartStep[];
  /** The names of containerd's staged drop-ins, which are put in place with the binary. */
  dropIns?: string[] | undefined;
}

/** The optional steps of a restart. They are written to the host first, so that a resumed restart still runs them. */
export const RESTART_STEPS = ["hooks", "drain", "uncordon", "taint"] as const;
export type RestartStep = (typeof RESTART_STEPS)[number];

export interface RemoveInput {
  do: "remove";
  host: string;
  via: string;
  /** The controllers that stay. Most of etcd's remaining members must be among the ready ones. */
  peers: string[];
  /** Whether it answers and is still this cluster's. Otherwise the cluster only forgets it. */
  wipes: boolean;
  node: string | undefined;
  drains: boolean;
  member: string | undefined;
  controlNode: string | undefined;
}

/** What an action needs. Hosts are named by ID, and found in the memo. */
export type Input =
  | PrepareInput
  | InstallInput
  | KubeconfigInput
  | StartInput
  | RestartInput
  | RemoveInput
  | RenewInput
  | LabelInput
  | { do: "preflight"; host: string; args: string[]; staged: boolean; dropIns: string[] }
  | { do: "adopt"; host: string; seen: string | undefined; settings: HostSettings | undefined }
  | { do: "conceal"; host: string; secrets: Environment; exposed: string[] }
  | { do: "place"; host: string; file: WantedFile; writes: boolean }
  | { do: "validate"; host: string; config: unknown; args: string[]; staged: boolean }
  | { do: "retire-tokens"; host: string; joiners: string[] }
  | { do: "evict"; host: string; via: string; member: string }
  | { do: "hooks"; host: string; hook: "connect.after" | "apply.before" | "apply.after" }
  | { do: "manifests"; host: string; manifests: unknown[]; digest: string }
  | { do: "prune-object"; host: string; object: InventoryEntry }
  /** Done if there is a backup of that origin from `since` or later. */
  | { do: "backup"; host: string; origin: Backup["origin"]; since: number; kept: number | undefined; version: string }
  | { do: "prune"; host: string; ids: string[] }
  | { do: "check-archive"; host: string; from: Archive; storage: "etcd" | "kine"; provider?: string }
  | { do: "restore"; host: string; from: Archive; config: unknown }
  | { do: "reset" | "unmark"; host: string };

export type InputOf<Verb extends Input["do"]> = Extract<Input, { do: Verb }>;
