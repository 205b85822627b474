import { readBackupId } from "../../../../schemas/api/backups.ts";
import { actionsOf } from "../../../../schemas/api/plan.ts";
import type { Problem } from "../../../../schemas/api/problem.ts";
import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { networkProvider } from "../../../../schemas/kinds/k0s/config.ts";
import { minorNumber } from "../../../../schemas/values/version.ts";
import { digestOf } from "../../../engine/ids.ts";
import type { ProviderPlan } from "../../../engine/provider.ts";
import type { Input } from "../input.ts";
import { type ClusterTarget, type HostRecord, type Memo, markText, type Restore } from "../memo.ts";
import type { Facts, SeenHost, UnreachableHost } from "../observe.ts";
import type { ReleaseSettings } from "../releases.ts";
import { action, type HostAction, resets } from "./actions.ts";
import { planApply } from "./apply.ts";
import { backupRefusals, backupsKept, describeArchive, storageOf } from "./backups.ts";
import { binaryActions, isRightBinary, placementsOn, stagedDropIns } from "./files.ts";
import { preflight } from "./joins.ts";
import { settingsOf, type WantedHost } from "./settings.ts";
import { buildTopology, type Topology } from "./topology.ts";

type Plan = ProviderPlan<Memo, Input>;

/**
 * First every host is wiped. Once a plan has seen that, the rest is an install whose founder starts from the archive.
 */
export function planRestore(
  target: ClusterTarget,
  spec: K0sSpec,
  facts: Facts,
  releases: ReleaseSettings,
  { id, from, now }: Restore & { now: number },
): Plan {
  const { memo } = target;
  const archive = describeArchive(from);
  const wanted = facts.hosts.filter((host) => host.spec);
  const storage = storageOf(spec, wanted);
  const topology = buildTopology(target, spec, { ...facts, unreachable: [] }, releases);
  const provider = networkProvider(topology.spec.k0s.config);
  const check = (host: string): HostAction =>
    action({ do: "check-archive", host, from, storage, provider }, `Check that ${archive} is whole`);
  // Where there was nothing to wipe, the archive has not been read yet.
  const checkedFirst = (install: Plan): Plan => {
    const founder = restoredHost(install);
    if (founder === undefined) return install;
    const checkedArchive = memo?.checkedArchive;
    const checks = checkedArchive === digestOf({ from, storage, provider }) ? [] : [{ actions: [check(founder.id)] }];
    return { ...install, stages: [...checks, ...install.stages], memo: { ...install.memo, checkedArchive } };
  };
  if (memo?.wipedFor === id) return checkedFirst(planApply(target, spec, facts, releases, now));

  const ours = facts.hosts.filter((host) => host.facts.owner === markText(target.mark) && !isOnlyPrepared(host));
  // Planned beforehand, so that nothing is wiped for an install that would be refused.
  const hosts = wanted.map((host) => asNew(host, ours.includes(host)));
  const blank: Memo | undefined = memo && {
    format: 1,
    hosts: [],
    defaults: memo.defaults,
    backupsSince: memo.backupsSince,
  };
  const install = planApply({ ...target, memo: blank }, spec, { ...facts, hosts, unreachable: [] }, releases, now);
  const plan = {
    ...install,
    refusals: [...(install.refusals ?? []), ...backupRefusals(spec, facts), ...otherVersion(from, facts.version)],
    warnings: [
      ...(install.warnings ?? []),
      ...facts.unreachable.map(
        ({ record }) => `${record.id} is not wiped, and still holds the cluster's keys. Keep it off.`,
      ),
    ],
  };
  if (memo === undefined || ours.length + facts.unreachable.length === 0) {
    const kept = backupsKept(target, spec, facts);
    return checkedFirst({ ...plan, memo: { ...plan.memo, backupsKept: kept, wipedFor: id, isRestoring: true } });
  }

  // Each is reached as it just was, and wiped as it was set up.
  const wiped = ours.map(({ known, record, facts: { login } }) => ({ ...(known ?? record), ssh: login }));
  // If no old host answers, the new founder reads the archive before they are given up.
  const reached = wiped.length > 0 ? wiped : [restoredHost(install) ?? []].flat();
  const others = [...new Map([...install.memo.hosts, ...memo.hosts].map((host) => [host.id, host])).values()].filter(
    (host) => !reached.some((other) => other.id === host.id),
  );
  const asReplacement = (step: HostAction): HostAction => ({ ...step, key: `${step.key}:${archive}`, replaces: true });
  const stages = [
    reached.slice(0, 1).map((host) => check(host.id)),
    ...preflights(topology),
    ...resets(ours).map((stage) => stage.map(asReplacement)),
    facts.unreachable.map(abandon).map(asReplacement),
  ];
  return {
    ...plan,
    stages: stages.map((actions) => ({ actions, concurrency: spec.options.concurrency.limit })),
    memo: { ...memo, isRestoring: true, hosts: [...reached, ...others] },
    warnings: [
      `k0s is then installed afresh from ${archive}. All that the cluster has stored since then is lost.`,
      ...plan.warnings,
    ],
  };
}

/** Nothing is wiped for a k0s that would not start. A host with hooks is asked after them, when it is installed. */
function preflights(topology: Topology): HostAction[][] {
  const hosts = topology.hosts.filter(({ spec }) => !spec.hooks?.install?.before);
  const checkOf = (host: WantedHost): HostAction => {
    const staged = topology.members.includes(host) && !isRightBinary(host.facts.binary, host, topology.version);
    return preflight(host.record.id, settingsOf(host, topology.spec).args, staged, stagedDropIns(host, topology));
  };
  const stages = [
    binaryActions({ ...topology, hosts }),
    hosts.flatMap((host) => placementsOn(host, topology).flatMap(({ step, dropIn }) => (dropIn ? step : []))),
    hosts.map(checkOf),
  ];
  // The install repeats these after the wipe. With the same keys, the engine would take that for a plan that does not
  // converge.
  return stages.map((steps) => steps.map((step) => ({ ...step, key: `${step.key}:before-wipe` })));
}

/** A wanted host that has the mark and a binary, and nothing to wipe. */
function isOnlyPrepared({ spec, facts }: SeenHost): boolean {
  return (
    spec !== undefined && !(facts.hasService || facts.hasData || facts.installed || facts.isJoining || facts.isLeaving)
  );
}

/** The host that an install starts from the archive, unless that is done. */
function restoredHost(install: Plan): HostRecord | undefined {
  const step = actionsOf(install).find(({ input }) => input.do === "restore");
  return install.memo.hosts.find(({ id }) => id === step?.input.host);
}

/** Destructive, because an unreachable host may still be running. */
function abandon({ record: { id, role } }: UnreachableHost): HostAction {
  const nothing = { node: undefined, member: undefined, controlNode: undefined, wipes: false, drains: false };
  const input: Input = { do: "remove", host: id, via: id, peers: [], ...nothing };
  const step = action(input, `Give up ${id} without reaching it`, [{ field: "role", from: role }], "destructive");
  return { ...step, key: `abandon:${id}` };
}

function asNew(host: SeenHost, isWiped: boolean): SeenHost {
  const listed = { ...host, known: undefined, record: { ...host.record, joinedAs: undefined } };
  if (!isWiped) return listed;
  const gone = { owner: undefined, identity: undefined, binary: undefined, installed: undefined, caDigest: undefined };
  const off = { hasService: false, hasData: false, hasJoined: false, isApiReady: false, isLeaving: false };
  return { ...listed, facts: { ...host.facts, ...gone, ...off } };
}

/** Starting from a backup is an upgrade from its version, and has the same bounds. */
function otherVersion(from: Restore["from"], wanted: string | undefined): Problem[] {
  const taken = typeof from === "string" ? readBackupId(from)?.version : undefined;
  if (taken === undefined || wanted === undefined || [0, 1].includes(minorNumber(wanted) - minorNumber(taken)))
    return [];
  return [
    {
      field: "spec.k0s.version",
      message: `is ${wanted}, which cannot start from a backup of k0s ${taken}.`,
      remedy: `Set it to a v1.${minorNumber(taken)}, and give the file to slipway restore with -f.`,
    },
  ];
}
