import type * as z from "zod";
import type { Change } from "../api/plan.ts";
import type { FieldProblem } from "../api/problem.ts";
import type { Path } from "../values/path.ts";
import type { UrlSetting, Worker } from "../workers.ts";
import type { IgnoredPath, Objection } from "./ignore.ts";
import type { Schedule } from "./settings/windows.ts";

/** A company whose API takes a token. */
export interface Vendor {
  /** As in `slipway credential set NAME`. Credentials are stored under it. */
  name: string;
  api: UrlSetting;
  /** Gives an embedded service its default credential. */
  tokenVariable: string;
  /** Other variables that decide which account an embedded service writes to. */
  accountVariables?: readonly string[];
}

/** A resource's pools or hosts, as the console shows them. A row's first cell names it. */
export interface Inventory {
  title: string;
  columns: string[];
  rows: [string, ...(string | undefined)[]][];
}

/** The fewest and the most nodes that a spec gives a pool. */
export interface PoolBounds {
  name: string;
  least: number;
  most: number;
  isAutoscaled: boolean;
  /** How many it has, by the outputs. */
  nodes: number | undefined;
  /** The fields that decide its count. */
  fields: IgnoredPath[];
}

/** A field that names a file on the author's machine. Only the CLI can read it; the API refuses what is left. */
export type LocalFile =
  /** The path at `field` is replaced by the digest of the uploaded file. */
  | { use: "upload"; field: Path; path: string }
  /** The path at `field` is removed, and the key goes in `into`. With no path, the user's default key is meant. */
  | { use: "ssh-key"; field: Path; into: Path; path: string | undefined }
  /** The path at `field` is removed, and the certificate or key goes in the field that lacks "Path" in its name. */
  | { use: "pem"; field: Path }
  /** The CLI replaces the field with what it comes to under the user's SSH config. */
  | { use: "ssh-config"; field: Path }
  /** The CLI replaces the path or the chart with the objects that it gives. */
  | { use: "manifests"; field: Path }
  /** The field stays, and asks for the service's own machine, which only an embedded service has to offer. */
  | { use: "machine"; field: Path };

/** What `slipway init` writes. */
export interface Starter {
  summary: string;
  /** For a kind that has only one resource. */
  name?: string;
  /** The YAML below `spec:`. A comment that starts in lower case is a field to switch on. */
  spec(name: string, yamlName: string): string;
  /** Commands to run before it can be applied, besides storing the vendor's token. */
  stepsBefore?(name: string): string[];
}

/** What code outside a provider needs to know about a kind. Every path starts at the spec. */
export interface KindDefinition<Spec = unknown> {
  shortName: string;
  /** What people call it, as in "k0s cluster". */
  title: string;
  /** A kind without one runs on the worker of the cluster that it is `within`, or else on the main one. */
  worker: Worker | undefined;
  spec: z.ZodType<Spec>;
  /** Describes `specFrom`, if the kind may take its spec from another tool's file. */
  specFrom?: string;
  starter: Starter;
  /** Where the spec has a version that cannot go down. */
  versionField?: Path;
  /** Where the provider is stricter about names than Slipway. */
  name?: z.ZodType<string>;
  /** Whose token it needs. Its spec then has a `credential` field, which names one. */
  vendor?: Vendor;
  /** For a kind that needs a token only with this section of its spec, which has a `provider` and a `credential`. */
  vendorChoice?: { vendors: readonly Vendor[]; section: string };
  inventory?(spec: Spec, outputs: Record<string, unknown>): Inventory;
  /** How many hosts a check logs in to. Infinity, if the outputs do not tell. */
  hostCount?(outputs: Record<string, unknown>): number;
  /** Where secrets may be. A field that is not set is passed over, and `true` stands for a key of the service's. */
  secretFields?(spec: Spec): Path[];
  /** Masks a secret in a plan that an older release stored, before the field counted as secret. */
  hideInChange?(change: Change): Change;
  /** Turns into text the secrets that an older release stored as objects, so that they can be masked. */
  withSecretsAsText?(spec: Spec): Spec;
  /** Who receives the secret in that field, such as an SSH host, if the spec decides that. */
  secretRecipient?(spec: Spec, field: Path): string | undefined;
  /** Where uploads may be. A field that is not set is passed over. */
  uploadFields?(spec: Spec): Path[];
  localFiles?(spec: Spec): LocalFile[];
  /** The resources that would manage what the spec links to, such as `location/edge`. They need not exist. */
  links?(spec: Spec): string[];
  /** The links that work only once this resource exists. Whatever depends on one of them also waits for this. */
  serves?(spec: Spec): string[];
  /** The cluster that it is in. */
  within?(spec: Spec): string;
  /** The resources whose outputs the spec uses. It depends on each. */
  takesOutputsOf?(spec: Spec): { path: Path; resource: string }[];
  /** It has a Kubernetes API, and so health, add-ons and access. */
  isCluster?: boolean;
  /** Why it will never have one. The message follows the resource's name. */
  whyNoKubeconfig?(spec: Spec): { message: string; remedy: string } | undefined;
  /** Fields that only steer Slipway's own work, so that changing one gives the provider nothing to do. */
  handlingFields?: string[];
  /** Why `policy.ignore` cannot have that path. The spec has yet to be checked. */
  whyNotIgnore?(path: IgnoredPath, spec: unknown): Objection | undefined;
  /** For `slipway scale`. `instead` says how to change a count that is not a fixed pool's. */
  scaling?: {
    pools?(spec: Spec, outputs?: Record<string, unknown>): PoolBounds[];
    /** The spec as it would be with that count, for the rules to judge. */
    withCount?(spec: Spec, pool: string, count: number): Spec;
    instead: string;
  };
  /** The maintenance window that it has at its provider. */
  ownWindow?(outputs: Record<string, unknown>): Schedule | undefined;
  /** Whether it can be backed up and restored. */
  hasBackups?: boolean;
  /** Reasons why `next` cannot be meant as an update of `stored`. */
  checkUpdate?(stored: Spec, next: Spec): FieldProblem[];
}
