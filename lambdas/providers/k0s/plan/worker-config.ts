import type { Change } from "../../../../schemas/api/plan.ts";
import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { translateConfig } from "../../../../schemas/kinds/k0s/config-translation.ts";
import { flagsOf } from "../../../../schemas/kinds/k0s/flags.ts";
import { valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import { canonicalJson } from "../../../engine/ids.ts";
import { runsWorkloads } from "../memo.ts";
import type { SeenHost } from "../observe.ts";
import { NODE_LOCAL } from "./defaults.ts";
import { areManifestsApplied } from "./manifests.ts";
import { hasDynamicConfig, settingsOf, type WantedHost, workerConfigOf } from "./settings.ts";
import type { Topology } from "./topology.ts";

// A node takes its balancer and its profile from the cluster only when k0s starts on it.

export function workerConfigChanges(host: WantedHost, topology: Topology): Change[] {
  const wanted = settingsOf(host, topology.spec).workerConfig;
  if (wanted === undefined) return [];
  const noted = host.facts.installed?.workerConfig;
  const former = noted ? undefined : formerWorkerConfig(topology);
  const started = noted ?? (former ? workerConfigOf(former, flagsOf(host.spec), host.record.system) : wanted);
  return Object.keys(wanted).flatMap((field) => (started[field] === wanted[field] ? [] : { field }));
}

/**
 * Whichever controller leads writes the worker config from its own file. So a controller that runs pods, and restarts
 * while another still has the old file, may start with the old worker config.
 */
export function restartsTooEarly(host: WantedHost, topology: Topology): boolean {
  const { controllers, members, spec } = topology;
  if (!controllers.includes(host) || hasDynamicConfig(spec) || workerConfigChanges(host, topology).length === 0)
    return false;
  return controllers.some((other) => other !== host && members.includes(other) && isOutdated(other, spec));
}

function isOutdated({ facts }: SeenHost, { k0s }: K0sSpec): boolean {
  return canonicalJson(partsOf(facts.installed?.config)) !== canonicalJson(partsOf(translateConfig(k0s.config).config));
}

/**
 * What nodes without `workerConfig` in their settings were started with, if it is not what the spec says. That is in
 * the controllers' files until they restart, and in the memo from then on.
 */
export function formerWorkerConfig(topology: Topology): unknown {
  const { members, unreachable, leader, target, spec } = topology;
  const isUnnoted = ({ record, facts }: WantedHost): boolean => runsWorkloads(record) && !facts.installed?.workerConfig;
  if (unreachable.length === 0 && !members.some(isUnnoted)) return undefined;
  if (target.memo?.formerWorkerConfig) return target.memo.formerWorkerConfig;
  // A controller's file does not follow a dynamic config.
  if (!leader.facts.installed || (hasDynamicConfig(spec) && areManifestsApplied(topology))) return undefined;
  return isOutdated(leader, spec) ? partsOf(leader.facts.installed.config) : undefined;
}

function partsOf(config: unknown): unknown {
  return [NODE_LOCAL, ["spec", "workerProfiles"]].reduce(
    (parts, path) => withValueAt(parts, path, valueAt(config, path)),
    {},
  );
}
