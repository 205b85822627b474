import { actionsOf } from "../../../../../schemas/api/plan.ts";
import type { Stage } from "../../../../engine/provider.ts";
import type { Memo } from "../../memo.ts";
import { unrecorded } from "../estate.ts";
import { fullName, isController, type Machine, type MachinesMemo } from "../memo.ts";
import { readyControllers } from "../observe.ts";
import { type AnyInput, action, deleting, foretold, type MachineAction, making, type Scene } from "./actions.ts";
import { agreement, type Healing } from "./healing.ts";
import { balancing, firewallRepair, missingParts } from "./parts.ts";
import { teardownOf } from "./removal.ts";
import { joining, leaving, type Replacements } from "./replacement.ts";

type Stages = Stage<AnyInput>[];

interface Work {
  /** There is none before a controller's machine is ready. */
  k0s: Stages | undefined;
  k0sMemo: Memo;
  healing: Healing;
  replacements: Replacements;
}

const MACHINES_AT_ONCE = 30;

const now = (...actions: (MachineAction | undefined)[]): Stage<AnyInput> => ({
  actions: actions.filter((each) => each !== undefined),
  concurrency: MACHINES_AT_ONCE,
});
const later = (actions: MachineAction[]): Stage<AnyInput> => ({ actions, isForecast: true });

/**
 * k0s's plan needs hosts that exist, and a machine may go only once that plan has let go of it. So a change takes several
 * rounds. Each runs the first of three steps that has work, and forecasts the others: make machines, run k0s's plan, and
 * begin the next replacement.
 */
export function roundOf(
  scene: Scene,
  { k0s, k0sMemo, healing, replacements }: Work,
): { stages: Stages; memo: MachinesMemo; warnings: string[] } {
  const { spec, memo } = scene;
  const inState = (...states: Machine["state"][]): Machine[] =>
    memo.machines.filter(({ state }) => states.includes(state));
  const free = inState("leaving", "discarded").filter((machine) => isLetGo(scene, k0sMemo, machine));
  const chores = [
    now(...agreement(scene), ...healing.actions, ...firewallRepair(scene), ...twinDeletions(scene)),
    now(...free.map(deleting)),
  ];

  const { network, firewall, key, placement, balancer } = missingParts(scene);
  const make = [
    now(key, network, placement),
    now(firewall),
    now(balancer, ...inState("ordered").map((machine) => making(machine))),
  ];
  const isMaking = actionsOf({ stages: make }).length > 0;

  const install = (k0s ?? []).map((stage) => ({ ...stage, actions: stage.actions.map((each) => rekeyed(each, memo)) }));
  const upkeep = install.map((stage) => ({
    ...stage,
    actions: stage.actions.filter((each) => each.upkeep && scene.isInstalled),
  }));
  const changes = install.map(({ actions }) => actions.filter((each) => !each.upkeep));
  const isPlanned = ({ key }: MachineAction): boolean => changes.flat().some((each) => each.key === key);
  const consequences = [
    ...(scene.isRestoring && k0s === undefined ? [inState("ready").map(wiping)] : []),
    inState("ordered").map(joining),
    ...inState("leaving").flatMap((machine) => (free.includes(machine) ? [] : leaving(machine))),
  ].map((actions) => actions.filter((each) => !isPlanned(each)));

  const isBusy = isMaking || [changes.flat(), inState("leaving"), healing.actions].some(({ length }) => length > 0);
  const isHeldUp = replacements.inTheWay !== undefined;
  const [first, next] = isHeldUp ? [replacements.next, []] : [[], replacements.next];
  const restarts = movesApi(scene, balancer !== undefined, replacements) ? inState("ready").map(readdressing) : [];
  const teardown = !spec.machines && memo.machines.length === 0 ? teardownOf(scene, scene.scope, scene.now) : undefined;
  return {
    stages: [
      ...chores,
      now(...first),
      ...(isMaking || isHeldUp
        ? [...withUpkeep(make, upkeep, inState("ordered")), ...changes.map(later)]
        : [now(...balancing(scene, k0sMemo.founder)), ...install]),
      ...consequences.map(later),
      isBusy ? later(next) : now(...next),
      ...[...replacements.later, restarts].map(later),
      ...(teardown?.stages ?? []).map((actions) => now(...actions)),
    ],
    memo: isBusy ? memo : replacements.memo,
    warnings: [...(teardown?.warnings ?? []), ...(restarts.length > 0 ? ["The API's address changes."] : [])],
  };
}

/** A healing may wait days for capacity, and backups must go on. Within one stage, neither's failure stops the other. */
function withUpkeep(make: Stages, upkeep: Stages, ordered: Machine[]): Stages {
  const due = upkeep.find(({ actions }) => actions.length > 0);
  if (!due || !ordered.some(({ isHealing }) => isHealing)) return [...make, ...upkeep];
  const actions = [...due.actions, ...actionsOf({ stages: make.slice(-1) })];
  return [...make.slice(0, -1), ...upkeep.map((stage) => (stage === due ? { ...due, actions } : stage))];
}

/** Neither k0s's record nor the cluster itself knows it any more. */
function isLetGo({ k0s, scope }: Scene, { hosts }: Memo, { name }: Machine): boolean {
  const { nodes, members } = (k0s && readyControllers(k0s)[0]?.facts) ?? {};
  const hostname = fullName(scope, name);
  return hosts.every(({ id }) => id !== name) && !members?.has(hostname) && !nodes?.get(hostname)?.isReady;
}

function twinDeletions({ estate, memo, scope }: Scene): MachineAction[] {
  return unrecorded(estate, memo, scope).twins.map(({ id, name }) => ({
    ...action(`delete-twin:${id}`, `Delete the unused second machine named ${name}`, { machines: "delete-twin", id }),
    upkeep: true,
  }));
}

/**
 * Some of k0s's actions come again for each machine, and would pass for a plan that does not converge. The destructive ones
 * take the keys of their forecasts, under which they were approved.
 */
function rekeyed(each: MachineAction, { machines, serial }: MachinesMemo): MachineAction {
  if (each.upkeep) return each;
  if (each.risk !== "destructive") return { ...each, key: `${each.key}:${serial}:${machines.length}` };
  const isOfMachine = machines.some(({ name }) => name === each.host);
  return isOfMachine && "do" in each.input ? { ...each, key: `${each.input.do}:${each.host}` } : each;
}

function wiping(machine: Machine): MachineAction {
  return { ...foretold(machine, "reset", `Wipe k0s from ${machine.name}`, "destructive"), replaces: true };
}

/** Nodes have the API's address in their config, so they restart when that is a lone controller's and changes. */
function movesApi({ memo, isInstalled }: Scene, getsBalancer: boolean, replacements: Replacements): boolean {
  const keys = replacements.later.flat().map(({ key }) => key);
  const losesController = memo.machines.some(
    (machine) => isController(machine) && keys.includes(`remove:${machine.name}`),
  );
  return isInstalled === true && (getsBalancer || (!memo.balancerAddress && losesController));
}

function readdressing(machine: Machine): MachineAction {
  return foretold(machine, "readdress", `Restart k0s on ${machine.name}, for the API's new address`, "disruptive");
}
