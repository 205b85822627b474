import type { Problem } from "../../../../../schemas/api/problem.ts";
import { formatPath, valueAt } from "../../../../../schemas/values/path.ts";
import { compareVersions, minorNumber } from "../../../../../schemas/values/version.ts";
import { canonicalJson } from "../../../../engine/ids.ts";
import { isOlderThan } from "../../releases.ts";
import { OWN_ADDRESS_FIELDS, PEER_ADDRESS, settingsOf, type WantedHost } from "../settings.ts";
import { problemsOf, type Refusal, type Topology } from "../topology.ts";

// Refusals of changes that a host cannot make from where it is.

export function partialInstallRefusals(host: WantedHost): Problem[] {
  const { facts, record, known } = host;
  const hasMoved = canonicalJson([known?.role, known?.paths]) !== canonicalJson([record.role, record.paths]);
  const strandsBinary = facts.binary !== undefined && known?.paths.binary !== record.paths.binary;
  return problemsOf(host, [
    [
      known !== undefined && (((facts.hasService || facts.hasData) && hasMoved) || strandsBinary),
      "Its install has begun with another role or other paths, which would be left behind.",
      "Put them back, or delete the cluster first.",
    ],
    [facts.isLeaving, "Its removal has begun.", "Set its reset to true and apply that, then add it again."],
  ]);
}

/** The address by which etcd knows a controller. A lone one may have had it from the config, not from its host. */
function peerAddressOf({ facts }: WantedHost, { leader }: Topology): unknown {
  return leader.facts.members.get(facts.hostname) ?? valueAt(facts.installed?.config, PEER_ADDRESS);
}

export function peerAddressRefusals(host: WantedHost, topology: Topology): Problem[] {
  const { config, fixed } = settingsOf(host, topology.spec);
  const [from, to] = [peerAddressOf(host, topology), valueAt(config, PEER_ADDRESS)];
  // A change of privateAddress has a refusal of its own.
  const keepsAddress = host.address !== undefined && host.facts.installed?.fixed.privateAddress === host.address;
  return problemsOf(host, [
    [
      keepsAddress && fixed.privateAddress !== undefined && from !== undefined && from !== to,
      `etcd knows it as ${from}, and would lose it if it restarted as ${to}.`,
      `Set its privateAddress to ${from}, and leave peerAddress out of the config.`,
    ],
  ]);
}

export function immutableFieldRefusals(host: WantedHost, topology: Topology): Problem[] {
  const { spec, serving } = topology;
  const { facts, record, known = record } = host;
  const wanted = settingsOf(host, spec).fixed;
  const again = "Or set its reset to true and apply that, then add it again.";
  const fixed = Object.entries(facts.installed?.fixed ?? {}).filter(
    ([field, value]) =>
      (wanted[field] ?? value) !== value &&
      !(field === "privateAddress" && wanted[field] === peerAddressOf(host, topology)),
  );
  return problemsOf(host, [
    [serving.length === 0, "It is in a cluster whose controllers are gone.", "Delete the cluster, then apply again."],
    [facts.isLeaving, "Its removal has begun.", "Set its reset to true and apply that, then add it again."],
    [
      canonicalJson(known.paths) !== canonicalJson(record.paths),
      "Its paths cannot change while it is in the cluster.",
      `Put them back. ${again}`,
    ],
    ...fixed.map(
      ([field, value]): Refusal => [
        true,
        `${field} is ${value}, and cannot change on a live cluster.`,
        `Put it back.${field.includes(".") ? "" : ` ${again}`}`,
      ],
    ),
  ]);
}

/** A single controller gets the addresses in the config, which may have been written for the one that it replaces. */
export function configAddressRefusals(host: WantedHost, { spec, departing }: Topology): Problem[] {
  const { config } = settingsOf(host, spec);
  const leaving = departing.flatMap(({ record }) => (record.joinedAs === host.address ? [] : (record.joinedAs ?? [])));
  return problemsOf(
    host,
    OWN_ADDRESS_FIELDS.map((field) => [
      leaving.includes(String(valueAt(config, field))),
      `It would take spec.k0s.config.${formatPath(field)} for its own, which is the address of a host that is leaving.`,
      "Remove that field.",
    ]),
  );
}

// Refusals of a k0s version that a host cannot run, or cannot reach from the one that it has.

/** The first with `k0s install --force`. */
const OLDEST = "v1.24.2";
const FIRST_WITH_KUBELET_ROOT_DIR = "v1.31.8";
/** 1.34 brings etcd 3.6, in which removed members can come back unless 3.5.26 or later has run first. */
const FIRST_READY_FOR_ETCD_3_6 = "v1.33.9";

/** The version that a host is to run. Undefined until a binary without a declared version is there. */
function versionFor({ spec, facts }: WantedHost, { version }: Topology): string | undefined {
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
  const hasBegun = topology.serving.some(({ facts }) => minorNumber(facts.binary?.version ?? from) > minorNumber(from));
  return problemsOf(host, [
    [
      compareVersions(to, from) < 0 && !topology.spec.options.skipDowngradeCheck,
      `It runs k0s ${from}, and k0s does not support going back to ${to}.`,
      "Put the version back, or restore a backup. options.skipDowngradeCheck lets you try anyway.",
    ],
    [
      minorNumber(to) > minorNumber(from) + 1,
      `It runs k0s ${from}, and an upgrade to ${to} would skip a minor version.`,
      `Upgrade to a v1.${minorNumber(from) + 1} first.`,
    ],
    [
      runsEtcd &&
        !hasBegun &&
        minorNumber(to) === 34 &&
        minorNumber(from) === 33 &&
        isOlderThan(from, FIRST_READY_FOR_ETCD_3_6),
      `It runs k0s ${from}, whose etcd is too old for ${to}: members that were removed could come back.`,
      `Upgrade to ${FIRST_READY_FOR_ETCD_3_6} or a later v1.33 first.`,
    ],
  ]);
}
