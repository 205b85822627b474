import { translateConfig } from "../../../../schemas/k0s/config-translation.ts";
import { flagsOf } from "../../../../schemas/k0s/flags.ts";
import { valueAt, withValueAt } from "../../../../schemas/path.ts";
import type { Change } from "../../../../schemas/plan.ts";
import { canonicalJson } from "../../../core/ids.ts";
import { runsWorkloads } from "../memo.ts";
import { NODE_LOCAL } from "./defaults.ts";
import { areManifestsApplied } from "./extras.ts";
import type { Roster } from "./roster.ts";
import { hasDynamicConfig, settingsOf, type WantedHost, workerConfigOf } from "./settings.ts";

// A node takes its balancer and its profile from the cluster only when k0s starts on it.

export function workerConfigChanges(host: WantedHost, roster: Roster): Change[] {
  const wanted = settingsOf(host, roster.spec).workerConfig;
  if (wanted === undefined) return [];
  const former = formerWorkerConfig(roster);
  const started =
    host.facts.installed?.workerConfig ??
    (former ? workerConfigOf(former, flagsOf(host.spec), host.record.system) : wanted);
  return Object.keys(wanted).flatMap((field) => (started[field] === wanted[field] ? [] : { field }));
}

/** A node that keeps no note of them started with the controllers' config, which is remembered while it changes. */
export function formerWorkerConfig(roster: Roster): unknown {
  const { members, silent, leader, target, spec } = roster;
  const isUnnoted = ({ record, facts }: WantedHost): boolean => runsWorkloads(record) && !facts.installed?.workerConfig;
  if (silent.length === 0 && !members.some(isUnnoted)) return undefined;
  if (target.memo?.formerWorkerConfig) return target.memo.formerWorkerConfig;
  // A controller's file does not follow a dynamic config.
  if (!leader.facts.installed || (hasDynamicConfig(spec) && areManifestsApplied(roster))) return undefined;
  const [former, wanted] = [partsOf(leader.facts.installed.config), partsOf(translateConfig(spec.k0s.config).config)];
  return canonicalJson(former) === canonicalJson(wanted) ? undefined : former;
}

function partsOf(config: unknown): unknown {
  return [NODE_LOCAL, ["spec", "workerProfiles"]].reduce(
    (parts, path) => withValueAt(parts, path, valueAt(config, path)),
    {},
  );
}
