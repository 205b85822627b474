import type { Problem } from "../../../../schemas/api/problem.ts";
import { formatPath, valueAt } from "../../../../schemas/values/path.ts";
import { canonicalJson } from "../../../engine/ids.ts";
import { problemsOf, type Refusal } from "./problems.ts";
import type { Topology } from "./roster.ts";
import { OWN_ADDRESS_FIELDS, PEER_ADDRESS, settingsOf, type WantedHost } from "./settings.ts";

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

/** The config's own addresses go to a lone controller, which may not be the one that they were written for. */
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
