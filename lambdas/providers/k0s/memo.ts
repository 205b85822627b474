import * as z from "zod";
import { archiveSchema } from "../../../schemas/api/backups.ts";
import type { K0sSpec } from "../../../schemas/kinds/k0s/cluster.ts";
import { idOf } from "../../../schemas/kinds/k0s/connection.ts";
import { effectiveRole, flagsOf, ROLES } from "../../../schemas/kinds/k0s/flags.ts";
import type { HostSpec } from "../../../schemas/kinds/k0s/host.ts";
import { namedSystem, SYSTEMS, type System } from "../../../schemas/kinds/k0s/host-system.ts";
import type { Mark, Target } from "../../engine/provider.ts";
import { loginOf, loginSchema } from "../../vendors/ssh/login.ts";
import { pathsOf } from "./host/paths.ts";
import { machinesMemoSchema } from "./machines/memo.ts";

const commandsSchema = z.array(z.string()).optional();

/** Enough to reach a host and to wipe it, when no spec names it any more. */
const hostRecordSchema = z.object({
  id: z.string(),
  role: z.enum(ROLES),
  system: z.enum(SYSTEMS).default("linux"),
  ssh: loginSchema,
  paths: z.object({
    binary: z.string(),
    config: z.string(),
    token: z.string(),
    data: z.string(),
    kubelet: z.string().optional(),
  }),
  /** The address that the cluster knows the host by, once it has joined. */
  joinedAs: z.string().optional(),
  /** The names of its Node and its etcd member, by which it is removed when it cannot be asked. */
  node: z.string().optional(),
  hostname: z.string().optional(),
  /** Identifies the machine, so that a new address is not taken for a new host. */
  identity: z.string().optional(),
  /** The binary is the host's own, and stays when k0s is wiped. */
  keepsBinary: z.boolean().optional(),
  resetHooks: z.object({ before: commandsSchema, after: commandsSchema }).optional(),
});
export type HostRecord = z.infer<typeof hostRecordSchema>;

/** What was chosen for a new cluster whose spec did not say. It holds for the cluster's life. */
const defaultsSchema = z.object({
  nodeLocalBalancer: z.enum(["EnvoyProxy", "Traefik"]).optional(),
  calico: z.boolean().optional(),
});
export type Defaults = z.infer<typeof defaultsSchema>;

/** An object as a manifest names it. Whether its kind has namespaces is for the cluster to say. */
const inventoryEntrySchema = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
  /** "shared" was there before its manifest, and is never pruned. "kubectl" applied it for an earlier release. */
  origin: z.enum(["shared", "kubectl"]).optional(),
});
export type InventoryEntry = z.infer<typeof inventoryEntrySchema>;
export type ObjectName = Omit<InventoryEntry, "origin">;

export const memoSchema = z.object({
  format: z.literal(1),
  hosts: z.array(hostRecordSchema),
  /** The only host that may start without a token, so that reordering the hosts never founds a second cluster. */
  founder: z.string().optional(),
  /** What the channel named at the first install. */
  version: z.string().optional(),
  /** The digest of the manifests that were last applied. */
  manifests: z.string().optional(),
  /** The objects of the manifests, each listed before it is first written, and until it has been pruned. */
  inventory: z.array(inventoryEntrySchema).optional(),
  /** Addresses at which the API no longer answers, while some worker may still look for it there. */
  retiredServers: z.array(z.string()).optional(),
  /** The join tokens that have yet to be invalidated. An ID is not a secret. */
  tokens: z.array(z.object({ id: z.string(), role: z.enum(["controller", "worker"]) })).optional(),
  /** Set from a change's first action until its last hook. It lists the hosts whose `apply.after` hooks have run. */
  hooksDone: z.array(z.string()).optional(),
  /** The restore for which every host has been wiped. What is on them since is the restored cluster. */
  wipedFor: z.string().optional(),
  /** Set from a restore's first action until a controller serves again. */
  isRestoring: z.boolean().optional(),
  /** The digest of the archive that a restore has verified, so that it is not verified again. */
  checkedArchive: z.string().optional(),
  /** How many scheduled backups upkeep leaves. It follows a lower `keep` only as the surplus is deleted. */
  backupsKept: z.number().optional(),
  /** Scheduled backups from before this time are those of an earlier cluster of its name. */
  backupsSince: z.number().optional(),
  defaults: defaultsSchema.optional(),
  /**
   * The parts of the config that kubelets were started with, on hosts that do not record it, while that is changing.
   */
  formerWorkerConfig: z.unknown().optional(),
  machines: machinesMemoSchema.optional(),
});
export type Memo = z.infer<typeof memoSchema>;

/** `id` tells it from an earlier restore of the same archive. */
export const restoreSchema = z.object({ id: z.string(), from: archiveSchema });
export type Restore = z.infer<typeof restoreSchema>;

export interface ClusterTarget extends Target<K0sSpec, Memo> {
  restore?: Restore;
  isBackingUp?: boolean;
  /** Why a host is known to be down. It is not dialled, since its address may be a stranger's by now. */
  down?: Map<string, string>;
}

export const isController = ({ role }: HostRecord): boolean => role !== "worker";
export const runsWorkloads = ({ role }: HostRecord): boolean => role !== "controller";

/** A host whose spec does not name its system is taken for what it last was, and at first for Linux. */
export function recordOf(
  host: HostSpec,
  known: HostRecord | undefined,
  system: System = namedSystem(host) ?? known?.system ?? "linux",
): HostRecord {
  return {
    ...known,
    system,
    id: idOf(host),
    role: effectiveRole(host.role, flagsOf(host)),
    ssh: loginOf(host, known?.ssh),
    paths: pathsOf(host, system),
    keepsBinary: host.useExistingK0s,
    resetHooks: host.hooks?.reset,
  };
}

/** The hosts that are to be in the cluster, in the spec's order. Then those that only the memo still has. */
export function hostsOf({ goal, memo }: ClusterTarget): { record: HostRecord; spec?: HostSpec; index?: number }[] {
  const known = new Map(memo?.hosts.map((host) => [host.id, host]));
  const listed = (goal.spec?.hosts ?? []).map((spec, index) => ({
    spec,
    index,
    record: recordOf(spec, known.get(idOf(spec))),
  }));
  const wanted = listed.filter(({ spec }) => !spec.reset);
  for (const { record } of wanted) known.delete(record.id);
  // One that is marked for reset is reached as the spec says, and wiped as it was set up.
  const others = [...known.values()].map((record) => {
    const { ssh, resetHooks } = listed.find((host) => host.record.id === record.id)?.record ?? record;
    return { record: { ...record, ssh, resetHooks } };
  });
  return [...wanted, ...others];
}

export const markText = ({ serviceId, resourceId }: Mark): string => `slipway:${serviceId}:${resourceId}`;
