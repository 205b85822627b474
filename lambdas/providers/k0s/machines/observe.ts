import { groupsOf } from "../../../../schemas/kinds/k0s/machines.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import type { Observation } from "../../../engine/provider.ts";
import type { Driver, Leftovers, Offer } from "../../../vendors/machines/driver.ts";
import { isCreatePending } from "../../../vendors/pending-creates.ts";
import { Remote } from "../../../vendors/ssh/remote.ts";
import type { HostContext } from "../context.ts";
import { hostOf } from "../host/host.ts";
import { probe } from "../host/probe.ts";
import type { ClusterTarget } from "../memo.ts";
import type { Facts, SeenHost } from "../observe.ts";
import { type Estate, NOTHING, partOf, readEstate, SORTS, thingOf } from "./estate.ts";
import { withMachinesAsHosts } from "./hosts.ts";
import { isController, type Machine, type MachinesMemo, withMachine } from "./memo.ts";
import { isFirewallRight } from "./plan/firewall.ts";
import { shortfallOf, withOrder, withOrders } from "./roster.ts";

const ETCD_PEER_PORT = 2380;

export interface MachineFacts {
  /** As the spec and the vendor's answers leave it. */
  memo: MachinesMemo;
  estate: Estate;
  /** Read only when something is to be made. */
  offer?: Offer | undefined;
  /** Read only when the network is to go. */
  leftovers?: Leftovers | undefined;
  /** There are none before a controller's machine is ready, or while the firewall shuts the service out. */
  k0s?: Facts | undefined;
  isShutOut?: boolean;
  isInstalled?: boolean;
  /** The controllers that another one cannot reach. */
  silent?: string[];
}

export interface Observer {
  driver: Driver;
  context: HostContext;
  /** The ranges from which the service logs in, if they are fixed. */
  serviceRanges: string[];
  observeHosts(target: ClusterTarget): Promise<Observation<Facts>>;
}

export async function observeMachines(
  target: ClusterTarget,
  recorded: MachinesMemo,
  observer: Observer,
): Promise<Observation<MachineFacts>> {
  const { driver, context, serviceRanges } = observer;
  const { spec, intent } = target.goal;
  const groups = groupsOf(spec?.machines);
  const isMaking =
    target.restore !== undefined ||
    groups.some((group) => shortfallOf(recorded, group) > 0) ||
    recorded.machines.some((machine) => machine.state !== "ready" || !hasJoined(target, machine));
  const isClosing = spec?.machines === undefined;
  // The memo is stored before anything is made.
  const hasMade = target.memo?.machines !== undefined && intent !== "orphan";
  const estate = hasMade
    ? await readEstate(driver, recorded, isMaking || isClosing ? SORTS.all : SORTS.checked)
    : NOTHING;
  const memo = spec ? withOrders(inLightOf(estate, recorded, target, context.clock.now()), spec.machines) : recorded;

  const wanted = groups.filter(
    (group) =>
      shortfallOf(memo, group) > 0 ||
      memo.machines.some(({ pool, state }) => pool === group.name && state === "ordered"),
  );
  const offer = wanted.length > 0 ? await driver.offer(wanted.map(({ size, image }) => ({ size, image }))) : undefined;
  const network = partOf(estate, memo, "network");
  const leftovers =
    isClosing && hasMade
      ? await driver.leftovers(
          network?.id ?? null,
          estate.machine.map(({ id }) => id),
        )
      : undefined;
  const facts = { memo, estate, offer, leftovers };
  const presence = estate.machine.length > 0 ? "present" : "absent";

  const asHosts = withMachinesAsHosts(target, memo);
  if (asHosts.goal.spec?.hosts.every(({ role, reset }) => role === "worker" || reset)) {
    if (target.restore || !target.memo?.hosts.some(({ role, joinedAs }) => role !== "worker" && joinedAs))
      return { presence, facts };
    // Planning without them would found a second cluster.
    return { presence: "unreadable", error: noController() };
  }
  const down = downIn(estate, memo);
  const seen = await observer.observeHosts({ ...asHosts, down });
  if (seen.presence === "unreadable") {
    if (spec?.machines && network && !isFirewallRight(facts, spec, serviceRanges))
      return { presence, facts: { ...facts, isShutOut: true } };
    const controllers = memo.machines.filter((machine) => isController(machine) && machine.state === "ready");
    const areGone = spec && controllers.length > 0 && controllers.every((machine) => !thingOf(estate, machine));
    return areGone ? { ...seen, error: noController() } : seen;
  }
  const silent = await silentControllers(target, memo, seen.facts, context);
  const isInstalled = seen.presence === "present";
  return {
    ...seen,
    presence: isInstalled ? "present" : presence,
    facts: { ...facts, k0s: seen.facts, isInstalled, silent },
  };
}

function hasJoined({ memo }: ClusterTarget, { name }: Machine): boolean {
  return memo?.hosts.some(({ id, joinedAs }) => id === name && joinedAs) === true;
}

/** No number is given out again that a machine at the vendor has, as after the service's own data was restored. */
function inLightOf(estate: Estate, memo: MachinesMemo, target: ClusterTarget, now: number): MachinesMemo {
  const numbers = estate.machine.map(({ name }) => Number(/\d+$/.exec(name)?.[0] ?? 0));
  // A newcomer that is gone would be waited for without end. A restore builds the cluster anew, so there all are new.
  const isNew = (machine: Machine): boolean =>
    machine.state === "ready"
      ? target.restore !== undefined || !hasJoined(target, machine)
      : machine.state === "ordered" && machine.id !== undefined && !isCreatePending(machine.askedAt, now);
  const lost = memo.machines.filter((machine) => isNew(machine) && !thingOf(estate, machine));
  let next = { ...memo, serial: Math.max(memo.serial, ...numbers) };
  for (const machine of lost) {
    next = withMachine(next, machine.name, { state: machine.state === "ready" ? "leaving" : "discarded" });
    if (machine.isHealing) next = withOrder(next, { ...machine, name: machine.pool }, { isHealing: true });
  }
  return next;
}

function downIn(estate: Estate, { machines }: MachinesMemo): Map<string, string> {
  return new Map(
    machines.flatMap((machine): [string, string][] => {
      const state = thingOf(estate, machine)?.state;
      if (state === undefined) return [[machine.name, "its machine no longer exists"]];
      return state === "off" ? [[machine.name, "its machine is off"]] : [];
    }),
  );
}

export function readyControllers({ hosts }: Facts): SeenHost[] {
  return hosts.filter(({ record, facts }) => record.role !== "worker" && facts.isApiReady);
}

/** A controller has no Node to tell of it, so another one tries its etcd. */
async function silentControllers(
  { mark }: ClusterTarget,
  memo: MachinesMemo,
  facts: Facts,
  context: HostContext,
): Promise<string[]> {
  const [witness] = readyControllers(facts);
  const suspects = memo.machines.filter(
    (machine) => isController(machine) && facts.unreachable.some(({ record }) => record.id === machine.name),
  );
  if (witness === undefined || suspects.length === 0) return [];
  const portOf = ({ privateAddress = "" }) => ({ address: privateAddress, port: ETCD_PEER_PORT });
  const remote = new Remote(context);
  const found = await probe(remote, witness.record, hostOf(witness.record, mark), suspects.map(portOf)).finally(() =>
    remote.close(),
  );
  return suspects
    .filter((machine) => ["lost", "refused"].includes(found.stateOf(portOf(machine))))
    .map(({ name }) => name);
}

function noController(): SlipwayError {
  return new SlipwayError(
    "ControllersGone",
    "No controller's machine exists any more, so the cluster's data is gone.",
    {
      remedy: "Build it anew from a backup with: slipway restore. Or delete it, and apply it again.",
    },
  );
}
