import type { Problem } from "../../../../schemas/api/problem.ts";
import { compareVersions, isOlderThan, minorOf } from "../releases.ts";
import { problemsOf } from "./problems.ts";
import type { Topology } from "./roster.ts";
import { settingsOf, type WantedHost } from "./settings.ts";

// Refusals of a k0s version that a host cannot run, or cannot reach from the one that it has.

/** The first with `k0s install --force`. */
const OLDEST = "v1.24.2";
const FIRST_WITH_KUBELET_ROOT_DIR = "v1.31.8";
/** 1.34 brings etcd 3.6, in which removed members can come back unless 3.5.26 or later has run first. */
const FIRST_READY_FOR_ETCD_3_6 = "v1.33.9";

/** The version that a host is to run. Undefined until a binary without a declared version is there. */
export function versionFor({ spec, facts }: WantedHost, { version }: Topology): string | undefined {
  return spec.useExistingK0s ? facts.binary?.version : version;
}

export function versionRefusals(host: WantedHost, topology: Topology): Problem[] {
  const version = versionFor(host, topology);
  return problemsOf(host, [
    [isOlderThan(version, OLDEST), `k0s ${version} is too old for Slipway to set up.`, `Use ${OLDEST} or newer.`],
    [
      host.record.paths.kubelet !== undefined && isOlderThan(version, FIRST_WITH_KUBELET_ROOT_DIR),
      `k0s ${version} cannot move the kubelet's folder.`,
      `Use ${FIRST_WITH_KUBELET_ROOT_DIR} or newer, or leave kubeletRootDir out.`,
    ],
  ]);
}

export function upgradeRefusals(host: WantedHost, topology: Topology): Problem[] {
  const [from, to] = [host.facts.startedVersion ?? host.facts.binary?.version, versionFor(host, topology)];
  if (from === undefined || to === undefined) return [];
  const runsEtcd = settingsOf(host, topology.spec).fixed.privateAddress !== undefined;
  // Once one member has moved on, the only way is forward.
  const hasBegun = topology.serving.some(({ facts }) => minorOf(facts.binary?.version ?? from) > minorOf(from));
  return problemsOf(host, [
    [
      compareVersions(to, from) < 0 && !topology.spec.options.skipDowngradeCheck,
      `It runs k0s ${from}, and k0s does not support going back to ${to}.`,
      "Put the version back, or restore a backup. options.skipDowngradeCheck lets you try anyway.",
    ],
    [
      minorOf(to) > minorOf(from) + 1,
      `It runs k0s ${from}, and an upgrade to ${to} would skip a minor version.`,
      `Upgrade to a v1.${minorOf(from) + 1} first.`,
    ],
    [
      runsEtcd &&
        !hasBegun &&
        minorOf(to) === 34 &&
        minorOf(from) === 33 &&
        isOlderThan(from, FIRST_READY_FOR_ETCD_3_6),
      `It runs k0s ${from}, whose etcd is too old for ${to}: members that were removed could come back.`,
      `Upgrade to ${FIRST_READY_FOR_ETCD_3_6} or a later v1.33 first.`,
    ],
  ]);
}
