import { isController } from "../memo.ts";
import type { SeenHost } from "../observe.ts";
import { type Action, action } from "./actions.ts";
import { restoreActions } from "./backups.ts";
import type { Renewals } from "./certificates.ts";
import { departuresOf } from "./departures.ts";
import { hookActions, manifestActions } from "./extras.ts";
import { joinsOf, newcomerPreflights, pinning } from "./joins.ts";
import { labelActions } from "./labels.ts";
import { binaryActions, fileActions } from "./provisions.ts";
import { inBatches, type Restart } from "./restarts.ts";
import { expectedNode, type Roster } from "./roster.ts";
import { hasDynamicConfig } from "./settings.ts";
import { workerConfigChanges } from "./worker-config.ts";

/** The stages of each phase, by its name. Phases run in the order in which they are written. */
type Phases = Record<string, Action[][]>;

const together = (actions: Action[]): Action[][] => [actions];
const oneByOne = (actions: Action[]): Action[][] => actions.map((each) => [each]);
const isWorker = ({ record }: SeenHost): boolean => !isController(record);

export function stagesOf(
  roster: Roster,
  restarts: Restart[],
  renewals: Renewals,
): { stages: Action[][]; isChanging: boolean } {
  const controlPlane = controlPlaneOf(roster, restarts);
  const starts = startsOf(roster, restarts, renewals, controlPlane.first);
  // Starting what has only stopped needs nothing prepared, so it comes first, where a repair can reach it.
  const onlyStarts = controlPlane.first.length === 0;
  const changes = Object.values(changePhases(roster, restarts, controlPlane, onlyStarts ? [] : starts)).flat();

  // The hosts' hooks stand around a change to the hosts, which labelling a Node is not.
  const changesHosts = changes.flat().some(({ upkeep, input }) => !upkeep && input.do !== "label");
  const hasBegun = roster.target.memo?.hooksDone !== undefined;
  const firstHooks = (hook: "connect.after" | "apply.before"): Action[] =>
    changesHosts && !hasBegun ? hookActions(roster, hook) : [];
  const lastHooks = changesHosts || hasBegun ? hookActions(roster, "apply.after") : [];
  // Preparing for a change that needs consent must not run unattended either.
  const isUnsafe = changes.flat().some(({ risk }) => risk !== "safe");
  const preparing = (actions: Action[]): Action[][] =>
    together(isUnsafe ? actions.map((each) => ({ ...each, risk: "disruptive" })) : actions);

  const phases: Phases = {
    adoptHosts: together(adoptions(roster)),
    startStoppedHosts: onlyStarts ? starts : [],
    runConnectHooks: preparing(firstHooks("connect.after")),
    stageBinaries: preparing(binaryActions(roster)),
    placeFiles: together(fileActions(roster)),
    runBeforeHooks: preparing(firstHooks("apply.before")),
    runPreflightChecks: preparing([...restarts.flatMap(({ checks }) => checks), ...newcomerPreflights(roster)]),
    restoreBackup: together(restoreActions(roster)),
    changeCluster: changes,
    runAfterHooks: together(lastHooks),
  };
  return { stages: Object.values(phases).flat(), isChanging: changesHosts || lastHooks.length > 0 };
}

function changePhases(roster: Roster, restarts: Restart[], controlPlane: ControlPlane, starts: Action[][]): Phases {
  const departures = departuresOf(roster);
  // A node that restarts for a dynamic config has to find it in the cluster.
  const isConfigFirst =
    hasDynamicConfig(roster.spec) && restarts.some(({ host }) => workerConfigChanges(host, roster).length > 0);
  const workerRestarts = restarts.filter(({ host }) => isWorker(host));
  return {
    bringUpControlPlane: starts,
    labelMembers: together(labelActions(roster.members, roster)),
    applyDynamicConfig: together(isConfigFirst ? manifestActions(roster) : []),
    removeDeadControllers: oneByOne(departures.deadControllers),
    joinAndRestartControllers: oneByOne(controlPlane.inTurn),
    joinWorkers: together(controlPlane.last),
    restartControllersAgain: oneByOne(restarts.flatMap(({ again }) => again ?? [])),
    invalidateJoinTokens: together(tokenRetirement(roster)),
    labelNewcomers: together(labelActions(roster.newcomers, roster)),
    restartWorkers: inBatches(workerRestarts, roster),
    removeWorkers: oneByOne(departures.workers),
    removeControllers: oneByOne(departures.liveControllers),
    applyManifests: together(isConfigFirst ? [] : manifestActions(roster)),
  };
}

interface ControlPlane {
  /** The first controller's install, and the restarts of those whose API is down. */
  first: Action[];
  inTurn: Action[];
  /** The workers' joins, beside which the last controller may join. */
  last: Action[];
}

function controlPlaneOf(roster: Roster, restarts: Restart[]): ControlPlane {
  const controllers = restarts.filter(({ host }) => !isWorker(host));
  const down = controllers.filter(({ host }) => !host.facts.isApiReady).map((restart) => restart.action);
  const rolling = controllers.filter(({ host }) => host.facts.isApiReady).map((restart) => restart.action);
  // More members make a restart safer, but none may join that is newer than the rest.
  const upgrades = restarts.some((restart) => restart.upgrades);
  const joins = joinsOf(roster, upgrades || rolling.length === 0);
  return {
    first: [...down, ...joins.first],
    inTurn: upgrades ? [...rolling, ...joins.controllers] : [...joins.controllers, ...rolling],
    last: joins.last,
  };
}

/** The controllers together, because none becomes ready until a quorum runs, and then the workers. */
function startsOf(roster: Roster, restarts: Restart[], renewals: Renewals, first: Action[]): Action[][] {
  const { members, serving, leader } = roster;
  const isStopped = (host: SeenHost): boolean =>
    !host.facts.isRunning &&
    !restarts.some((restart) => restart.host === host) &&
    !renewals.together.some((renewal) => renewal.host === host.record.id);
  // A controller that is leaving is needed only for the quorum.
  const controllers = serving.filter((host) => isStopped(host) && (host.spec || !leader.facts.isApiReady));
  const workers = members.filter((host) => isWorker(host) && isStopped(host));
  return [
    [...controllers.map((host) => start(host, roster)), ...renewals.together, ...first],
    workers.map((host) => start(host, roster)),
  ];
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
