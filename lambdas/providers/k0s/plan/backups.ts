import { type Archive, type Backup, readBackupId } from "../../../../schemas/api/backups.ts";
import type { Problem } from "../../../../schemas/api/problem.ts";
import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { EXTERNAL_ETCD, KINE_SOURCE } from "../../../../schemas/kinds/k0s/config.ts";
import { secondsIn } from "../../../../schemas/values/duration.ts";
import { formatPath, valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import { SECOND } from "../../../engine/clock.ts";
import type { ProviderPlan } from "../../../engine/provider.ts";
import type { Input } from "../input.ts";
import { type ClusterTarget, isController, type Memo, markText } from "../memo.ts";
import type { Facts, SeenHost } from "../observe.ts";
import { action, type HostAction } from "./actions.ts";
import { settingsOf } from "./settings.ts";
import type { Topology } from "./topology.ts";

const STORAGE = ["spec", "storage"];

const NOT_READY: Problem = {
  message: "None of its controllers is ready, and a backup needs one.",
  remedy: "Repair the cluster first, with: slipway reconcile",
};

/** The backup that someone has asked for, and nothing else. */
export function planBackup(
  target: ClusterTarget,
  spec: K0sSpec,
  facts: Facts,
  requestedAt: number,
): ProviderPlan<Memo, Input> {
  const source = sourceOf(target, facts);
  const isTaken = hasBackupSince(facts.backups, "manual", requestedAt);
  return {
    stages: source && !isTaken ? [{ actions: [backup(source, "manual", requestedAt)] }] : [],
    memo: target.memo ?? { format: 1, hosts: [] },
    outputs: {},
    refusals: [...backupRefusals(spec, facts), ...(source || isTaken ? [] : [NOT_READY])],
  };
}

/** Upkeep takes backups and deletes one for each. What a lower `keep` deletes besides needs approval. */
export function scheduledBackups(
  target: ClusterTarget,
  spec: K0sSpec,
  facts: Facts,
  now: number,
): { upkeep: HostAction[]; surplus: HostAction[] } {
  const kept = backupsKept(target, spec, facts);
  if (spec.backups === undefined || kept === undefined || backupRefusals(spec, facts).length > 0)
    return { upkeep: [], surplus: [] };
  const { every, keep } = spec.backups;
  const source = sourceOf(target, facts);
  const scheduled = ownScheduled(target, facts.backups);
  const last = scheduled[0] ? Date.parse(scheduled[0].takenAt) : 0;
  const since = Math.max(last + 1, target.memo?.backupsSince ?? 0);
  const taking = source && now - last >= secondsIn(every) * SECOND ? [backup(source, "scheduled", since, kept)] : [];
  // An old backup goes unattended only once a plan has seen enough newer ones stored.
  const expired = source ? scheduled.slice(kept) : [];
  const pruning = expired.length > 0 ? [prune(expired, "Delete the oldest scheduled backups", "safe")] : [];
  // The one that the new backup displaces is included, or it would need a second approval.
  const surplus = kept > keep && !target.restore?.from ? scheduled.slice(keep - taking.length, kept) : [];
  return {
    upkeep: [...taking, ...pruning].map((step) => ({ ...step, host: undefined, upkeep: true })),
    // An action each, so that an approval covers whatever remains of them.
    surplus: surplus.map((old) => prune([old], `Delete backup ${old.id}, to keep only ${keep}`, "destructive")),
  };
}

/**
 * How many scheduled backups upkeep may leave: the spec's `keep`, or more until the deletion of the surplus is
 * approved.
 */
export function backupsKept(target: ClusterTarget, { backups }: K0sSpec, facts: Facts): number | undefined {
  if (backups === undefined) return undefined;
  // The backup that is being restored is not among the facts.
  const from = target.restore?.from;
  const inUse = typeof from === "string" && !facts.backups.some(({ id }) => id === from) && readBackupId(from);
  const stored = ownScheduled(target, [...facts.backups, ...(inUse ? [inUse] : [])]).length;
  return Math.max(backups.keep, Math.min(stored, target.memo?.backupsKept ?? stored));
}

/** Before the founder first starts. The other hosts then join it as they would any cluster. */
export function restoreActions({ target, controllers, leader, spec }: Topology): HostAction[] {
  const from = target.restore?.from;
  const founder = controllers.find((host) => host === leader);
  if (from === undefined || founder === undefined || founder.facts.hasService) return [];
  const { record } = founder;
  const given = settingsOf(founder, spec).config;
  // k0s restores by the config alone, which for a single host need not say that it runs on SQLite, or where.
  const isSqlite = storageOf(spec, [founder]) === "kine" && !valueAt(given, KINE_SOURCE);
  const kine = { dataSource: `sqlite://${record.paths.data}/db/state.db?mode=rwc&_journal=WAL` };
  const config = isSqlite ? withValueAt(given, STORAGE, { type: "kine", kine }) : given;
  const input = { do: "restore", host: record.id, from, config } as const;
  return [action(input, `Restore ${describeArchive(from)} on ${input.host}`)];
}

export function storageOf({ k0s }: K0sSpec, hosts: SeenHost[]): "etcd" | "kine" {
  const type =
    valueAt(k0s.config, [...STORAGE, "type"]) ??
    (hosts.some(({ record }) => record.role === "single") ? "kine" : "etcd");
  return type === "kine" ? "kine" : "etcd";
}

/** Installing on hosts that a restore has wiped would found an empty cluster, and report it as Ready. */
export function unfinishedRestore({ target: { restore, memo }, serving }: Topology): Problem[] {
  if (!memo?.isRestoring || serving.length > 0 || restore) return [];
  const remedy = "Finish it with slipway restore -f FILE, or delete the cluster to start an empty one.";
  return [{ message: "A restore has begun, and has not finished.", remedy }];
}

/** For these databases k0s only warns, and backs up or restores everything else. */
export function backupRefusals(spec: K0sSpec, { hosts, database }: Facts): Problem[] {
  const wanted = hosts.filter((host) => host.spec);
  if (database !== "sqlite-file" && storageOf(spec, wanted) === "kine") {
    return [
      {
        field: formatPath(["spec", "k0s", "config", ...KINE_SOURCE]),
        message: "is not an SQLite file, and k0s backs up and restores no other kine database.",
        remedy: "Use that database's own tools, such as pg_dump or mysqldump.",
      },
    ];
  }
  if (!valueAt(spec.k0s.config, EXTERNAL_ETCD)) return [];
  const field = formatPath(["spec", "k0s", "config", ...EXTERNAL_ETCD]);
  return [{ field, message: "is set, and k0s backs up no etcd but its own.", remedy: "Use that etcd's own tools." }];
}

export function describeArchive(archive: Archive): string {
  return typeof archive === "string" ? `backup ${archive}` : `the archive ${archive.upload.slice(0, 12)}`;
}

export function hasBackupSince(backups: Backup[], origin: Backup["origin"], since: number): boolean {
  return backups.some((backup) => backup.origin === origin && Date.parse(backup.takenAt) >= since);
}

function sourceOf({ mark }: ClusterTarget, { hosts }: Facts): SeenHost | undefined {
  return hosts.find(
    ({ record, spec, facts }) => spec && isController(record) && facts.owner === markText(mark) && facts.isApiReady,
  );
}

function backup({ record, facts }: SeenHost, origin: Backup["origin"], since: number, kept?: number): HostAction {
  const version = facts.startedVersion ?? facts.binary?.version ?? "v0.0.0";
  return action(
    { do: "backup", host: record.id, origin, since, kept, version },
    `Back the cluster up from ${record.id}`,
  );
}

/** It needs no host, and names none, so that its key stays the same whichever controller is ready. */
function prune(backups: Backup[], summary: string, risk: HostAction["risk"]): HostAction {
  const ids = backups.map(({ id }) => id);
  const changes = ids.map((from) => ({ field: "backup", from }));
  return { ...action({ do: "prune", host: "", ids }, summary, changes, risk), host: undefined };
}

/** A new cluster leaves alone the backups of an earlier one of its name, unless it starts from a restore. */
export function backupsSince(target: ClusterTarget, now: number): number | undefined {
  return target.memo || target.restore?.from ? target.memo?.backupsSince : now;
}

function ownScheduled<T extends Omit<Backup, "size">>(target: ClusterTarget, backups: T[]): T[] {
  const since = backupsSince(target, Number.POSITIVE_INFINITY) ?? 0;
  return backups.filter(({ origin, takenAt }) => origin === "scheduled" && Date.parse(takenAt) >= since);
}
