import type { Change } from "../../../../schemas/api/plan.ts";
import { formatFlag, kubeletFlags } from "../../../../schemas/kinds/k0s/flags.ts";
import { secondsIn } from "../../../../schemas/values/duration.ts";
import { formatPath, isRecord, type Path, valueAt } from "../../../../schemas/values/path.ts";
import { canonicalJson } from "../../../engine/ids.ts";
import { type HostSettings, hostOfUrl } from "../host/facts.ts";
import { type NodeExpectation, RESTART_STEPS, type RestartStep } from "../input.ts";
import { isController } from "../memo.ts";
import { action, type HostAction, TIMEOUT_SECONDS } from "./actions.ts";
import { isRightBinary, stagedDropIns } from "./files.ts";
import { preflight } from "./joins.ts";
import { KUBELET_NODE_FLAGS, NODE_FLAGS } from "./node-flags.ts";
import { hasDynamicConfig, NODE_CONFIG, parseArguments, serverUrl, settingsOf, type WantedHost } from "./settings.ts";
import { expectedNode, healthProblem, isNodeReady, type Topology } from "./topology.ts";
import { restartsTooEarly, workerConfigChanges } from "./worker-config.ts";

/** A member that has to be restarted, or whose restart has to be finished. */
export interface Restart {
  host: WantedHost;
  upgrades: boolean;
  /** These run before any host is stopped. */
  checks: HostAction[];
  action: HostAction;
  /** A second restart, once every controller has had its first. */
  again: HostAction | undefined;
}

/** Unhealthy hosts come first. The change may fix them, and if it does not, it stops before it touches healthy ones. */
export function restartsOf(topology: Topology): Restart[] {
  const retired = retiredServers(topology);
  const restarts = topology.members.flatMap((host) => restartOf(host, topology, retired) ?? []);
  const isUrgent = ({ host }: Restart): boolean => Boolean(host.facts.restarting || healthProblem(host, topology));
  return [...restarts.filter(isUrgent), ...restarts.filter((restart) => !isUrgent(restart))];
}

function restartOf(host: WantedHost, topology: Topology, retired: string[]): Restart | undefined {
  const { spec, version, serving, leader } = topology;
  const { record, facts } = host;
  const settings = settingsOf(host, spec);
  const swaps = !isRightBinary(facts.binary, host, version);
  const [from, to] = [facts.startedVersion ?? facts.binary?.version, swaps ? version : facts.binary?.version];
  const upgrades = swaps || from !== to;
  const server = retired.includes(facts.server ?? "") ? internalServer(topology, host) : undefined;
  const changes = [
    ...(upgrades ? [from === to ? { field: "k0s binary" } : { field: "k0s", from, to }] : []),
    ...settingChanges(host, settings, hasDynamicConfig(spec)),
    ...workerConfigChanges(host, topology),
    ...facts.edited.map((file) => ({ field: `${file}, which was edited` })),
    ...(server ? [{ field: "server", from: facts.server, to: hostOfUrl(server) }] : []),
  ];
  if (changes.length === 0 && facts.restarting === undefined) return undefined;

  const peers = isController(record) ? serving.filter((other) => other !== host).map((other) => other.record.id) : [];
  const dropIns = stagedDropIns(host, topology);
  const duties = restartSteps(host, topology, upgrades);
  const input = {
    do: "restart",
    host: record.id,
    via: leader === host ? (peers[0] ?? record.id) : leader.record.id,
    peers,
    settings,
    node: nodeAfterRestart(host, topology),
    swaps,
    server,
    restarts: changes.length > 0 || !facts.isRunning,
    duties,
    dropIns: dropIns.length > 0 ? dropIns : undefined,
  } as const;
  const isEarly = restartsTooEarly(host, topology);
  const first = isEarly ? { ...input, settings: { ...settings, workerConfig: {} } } : input;
  const second = { ...input, swaps: false, server: undefined, duties: [], dropIns: undefined };
  const verb = upgrades ? "upgrade" : "restart";
  const summary =
    changes.length === 0
      ? `Finish the restart of ${record.id}`
      : `${duties.includes("drain") ? `Drain and ${verb}` : verb.replace(/./, (first) => first.toUpperCase())} ${record.id}`;
  const check = {
    do: "validate",
    host: record.id,
    config: settings.config,
    args: settings.args,
    staged: swaps,
  } as const;
  const validation = settings.config ? [action(check, `Have k0s check the config of ${record.id}`)] : [];
  return {
    host,
    upgrades,
    checks: changes.length > 0 ? [...validation, preflight(record.id, settings.args, swaps, dropIns)] : [],
    action: {
      ...action(first, summary, changes, "disruptive"),
      timeoutSeconds: TIMEOUT_SECONDS + secondsIn(spec.options.drain.timeout),
    },
    again: isEarly
      ? action(
          second,
          `Restart ${record.id} again, for its node's new config`,
          workerConfigChanges(host, topology),
          "disruptive",
        )
      : undefined,
  };
}

/** A node that is Ready has its network plugin, so the roll must not go on until that is back too. */
function nodeAfterRestart(host: WantedHost, { spec, leader }: Topology): NodeExpectation | undefined {
  const node = expectedNode(host, spec);
  return node?.until === "ready-but-for-network" && isNodeReady(leader, node.name) ? { ...node, until: "ready" } : node;
}

/** Pods outlive a restart of k0s, so only an upgrade moves them. */
function restartSteps(host: WantedHost, { spec, leader }: Topology, upgrades: boolean): RestartStep[] {
  const { drain, evictTaint } = spec.options;
  const { record, facts } = host;
  const node = expectedNode(host, spec)?.name;
  const isWorker = !isController(record);
  const cordons = upgrades && isWorker && drain.enabled && node !== undefined && leader.facts.nodes.has(node);
  const wanted: Record<RestartStep, boolean> = {
    hooks: upgrades,
    // Pods on a node that is down never confirm that they have gone.
    drain: cordons && (isNodeReady(leader, node) || (facts.isRunning && expectedNode(host, spec)?.until !== "ready")),
    // Someone else's cordon stays.
    uncordon: cordons && !leader.facts.nodes.get(node)?.isCordoned,
    taint: upgrades && node !== undefined && evictTaint.enabled && (isWorker || evictTaint.controllerWorkers),
  };
  return RESTART_STEPS.filter((duty) => wanted[duty] || facts.restarting?.includes(duty));
}

function settingChanges({ facts, secrets }: WantedHost, settings: HostSettings, isDynamic: boolean): Change[] {
  const { installed } = facts;
  const without = (args: string[] = [], others: string[] = []): string | undefined =>
    needingRestart(args)
      .filter((argument) => !needingRestart(others).includes(argument))
      .join(" ") || undefined;
  const [from, to] = [without(installed?.args, settings.args), without(settings.args, installed?.args)];
  const inConfig = (isDynamic ? NODE_CONFIG : [[]]).flatMap((path) =>
    leafChanges(valueAt(installed?.config, path), valueAt(settings.config, path), ["config", ...path]),
  );
  const changes = [
    ...(from || to ? [{ field: "installFlags", from, to }] : []),
    ...inConfig,
    ...leafChanges(installed?.environment, settings.environment, ["environment"]),
    ...(installed?.files === settings.files ? [] : [{ field: "files" }]),
  ];
  return changes.length === 0 && installed?.secrets !== secrets ? [{ field: "the value of a secret" }] : changes;
}

/** Labels and taints change through the API. */
function needingRestart(args: string[]): string[] {
  return parseArguments(args).flatMap((flag) => {
    if (flag.name !== "--kubelet-extra-args") return NODE_FLAGS.includes(flag.name) ? [] : formatFlag(flag);
    const others = kubeletFlags([flag]).filter(({ name }) => !KUBELET_NODE_FLAGS.includes(name));
    return others.length > 0 ? `${flag.name}=${others.map(formatFlag).join(" ")}` : [];
  });
}

function leafChanges(from: unknown, to: unknown, path: Path): Change[] {
  if (canonicalJson(from) === canonicalJson(to)) return [];
  if (![from, to].every((value) => value === undefined || isRecord(value)))
    return [{ field: formatPath(path), from, to }];
  const keys = new Set([from, to].flatMap((value) => Object.keys(value ?? {})));
  if (keys.size === 0) return [{ field: formatPath(path), from, to }];
  return [...keys].flatMap((key) => leafChanges(valueAt(from, [key]), valueAt(to, [key]), [...path, key]));
}

/** Where a kubelet should reach the API. Without a balancer, a controller's is its own. */
function internalServer({ spec, controllers, founder }: Topology, asker?: WantedHost): string {
  const controller =
    controllers.find((host) => host === asker) ??
    controllers.find(({ record }) => record === founder) ??
    controllers[0];
  return serverUrl(spec.k0s.config, controller?.address ?? founder.ssh.address);
}

/** A kubelet keeps the address that it joined through, even when that controller or load balancer has gone. */
export function retiredServers(topology: Topology): string[] {
  const { target, departing, serving, members, unreachable, controllers } = topology;
  const candidates = [
    ...(target.memo?.retiredServers ?? []),
    ...departing
      .filter(({ record }) => isController(record))
      .flatMap(({ record }) => [record.joinedAs, record.ssh.address]),
    ...serving.map(({ record }) => record.joinedAs),
    ...serving.map(({ facts }) => hostOfUrl(serverUrl(facts.installed?.config, "none.invalid"))),
  ];
  const current = [
    hostOfUrl(internalServer(topology)),
    "none.invalid",
    "localhost",
    ...controllers.map(({ address }) => address),
  ];
  const mayBeInUse = (server: string): boolean =>
    unreachable.length > 0 || members.some(({ facts }) => facts.server === server);
  return [...new Set(candidates)].flatMap((server) =>
    server && !current.includes(server) && mayBeInUse(server) ? server : [],
  );
}

/** Each batch is back, with its pods, before the next is cordoned. */
export function inBatches(restarts: Restart[], { spec, members }: Topology): HostAction[][] {
  const { workerDisruptionPercent: percent, limit } = spec.options.concurrency;
  const workers = members.filter(({ record }) => !isController(record)).length;
  const size = Math.min(limit, Math.max(1, Math.floor((workers * percent) / 100)));
  return Array.from({ length: Math.ceil(restarts.length / size) }, (_, batch) =>
    restarts.slice(batch * size, (batch + 1) * size).map((restart) => restart.action),
  );
}
