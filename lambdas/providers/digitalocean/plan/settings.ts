import type { Change } from "../../../../schemas/api/plan.ts";
import type { Problem } from "../../../../schemas/api/problem.ts";
import { EXCLUSIVE_ADD_ONS } from "../../../../schemas/kinds/digitalocean/cluster.ts";
import type { Cluster } from "../../../vendors/digitalocean/wire.ts";
import { type NamedSpec, settingChanges, settingsDisrupt } from "../settings.ts";
import { action, type DoksAction, type DoksDraft, digestChanges } from "./draft.ts";
import { firewallProblems } from "./network.ts";

export function planSettings(spec: NamedSpec, cluster: Cluster): DoksDraft {
  const changes = settingChanges(spec, cluster);
  const { registryIntegration = false } = spec;
  const actions = [
    ...(changes.length > 0 ? [settingsAction(cluster, changes, settingsDisrupt(spec, cluster))] : []),
    ...(registryIntegration === (cluster.registry_enabled ?? false) ? [] : [registryAction(registryIntegration)]),
  ];
  const turnsHaOn = changes.some(({ field }) => field === "ha");
  const changesFirewall = changes.some(({ field }) => field.startsWith("controlPlaneFirewall"));
  return {
    stages: [actions],
    refusals: [...(changesFirewall ? firewallProblems(spec) : []), ...displacedAddOns(spec)],
    warnings: [
      ...(turnsHaOn ? ["High availability is billed on top of the nodes, and cannot be turned off again."] : []),
      ...(changes.some(opensToAll) ? ["The API server will be open to everyone."] : []),
    ],
  };
}

/** A spec cannot have both on, so one of the two is ignored. */
function displacedAddOns(spec: NamedSpec): Problem[] {
  return EXCLUSIVE_ADD_ONS.filter((pair) => pair.every((name) => spec[name]?.enabled)).map((pair) => ({
    field: "policy.ignore",
    message: `Only one of ${pair.join(" and ")} can be on, and the one that is on now is ignored.`,
    remedy: "Stop ignoring it, or leave the other off.",
  }));
}

function opensToAll({ field, to }: Change): boolean {
  if (field === "controlPlaneFirewall.enabled") return to === false;
  return field === "controlPlaneFirewall.allowedAddresses" && [to].flat().some((range) => `${range}`.endsWith("/0"));
}

function settingsAction({ name }: Cluster, changes: Change[], mayDisrupt: boolean): DoksAction {
  return action(
    `settings:${mayDisrupt ? "disruptive:" : ""}${digestChanges(changes)}`,
    `Change the settings of cluster ${name}`,
    { do: "configure", mayDisrupt },
    mayDisrupt ? "disruptive" : "safe",
    changes,
  );
}

export function registryAction(enabled: boolean): DoksAction {
  return action(
    `registry:${enabled}`,
    `${enabled ? "Connect" : "Disconnect"} the container registry`,
    { do: "registry", enabled },
    // Pods can no longer pull its images.
    enabled ? "safe" : "disruptive",
    [{ field: "registryIntegration", from: !enabled, to: enabled }],
  );
}
