import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import type { ProviderPlan, Stage } from "../../../engine/provider.ts";
import type { Input } from "../input.ts";
import { type ClusterTarget, type HostRecord, isController, type Memo, runsWorkloads } from "../memo.ts";
import type { Facts } from "../observe.ts";
import type { ReleaseSettings } from "../releases.ts";
import type { Action } from "./actions.ts";
import { backupRefusals, backupsKept, backupsSince, scheduledBackups, unfinishedRestore } from "./backups.ts";
import { certificateProblem, endOf, renewalsOf } from "./certificates.ts";
import { concealments, endpointOf, kubeconfigActions } from "./extras.ts";
import { lostAddress } from "./network.ts";
import { stagesOf } from "./phases.ts";
import { refusalsOf } from "./refusals.ts";
import { restartsOf, retiredServers } from "./restarts.ts";
import { healthProblem, type Roster, rosterOf } from "./roster.ts";
import { nodeName, type WantedHost } from "./settings.ts";
import { warningsOf } from "./warnings.ts";
import { formerWorkerConfig } from "./worker-config.ts";

/** Plans whatever is left between the hosts and the spec. Every step is chosen by what is on the hosts. */
export function planApply(
  target: ClusterTarget,
  written: K0sSpec,
  observed: Facts,
  releases: ReleaseSettings,
  now: number,
): ProviderPlan<Memo, Input> {
  const roster = rosterOf(target, written, observed, releases);
  const { spec } = roster;
  const renewals = renewalsOf(roster);
  const restarts = restartsOf(roster);
  const { stages, isChanging } = stagesOf(roster, restarts, renewals);
  const { limit, uploads } = spec.options.concurrency;
  const toStage = (actions: Action[]): Stage<Input> => ({
    actions,
    concurrency: actions.some(passesThroughService) ? Math.min(limit, uploads) : limit,
  });
  const backups = scheduledBackups(target, spec, observed, now);
  // One stage, so that whichever fails, the others still run. One at a time, since a renewal restarts a controller.
  const upkeep = {
    actions: [
      ...kubeconfigActions(roster, now),
      ...backups.upkeep,
      ...renewals.inTurn,
      ...concealments(roster, restarts),
    ],
    concurrency: 1,
  };
  const wanted = [...roster.hosts, ...roster.silent].map(({ record }) => record);
  const { refusals, isForeign } = refusalsOf(roster, restarts);
  return {
    stages: [...stages.map(toStage), upkeep, toStage(backups.surplus)],
    memo: {
      ...memoOf(roster, isChanging),
      backupsKept: backupsKept(target, spec, observed),
      backupsSince: backupsSince(target, now),
    },
    outputs: {
      version: roster.leader.facts.binary?.version ?? roster.version,
      endpoint: endpointOf(roster),
      controllers: wanted.filter(isController).length,
      workers: wanted.filter(runsWorkloads).length,
      certificatesExpireAt: endOf(roster.serving.flatMap(({ facts }) => facts.certificates)),
    },
    refusals: [...refusals, ...unfinishedRestore(roster), ...(spec.backups ? backupRefusals(spec, observed) : [])],
    isForeign,
    warnings: warningsOf(roster, restarts, renewals),
    degraded: healthProblems(roster),
  };
}

function passesThroughService({ input }: Action): boolean {
  if (input.do === "place") return input.writes && "upload" in input.file.source;
  return input.do === "prepare" && (input.source.from === "upload" || input.source.from === "service-download");
}

function memoOf(roster: Roster, isChanging: boolean): Memo {
  const { target, hosts, members, silent, leavers, serving, founder, version } = roster;
  const remembered = (host: WantedHost): HostRecord => {
    const { record, facts, address } = host;
    const hasJoined = members.includes(host) || facts.hasJoined;
    return {
      ...record,
      ssh: facts.login,
      identity: facts.identity,
      hostname: facts.hostname,
      node: runsWorkloads(record) ? nodeName(host) : undefined,
      joinedAs: hasJoined ? address : serving.length > 0 ? record.joinedAs : undefined,
    };
  };
  return {
    format: 1,
    hosts: [
      ...hosts.map(remembered),
      ...silent.map(({ known, record }) => known ?? record),
      ...leavers.map(({ record }) => record),
    ],
    founder: founder.id,
    version,
    manifests: serving.length > 0 ? target.memo?.manifests : undefined,
    tokens: serving.length > 0 ? target.memo?.tokens : undefined,
    retiredServers: retiredServers(roster),
    hooksDone: isChanging ? target.memo?.hooksDone : undefined,
    defaults: roster.defaults,
    formerWorkerConfig: formerWorkerConfig(roster),
    wipedFor: target.memo?.wipedFor,
    isRestoring: serving.length === 0 ? target.memo?.isRestoring : undefined,
  };
}

function healthProblems(roster: Roster): string | undefined {
  const complaints = [
    ...roster.silent.map(({ record }) => `${record.id} cannot be reached`),
    ...roster.lapsed.map(({ record }) => `the certificate of ${record.id} has ended`),
    ...roster.members.flatMap(
      (host) => certificateProblem(host) ?? lostAddress(host, roster) ?? healthProblem(host, roster) ?? [],
    ),
  ];
  if (complaints.length === 0) return undefined;
  return `Installed, but ${complaints.slice(0, 3).join(", ")}${complaints.length > 3 ? ` and ${complaints.length - 3} more` : ""}`;
}
