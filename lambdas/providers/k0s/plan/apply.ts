import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { listSome } from "../../../../schemas/values/words.ts";
import type { ProviderPlan, Stage } from "../../../engine/provider.ts";
import type { Input } from "../input.ts";
import { type ClusterTarget, type HostRecord, isController, type Memo, runsWorkloads } from "../memo.ts";
import type { Facts } from "../observe.ts";
import type { ReleaseSettings } from "../releases.ts";
import type { HostAction } from "./actions.ts";
import { backupRefusals, backupsKept, backupsSince, scheduledBackups, unfinishedRestore } from "./backups.ts";
import { certificateProblem, earliestExpiry, renewalsOf } from "./certificates.ts";
import { inventoryOf } from "./inventory.ts";
import { manifestsOf } from "./manifests.ts";
import { lostAddress } from "./network.ts";
import { stagesOf } from "./phases.ts";
import { refusalsOf } from "./refusals/all.ts";
import { restartsOf, retiredServers } from "./restarts.ts";
import { nodeName, type WantedHost } from "./settings.ts";
import { buildTopology, healthProblem, type Topology } from "./topology.ts";
import { concealActions, endpointOf, kubeconfigActions } from "./upkeep.ts";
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
  const topology = buildTopology(target, written, observed, releases);
  const { spec } = topology;
  const renewals = renewalsOf(topology);
  const restarts = restartsOf(topology);
  const { stages, isChanging } = stagesOf(topology, restarts, renewals);
  const { limit, uploads } = spec.options.concurrency;
  const toStage = (actions: HostAction[]): Stage<Input> => ({
    actions,
    concurrency: actions.some(passesThroughService) ? Math.min(limit, uploads) : limit,
  });
  const backups = scheduledBackups(target, spec, observed, now);
  // One stage, so that whichever fails, the others still run. One at a time, since a renewal restarts a controller.
  const upkeep = {
    actions: [
      ...kubeconfigActions(topology, now),
      ...backups.upkeep,
      ...renewals.inTurn,
      ...concealActions(topology, restarts),
    ],
    concurrency: 1,
  };
  const wanted = [...topology.hosts, ...topology.unreachable].map(({ record }) => record);
  const { refusals, isForeign } = refusalsOf(topology, restarts);
  return {
    stages: [...stages.map(toStage), upkeep, toStage(backups.surplus)],
    memo: {
      ...memoOf(topology, isChanging),
      backupsKept: backupsKept(target, spec, observed),
      backupsSince: backupsSince(target, now),
    },
    outputs: {
      version: topology.leader.facts.binary?.version ?? topology.version,
      endpoint: endpointOf(topology),
      controllers: wanted.filter(isController).length,
      workers: wanted.filter(runsWorkloads).length,
      certificatesExpireAt: earliestExpiry(topology.serving.flatMap(({ facts }) => facts.certificates)),
    },
    refusals: [
      ...refusals,
      ...observed.manifests.problems,
      ...unfinishedRestore(topology),
      ...(spec.backups ? backupRefusals(spec, observed) : []),
    ],
    isForeign,
    warnings: warningsOf(topology, restarts, renewals),
    degraded: healthProblems(topology),
    skipsWaiting: !spec.options.wait.enabled,
  };
}

function passesThroughService({ input }: HostAction): boolean {
  if (input.do === "place") return input.writes && "upload" in input.file.source;
  return input.do === "prepare" && (input.source.from === "upload" || input.source.from === "service-download");
}

function memoOf(topology: Topology, isChanging: boolean): Memo {
  const { target, hosts, members, unreachable, departing, serving, founder, version } = topology;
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
      ...unreachable.map(({ known, record }) => known ?? record),
      ...departing.map(({ record }) => record),
    ],
    founder: founder.id,
    version,
    // The same manifests have to be applied again if they come back after they were pruned.
    manifests: serving.length > 0 && manifestsOf(topology.spec).length > 0 ? target.memo?.manifests : undefined,
    inventory: inventoryOf(topology),
    tokens: serving.length > 0 ? target.memo?.tokens : undefined,
    retiredServers: retiredServers(topology),
    hooksDone: isChanging ? target.memo?.hooksDone : undefined,
    defaults: topology.defaults,
    formerWorkerConfig: formerWorkerConfig(topology),
    wipedFor: target.memo?.wipedFor,
    isRestoring: serving.length === 0 ? target.memo?.isRestoring : undefined,
  };
}

function healthProblems(topology: Topology): string | undefined {
  const problems = [
    ...topology.unreachable.map(({ record }) => `${record.id} cannot be reached`),
    ...topology.expired.map(({ record }) => `the certificate of ${record.id} has ended`),
    ...topology.members.flatMap(
      (host) => certificateProblem(host) ?? lostAddress(host, topology) ?? healthProblem(host, topology) ?? [],
    ),
  ];
  return problems.length > 0 ? `Installed, but ${listSome(problems, 3)}` : undefined;
}
