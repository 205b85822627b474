import { valueAt } from "../../../../schemas/values/path.ts";
import type { InputOf } from "../input.ts";
import { isController } from "../memo.ts";
import type { SeenHost } from "../observe.ts";
import { action, type HostAction } from "./actions.ts";
import { restoreActions } from "./backups.ts";
import type { Renewals } from "./certificates.ts";
import { binaryActions, fileActions } from "./files.ts";
import { pruneActions } from "./inventory.ts";
import { joinsOf, newcomerPreflights, pinning } from "./joins.ts";
import { labelActions } from "./labels.ts";
import { manifestActions } from "./manifests.ts";
import { departuresOf } from "./removal.ts";
import { inBatches, type Restart } from "./restarts.ts";
import { hasDynamicConfig } from "./settings.ts";
import { expectedNode, type Topology } from "./topology.ts";
import { workerConfigChanges } from "./worker-config.ts";

/** The stages of each phase, by its name. Phases run in the order in which they are written. */
type Phases = Record<string, HostAction[][]>;

const together = (actions: HostAction[]): HostAction[][] => [actions];
const oneByOne = (actions: HostAction[]): HostAction[][] => actions.map((each) => [each]);
const isWorker = ({ record }: SeenHost): boolean => !isController(record);

export function stagesOf(
  topology: Topology,
  restarts: Restart[],
  renewals: Renewals,
): { stages: HostAction[][]; isChanging: boolean } {
  const controlPlane = controlPlaneOf(topology, restarts);
  const starts = startsOf(topology, restarts, renewals, controlPlane.first);
  // Starting what has only stopped needs nothing prepared, so it comes first, where a repair can reach it.
  const onlyStarts = controlPlane.first.length === 0;
  const changes = Object.values(changePhases(topology, restarts, controlPlane, onlyStarts ? [] : starts)).flat();

  // Hooks run before and after a change to the hosts. Labelling a Node is no such change.
  const changesHosts = changes.flat().some(({ upkeep, input }) => !upkeep && input.do !== "label");
  const hasBegun = topology.target.memo?.hooksDone !== undefined;
  const firstHooks = (hook: "connect.after" | "apply.before"): HostAction[] =>
    changesHosts && !hasBegun ? hookActions(topology, hook) : [];
  const lastHooks = changesHosts || hasBegun ? hookActions(topology, "apply.after") : [];
  // Preparing for a change that needs consent must not run unattended either.
  const isUnsafe = changes.flat().some(({ risk }) => risk !== "safe");
  const preparing = (actions: HostAction[]): HostAction[][] =>
    together(isUnsafe ? actions.map((each) => ({ ...each, risk: "disruptive" })) : actions);

  const phases: Phases = {
    adoptHosts: together(adoptions(topology)),
    startStoppedHosts: onlyStarts ? starts : [],
    runConnectHooks: preparing(firstHooks("connect.after")),
    stageBinaries: preparing(binaryActions(topology)),
    placeFiles: together(fileActions(topology)),
    runBeforeHooks: preparing(firstHooks("apply.before")),
    runPreflightChecks: preparing([...restarts.flatMap(({ checks }) => checks), ...newcomerPreflights(topology)]),
    restoreBackup: together(restoreActions(topology)),
    changeCluster: changes,
    runAfterHooks: together(lastHooks),
    pruneObjects: pruneActions(topology),
  };
  return { stages: Object.values(phases).flat(), isChanging: changesHosts || lastHooks.length > 0 };
}

function changePhases(
  topology: Topology,
  restarts: Restart[],
  controlPlane: ControlPlane,
  starts: HostAction[][],
): Phases {
  const departures = departuresOf(topology);
  // A node that restarts for a dynamic config has to find it in the cluster.
  const isConfigFirst =
    hasDynamicConfig(topology.spec) && restarts.some(({ host }) => workerConfigChanges(host, topology).length > 0);
  const workerRestarts = restarts.filter(({ host }) => isWorker(host));
  return {
    bringUpControlPlane: starts,
    labelMembers: together(labelActions(topology.members, topology)),
    applyDynamicConfig: together(isConfigFirst ? manifestActions(topology) : []),
    removeDeadControllers: oneByOne(departures.deadControllers),
    joinAndRestartControllers: oneByOne(controlPlane.inTurn),
    joinWorkers: together(controlPlane.last),
    restartControllersAgain: oneByOne(restarts.flatMap(({ again }) => again ?? [])),
    invalidateJoinTokens: together(tokenRetirement(topology)),
    labelNewcomers: together(labelActions(topology.newcomers, topology)),
    restartWorkers: inBatches(workerRestarts, topology),
    removeWorkers: oneByOne(departures.workers),
    removeControllers: oneByOne(departures.liveControllers),
    applyManifests: together(isConfigFirst ? [] : manifestActions(topology)),
  };
}

interface ControlPlane {
  /** The first controller's install, and the restarts of those whose API is down. */
  first: HostAction[];
  inTurn: HostAction[];
  /** The workers' joins, beside which the last controller may join. */
  last: HostAction[];
}

function controlPlaneOf(topology: Topology, restarts: Restart[]): ControlPlane {
  const controllers = restarts.filter(({ host }) => !isWorker(host));
  const down = controllers.filter(({ host }) => !host.facts.isApiReady).map((restart) => restart.action);
  const rolling = controllers.filter(({ host }) => host.facts.isApiReady).map((restart) => restart.action);
  // More members make a restart safer, but none may join that is newer than the rest.
  const upgrades = restarts.some((restart) => restart.upgrades);
  const joins = joinsOf(topology, upgrades || rolling.length === 0);
  return {
    first: [...down, ...joins.first],
    inTurn: upgrades ? [...rolling, ...joins.controllers] : [...joins.controllers, ...rolling],
    last: joins.last,
  };
}

/** The controllers together, because none becomes ready until a quorum runs, and then the workers. */
function startsOf(topology: Topology, restarts: Restart[], renewals: Renewals, first: HostAction[]): HostAction[][] {
  const { members, serving, leader } = topology;
  const isStopped = (host: SeenHost): boolean =>
    !host.facts.isRunning &&
    !restarts.some((restart) => restart.host === host) &&
    !renewals.together.some((renewal) => renewal.host === host.record.id);
  // A controller that is leaving is needed only for the quorum.
  const controllers = serving.filter((host) => isStopped(host) && (host.spec || !leader.facts.isApiReady));
  const workers = members.filter((host) => isWorker(host) && isStopped(host));
  return [
    [...controllers.map((host) => start(host, topology)), ...renewals.together, ...first],
    workers.map((host) => start(host, topology)),
  ];
}

function start(host: SeenHost, { members, leader, spec }: Topology): HostAction {
  const wanted = members.find((member) => member === host);
  const input = {
    do: "start",
    host: host.record.id,
    via: leader.record.id,
    node: wanted && expectedNode(wanted, spec),
  } as const;
  return action(input, `Start k0s on ${input.host}`, [{ field: "service", from: "stopped", to: "running" }]);
}

function tokenRetirement({ target, newcomers, leader, serving }: Topology): HostAction[] {
  const joiners = newcomers.filter(({ record }) => !isController(record)).map(({ record }) => record.id);
  if (joiners.length === 0 && !(serving.length > 0 && target.memo?.tokens)) return [];
  return [action({ do: "retire-tokens", host: leader.record.id, joiners }, "Invalidate the join tokens")];
}

function adoptions({ members, mark }: Topology): HostAction[] {
  return members.flatMap(({ record: { id }, facts: { owner, installed, login }, needsSettingsFile }) => {
    if (owner === mark) return [];
    const settings = needsSettingsFile && installed ? { ...installed, secrets: undefined } : undefined;
    const summary = `${owner ? "Take over" : "Adopt"} ${id}, by putting the ownership mark on it`;
    const marking = action({ do: "adopt", host: id, seen: owner, settings }, summary, pinning(login));
    return [{ ...marking, adopts: true }];
  });
}

function hookActions({ hosts, target }: Topology, hook: InputOf<"hooks">["hook"]): HostAction[] {
  const done = hook === "apply.after" ? (target.memo?.hooksDone ?? []) : [];
  return hosts.flatMap(({ spec, record: { id } }) => {
    const commands = valueAt(spec.hooks, hook.split("."));
    if (!Array.isArray(commands) || commands.length === 0 || done.includes(id)) return [];
    return [
      action(
        { do: "hooks", host: id, hook },
        `Run the ${hook} hooks on ${id}`,
        commands.map((to) => ({ field: "run", to })),
      ),
    ];
  });
}
