import type { K0sSpec } from "../../../../schemas/k0s/cluster.ts";
import type { ProviderPlan, Stage } from "../../../core/provider.ts";
import type { Input } from "../input.ts";
import { type ClusterTarget, type HostRecord, isController, type Memo, runsWorkloads } from "../memo.ts";
import type { Facts, SeenHost } from "../observe.ts";
import type { ReleaseSettings } from "../releases.ts";
import { type Action, action } from "./actions.ts";
import {
  backupRefusals,
  backupsKept,
  backupsSince,
  restoreActions,
  scheduledBackups,
  unfinishedRestore,
} from "./backups.ts";
import { certificateAilment, endOf, type Renewals, renewalsOf } from "./certificates.ts";
import { departuresOf } from "./departures.ts";
import { concealments, endpointOf, hookActions, kubeconfigActions, manifestActions } from "./extras.ts";
import { joinsOf, newcomerPreflights, pinning } from "./joins.ts";
import { labelActions } from "./labels.ts";
import { lostAddress } from "./network.ts";
import { binaryActions, fileActions } from "./provisions.ts";
import { refusalsOf } from "./refusals.ts";
import { inBatches, type Restart, restartsOf, retiredServers } from "./restarts.ts";
import { ailmentOf, expectedNode, type Roster, rosterOf } from "./roster.ts";
import { hasDynamicConfig, nodeName, type WantedHost } from "./settings.ts";
import { warningsOf } from "./warnings.ts";
import { formerWorkerConfig, workerConfigChanges } from "./worker-config.ts";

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
    degraded: ailmentsOf(roster),
  };
}

function stagesOf(
  roster: Roster,
  restarts: Restart[],
  renewals: Renewals,
): { stages: Action[][]; isChanging: boolean } {
  const { members, newcomers, serving, leader, target, spec } = roster;
  const departures = departuresOf(roster);
  const isWorker = ({ record }: SeenHost): boolean => !isController(record);
  const isIdle = (host: SeenHost): boolean =>
    !host.facts.isRunning &&
    !restarts.some((restart) => restart.host === host) &&
    !renewals.together.some((renewal) => renewal.host === host.record.id);

  const controllerRestarts = restarts.filter(({ host }) => !isWorker(host));
  const down = controllerRestarts.filter(({ host }) => !host.facts.isApiReady);
  const rolling = controllerRestarts.filter((restart) => !down.includes(restart)).map((restart) => restart.action);
  // More members make a restart safer, but none may join that is newer than the rest.
  const upgrades = restarts.some((restart) => restart.upgrades);
  const joins = joinsOf(roster, upgrades || rolling.length === 0);
  const controlPlane = upgrades ? [...rolling, ...joins.controllers] : [...joins.controllers, ...rolling];

  // Together, because none becomes ready until a quorum runs. One that is leaving is needed only for that.
  const revival = [
    ...serving
      .filter((host) => isIdle(host) && (host.spec || !leader.facts.isApiReady))
      .map((host) => start(host, roster)),
    ...renewals.together,
    ...down.map((restart) => restart.action),
    ...joins.first,
  ];
  const waking = [revival, members.filter((host) => isWorker(host) && isIdle(host)).map((host) => start(host, roster))];
  const isMereStart = down.length + joins.first.length === 0;

  // A node that restarts for a dynamic config has to find it in the cluster.
  const isConfigFirst =
    hasDynamicConfig(spec) && restarts.some(({ host }) => workerConfigChanges(host, roster).length > 0);
  const work = [
    ...(isMereStart ? [] : waking),
    labelActions(members, roster),
    isConfigFirst ? manifestActions(roster) : [],
    ...[...departures.deadControllers, ...controlPlane].map((step) => [step]),
    joins.last,
    ...restarts.flatMap(({ again }) => (again ? [[again]] : [])),
    tokenRetirement(roster),
    labelActions(newcomers, roster),
    ...inBatches(
      restarts.filter(({ host }) => isWorker(host)),
      roster,
    ),
    ...[...departures.workers, ...departures.liveControllers].map((step) => [step]),
    isConfigFirst ? [] : manifestActions(roster),
  ];

  // The hosts' hooks stand around a change to the hosts, which labelling a Node is not.
  const hasWork = work.flat().some(({ upkeep, input }) => !upkeep && input.do !== "label");
  const hasBegun = target.memo?.hooksDone !== undefined;
  const opening = (hook: "connect.after" | "apply.before"): Action[] =>
    hasWork && !hasBegun ? hookActions(roster, hook) : [];
  const closing = hasWork || hasBegun ? hookActions(roster, "apply.after") : [];
  // What only leads up to something that needs consent must not run unattended either.
  const isUnsafe = work.flat().some(({ risk }) => risk !== "safe");
  const leadingUp = (actions: Action[]): Action[] =>
    isUnsafe ? actions.map((step) => ({ ...step, risk: "disruptive" })) : actions;
  const stages = [
    adoptions(roster),
    ...(isMereStart ? waking : []),
    leadingUp(opening("connect.after")),
    leadingUp(binaryActions(roster)),
    fileActions(roster),
    leadingUp(opening("apply.before")),
    leadingUp([...restarts.flatMap(({ checks }) => checks), ...newcomerPreflights(roster)]),
    restoreActions(roster),
    ...work,
    closing,
  ];
  return { stages, isChanging: hasWork || closing.length > 0 };
}

function start(host: SeenHost, { members, leader, spec }: Roster): Action {
  const wanted = members.find((member) => member === host);
  const input = {
    do: "start",
    host: host.record.id,
    via: leader.record.id,
    node: wanted && expectedNode(wanted, spec),
  } as const;
  return action(input, `Start k0s on ${input.host}`, [{ field: "service", from: "stopped", to: "running" }]);
}

function tokenRetirement({ target, newcomers, leader, serving }: Roster): Action[] {
  const joiners = newcomers.filter(({ record }) => !isController(record)).map(({ record }) => record.id);
  if (joiners.length === 0 && !(serving.length > 0 && target.memo?.tokens)) return [];
  return [action({ do: "retire-tokens", host: leader.record.id, joiners }, "Invalidate the join tokens")];
}

function adoptions({ members, mark }: Roster): Action[] {
  return members.flatMap(({ record: { id }, facts: { owner, installed, login }, needsNote }) => {
    if (owner === mark) return [];
    const settings = needsNote && installed ? { ...installed, secrets: undefined } : undefined;
    const summary = `${owner ? "Take over" : "Adopt"} ${id}, by putting the ownership mark on it`;
    const marking = action({ do: "adopt", host: id, seen: owner, settings }, summary, pinning(login));
    return [{ ...marking, adopts: true }];
  });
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

function ailmentsOf(roster: Roster): string | undefined {
  const complaints = [
    ...roster.silent.map(({ record }) => `${record.id} cannot be reached`),
    ...roster.lapsed.map(({ record }) => `the certificate of ${record.id} has ended`),
    ...roster.members.flatMap(
      (host) => certificateAilment(host) ?? lostAddress(host, roster) ?? ailmentOf(host, roster) ?? [],
    ),
  ];
  if (complaints.length === 0) return undefined;
  return `Installed, but ${complaints.slice(0, 3).join(", ")}${complaints.length > 3 ? ` and ${complaints.length - 3} more` : ""}`;
}
