import { digestOf } from "../../../../engine/ids.ts";
import type { ProviderPlan } from "../../../../engine/provider.ts";
import type { Input } from "../../input.ts";
import type { ClusterTarget, Memo } from "../../memo.ts";
import { partOf, thingOf, unrecorded } from "../estate.ts";
import type { MachinesMemo } from "../memo.ts";
import type { AnyInput, Scene } from "./actions.ts";
import { costOf, refusalsOf, runningCost } from "./checks.ts";
import { asHealing, healingOf, isStanding } from "./healing.ts";
import { firewallRepair } from "./parts.ts";
import { replacementsOf } from "./replacement.ts";
import { roundOf } from "./round.ts";

type Plan = ProviderPlan<Memo, AnyInput>;

/** `k0s` is the provider's plan for the hosts and the machines that are ready. */
export function planMachines(target: ClusterTarget, unpriced: Scene, k0s: ProviderPlan<Memo, Input> | undefined): Plan {
  const scene = { ...unpriced, memo: withPrices(unpriced, unpriced.memo) };
  const k0sMemo = k0s?.memo ?? target.memo ?? { format: 1, hosts: [] };
  if (scene.isShutOut) {
    const actions = firewallRepair(scene).map((each) => ({ ...each, upkeep: true }));
    return { stages: [{ actions }], memo: k0sMemo, outputs: outputsOf(scene) };
  }

  const healing = healingOf(scene);
  const replacements = replacementsOf(scene, k0s ?? {}, healing);
  const round = roundOf(scene, { k0s: k0s?.stages, k0sMemo, healing, replacements });
  const lasting = (k0s?.refusals ?? []).filter(({ host = "" }) => !replacements.inTheWay?.includes(host));
  const refusals = [...refusalsOf(target, scene, replacements.needsRoom), ...lasting];
  const isCovered = refusals.length === 0 && isStanding(scene);
  return {
    ...k0s,
    stages: isCovered ? round.stages.map((stage) => asHealing(stage, scene.memo)) : round.stages,
    memo: { ...k0sMemo, machines: { ...withPrices(scene, round.memo), spec: digestOf(scene.spec) } },
    outputs: { ...k0s?.outputs, ...outputsOf(scene) },
    monthlyCost: costOf(scene),
    refusals,
    warnings: [...(k0s?.warnings ?? []), ...round.warnings],
    degraded: [k0s?.degraded, healing.hindrance, ...strayNotes(scene)].filter(Boolean).join("; ") || undefined,
  };
}

function withPrices({ offer }: Scene, memo: MachinesMemo): MachinesMemo {
  if (offer === undefined) return memo;
  const machines = memo.machines.map((machine) => ({ ...machine, price: machine.price ?? offer.prices[machine.size] }));
  return { ...memo, machines, balancerPrice: memo.balancerPrice ?? offer.balancerPrice, currency: offer.currency };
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
