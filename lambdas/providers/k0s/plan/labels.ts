import type { Change } from "../../../../schemas/api/plan.ts";
import { booleanFlag, type Flag, flagsOf } from "../../../../schemas/kinds/k0s/flags.ts";
import type { NodeFacts } from "../host/nodes.ts";
import { runsWorkloads } from "../memo.ts";
import { isOlderThan } from "../releases.ts";
import { action, type HostAction } from "./actions.ts";
import { labelsIn, taintsIn } from "./node-flags.ts";
import { nodeName, parseArguments, settingsOf, type WantedHost } from "./settings.ts";
import type { Topology } from "./topology.ts";

const CONTROL_PLANE = "node-role.kubernetes.io/control-plane:NoSchedule";
/** What k0s called that taint before 1.33. */
const MASTER = "node-role.kubernetes.io/master:NoSchedule";

/**
 * Taints that are meant to be lifted, and so are not put back: people lift k0s's for the control plane, and agents such
 * as Cilium's lift theirs once the node is fit for pods.
 */
const ONCE =
  /^node-role\.kubernetes\.io\/(control-plane|master):|not-?ready|uninitialized|unregistered|startup|^readiness\./i;

/** Gives each host's Node the labels and taints of its flags, and takes away those that they no longer have. */
export function labelActions(hosts: WantedHost[], topology: Topology): HostAction[] {
  return hosts.flatMap((host) => (runsWorkloads(host.record) && labelling(host, topology)) || []);
}

function labelling(host: WantedHost, topology: Topology): HostAction | undefined {
  const { leader, members, spec } = topology;
  const name = nodeName(host);
  const isMember = members.includes(host);
  const live = isMember ? leader.facts.nodes.get(name) : undefined;
  if (isMember && live === undefined) return undefined;

  const isOld =
    live?.taints.has(MASTER) ||
    live?.managed?.includes(MASTER) ||
    isOlderThan(host.facts.binary?.version ?? topology.version, "v1.33.0");
  const specIn = (flags: Flag[]): Pick<NodeFacts, "labels" | "taints"> => {
    const taints = taintsIn(flags);
    if (host.record.role === "controller+worker" && !booleanFlag(flags, "--no-taints"))
      taints.set(isOld ? MASTER : CONTROL_PLANE, "");
    return { labels: labelsIn(flags), taints };
  };
  const args = settingsOf(host, spec).args;
  const wanted = { ...specIn(parseArguments(args)), labels: labelsIn(flagsOf(host.spec)) };
  const registered = specIn(parseArguments((isMember && host.facts.installed?.args) || args));
  const node = live ?? registered;
  const managed = [...wanted.labels.keys(), ...wanted.taints.keys()].sort();
  const former = live?.managed ?? [...registered.labels.keys(), ...registered.taints.keys()].sort();

  const differences = (from: Map<string, string>, to: Map<string, string>): Difference[] =>
    [...new Set([...to.keys(), ...former])]
      .map((key) => ({ key, from: from.get(key), to: to.get(key) }))
      .filter((difference) => difference.from !== difference.to);
  const labels = differences(node.labels, wanted.labels);
  const taints = differences(node.taints, wanted.taints).filter(
    ({ key, from }) => !(from === undefined && former.includes(key) && ONCE.test(key)),
  );
  if (labels.length + taints.length === 0 && managed.join() === former.join()) return undefined;

  const input = {
    do: "label",
    host: host.record.id,
    via: leader.record.id,
    node: name,
    labels: labels.map(({ key, to }) => (to === undefined ? `${key}-` : `${key}=${to}`)),
    taints: taints.map(({ key, to }) => (to === undefined ? `${key}-` : key.replace(":", () => `=${to}:`))),
    managed,
  } as const;
  const changes = [...labels.map(shown("label")), ...taints.map(shown("taint"))];
  // A new taint may evict pods, or keep them from coming back.
  const risk = taints.some(({ to }) => to !== undefined) ? "disruptive" : "safe";
  return action(input, `Set the labels and taints of node ${name}`, changes, risk);
}

interface Difference {
  key: string;
  from: string | undefined;
  to: string | undefined;
}

function shown(sort: string): (difference: Difference) => Change {
  return ({ key, from, to }) => ({ field: `${sort} ${key}`, from, to });
}
