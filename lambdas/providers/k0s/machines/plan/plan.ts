import { actionsOf } from "../../../../../schemas/api/plan.ts";
import { digestOf } from "../../../../engine/ids.ts";
import type { ProviderPlan, Stage } from "../../../../engine/provider.ts";
import type { Input } from "../../input.ts";
import type { ClusterTarget, Memo } from "../../memo.ts";
import { partOf, thingOf, unrecorded } from "../estate.ts";
import { fullName, type Machine, type MachinesMemo } from "../memo.ts";
import { readyControllers } from "../observe.ts";
import { type AnyInput, action, deleting, foretold, type MachineAction, making, type Scene } from "./actions.ts";
import { costOf, refusalsOf, runningCost } from "./checks.ts";
import { agreement, healingOf, isStanding, underStandingApproval } from "./healing.ts";
import { balancing, firewallRepair, missingParts } from "./parts.ts";
import { teardownOf } from "./removal.ts";
import { joining, leaving, movesApi, replacementsOf } from "./replacement.ts";

type Plan = ProviderPlan<Memo, AnyInput>;

const MACHINES_AT_ONCE = 30;
const now = (actions: MachineAction[]): Stage<AnyInput> => ({ actions, concurrency: MACHINES_AT_ONCE });
const later = (stage: Stage<AnyInput>): Stage<AnyInput> => ({ ...stage, isForecast: true });

/**
 * k0s's plan needs hosts that exist, and a machine may go only once that plan has let go of it. So a change takes
 * several rounds, each of which runs the first of three steps that has work, and forecasts the others: make machines,
 * run k0s's plan, and begin the next replacement. `k0s` is that plan for the machines that are ready.
 */
export function planMachines(target: ClusterTarget, unpriced: Scene, k0s: ProviderPlan<Memo, Input> | undefined): Plan {
  const scene = { ...unpriced, memo: withPrices(unpriced, unpriced.memo) };
  const { spec, memo, estate, scope } = scene;
  const k0sMemo = k0s?.memo ?? target.memo ?? { format: 1, hosts: [] };
  if (scene.isShutOut) {
    const repair = firewallRepair(scene).map((each) => ({ ...each, upkeep: true }));
    return { stages: [now(repair)], memo: k0sMemo, outputs: outputsOf(scene) };
  }

  const healing = healingOf(scene);
  const { network, firewall, key, placement, balancer } = spec.machines ? missingParts(scene) : {};
  const ordered = memo.machines.filter(({ state }) => state === "ordered");
  const some = (...actions: (MachineAction | undefined)[]): Stage<AnyInput> =>
    now(actions.filter((each) => each !== undefined));
  const isReplacing = memo.machines.some(({ state }) => state === "leaving");
  const make = [
    some(key, network, placement),
    some(firewall),
    some(balancer, ...ordered.map((machine) => making(machine))),
  ];

  const departing = memo.machines.filter(({ state }) => state === "leaving" || state === "discarded");
  const free = departing.filter((machine) => isLetGo(scene, k0sMemo, machine));
  const twins = unrecorded(estate, memo, scope).twins.map(({ id, name }) => ({
    ...action(`delete-twin:${id}`, `Delete the unused second machine named ${name}`, { machines: "delete-twin", id }),
    upkeep: true,
  }));
  const install = (k0s?.stages ?? []).map((stage) => ({
    ...stage,
    actions: stage.actions.map((each) => rekeyed(each, memo)),
  }));
  const replacements = replacementsOf(scene, k0s?.degraded);
  const planned = new Set(actionsOf({ stages: install }).map(({ key }) => key));
  const outlook = [
    ordered.map(joining),
    ...departing
      .filter((machine) => !free.includes(machine))
      .flatMap(leaving)
      .map((stage) => stage.filter(({ key }) => !planned.has(key))),
  ];

  const isMaking = actionsOf({ stages: make }).length > 0;
  const isInstalling = actionsOf({ stages: install }).some(({ upkeep }) => !upkeep);
  const isBusy = isMaking || isInstalling || isReplacing || healing.actions.length > 0;
  const upkeep = scene.isInstalled
    ? install.map((stage) => ({ ...stage, actions: stage.actions.filter((each) => each.upkeep) }))
    : [];
  const rest = install.map((stage) => ({ ...stage, actions: stage.actions.filter((each) => !each.upkeep) }));
  const restarts = movesApi(scene, balancer !== undefined, replacements.later) ? restartsOf(memo) : [];
  const teardown = !spec.machines && memo.machines.length === 0 ? teardownOf(scene, scope, scene.now) : undefined;
  const isHealed = healing.actions.some(({ heals }) => heals);
  const stages = [
    now([...agreement(scene), ...healing.actions, ...(spec.machines ? firewallRepair(scene) : []), ...twins]),
    now(free.map(deleting)),
    ...(isMaking ? [...make, ...upkeep, ...rest.map(later)] : [now(balancing(scene, k0sMemo.founder)), ...install]),
    ...outlook.map(now).map(later),
    ...(isHealed
      ? []
      : [
          isBusy ? later(now(replacements.next)) : now(replacements.next),
          ...[...replacements.later, restarts].map(now).map(later),
        ]),
    ...(teardown?.stages ?? []).map(now),
  ];

  const refusals = [...refusalsOf(target, scene, replacements.needsRoom), ...(k0s?.refusals ?? [])];
  const troubles = [k0s?.degraded, ...healing.notes, ...strayNotes(scene)].filter(Boolean);
  return {
    ...k0s,
    stages: refusals.length === 0 && isStanding(scene) ? stages.map((stage) => asHealing(stage, scene)) : stages,
    memo: { ...k0sMemo, machines: { ...withPrices(scene, isBusy ? memo : replacements.memo), spec: digestOf(spec) } },
    outputs: { ...k0s?.outputs, ...outputsOf(scene) },
    monthlyCost: costOf(scene),
    refusals,
    warnings: [
      ...(k0s?.warnings ?? []),
      ...(teardown?.warnings ?? []),
      ...(restarts.length > 0 ? ["The API's address changes."] : []),
    ],
    degraded: troubles.join("; ") || undefined,
  };
}

function withPrices({ offer }: Scene, memo: MachinesMemo): MachinesMemo {
  if (offer === undefined) return memo;
  const machines = memo.machines.map((machine) => ({ ...machine, price: machine.price ?? offer.prices[machine.size] }));
  return { ...memo, machines, balancerPrice: memo.balancerPrice ?? offer.balancerPrice, currency: offer.currency };
}

/** Neither k0s's record nor the cluster itself knows it any more. */
function isLetGo({ k0s, scope }: Scene, { hosts }: Memo, { name }: Machine): boolean {
  const { nodes, members } = (k0s && readyControllers(k0s)[0]?.facts) ?? {};
  return (
    hosts.every(({ id }) => id !== name) &&
    !members?.has(fullName(scope, name)) &&
    !nodes?.get(fullName(scope, name))?.isReady
  );
}

/**
 * Some of k0s's actions come again for each machine, and would pass for a plan that does not converge. A machine's removal
 * was approved before it was known whether it would answer, and it is deleted either way.
 */
function rekeyed(each: MachineAction, { machines, serial }: MachinesMemo): MachineAction {
  if (each.risk !== "destructive")
    return each.upkeep ? each : { ...each, key: `${each.key}:${serial}:${machines.length}` };
  const isOfMachine =
    !each.replaces &&
    "do" in each.input &&
    each.input.do === "remove" &&
    machines.some(({ name }) => name === each.host);
  return isOfMachine ? { ...each, key: `remove:${each.host}` } : each;
}

/** While a machine is being healed, the standing approval covers its departure and its successor's arrival. */
function asHealing(stage: Stage<AnyInput>, { memo }: Scene): Stage<AnyInput> {
  const concerned = memo.machines.filter(({ isHealing }) => isHealing);
  if (concerned.length === 0) return stage;
  const isCovered = ({ host, input, risk }: MachineAction): boolean =>
    concerned.some(({ name }) => name === host) ||
    (risk === "safe" &&
      ("machines" in input ? ["balance", "make-part"].includes(input.machines) : input.do === "retire-tokens"));
  return { ...stage, actions: stage.actions.map((each) => (isCovered(each) ? underStandingApproval(each) : each)) };
}

function restartsOf({ machines }: MachinesMemo): MachineAction[] {
  return machines
    .filter(({ state }) => state === "ready")
    .map((machine) =>
      foretold(machine, "readdress", `Restart k0s on ${machine.name}, for the API's new address`, "disruptive"),
    );
}

function strayNotes({ estate, memo, scope }: Scene): string[] {
  return unrecorded(estate, memo, scope).strays.map(
    ({ name }) => `the machine ${name} has the cluster's mark, but is not on record`,
  );
}

function outputsOf(scene: Scene): Record<string, unknown> {
  const { memo, estate } = scene;
  const network = partOf(estate, memo, "network");
  const machines = memo.machines.flatMap((machine) => {
    const { name, pool, id, size, publicAddress, privateAddress } = machine;
    return id
      ? { name, pool, id, size, state: thingOf(estate, machine)?.state ?? "gone", publicAddress, privateAddress }
      : [];
  });
  const { balancerAddress, currency } = memo;
  return {
    machines,
    networkId: network?.id,
    networkRange: network?.range,
    balancerAddress,
    monthlyCost: runningCost(scene),
    currency,
  };
}
