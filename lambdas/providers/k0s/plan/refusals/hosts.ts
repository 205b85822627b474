import type { Problem } from "../../../../../schemas/api/problem.ts";
import { addressFieldOf } from "../../../../../schemas/kinds/k0s/connection.ts";
import { flagsOf } from "../../../../../schemas/kinds/k0s/flags.ts";
import type { HostSpec } from "../../../../../schemas/kinds/k0s/host.ts";
import { duplicatesIn } from "../../../../../schemas/values/check.ts";
import type { Path } from "../../../../../schemas/values/path.ts";
import { toProblem } from "../../../../engine/errors.ts";
import { canonicalJson } from "../../../../engine/ids.ts";
import { isController, runsWorkloads } from "../../memo.ts";
import { isOursOrClaimed } from "../../observe.ts";
import { primaryFamilyOf } from "../addresses.ts";
import { storageOf } from "../backups.ts";
import { malformedIn } from "../node-flags.ts";
import { nodeName, type WantedHost } from "../settings.ts";
import { problemsOf, type Topology } from "../topology.ts";

// Refusals of hosts that cannot be this cluster's.

/** Why k0s cannot, or must not, be put on a host. */
export function hostRefusals(host: WantedHost, { target, leader, members, spec: cluster }: Topology): Problem[] {
  const { facts, spec, address } = host;
  const isForeign = !isOursOrClaimed(target, facts);
  const ownCa =
    members.includes(host) && facts.caDigest && leader.facts.caDigest && facts.caDigest !== leader.facts.caDigest;
  return problemsOf(host, [
    [
      address === undefined,
      `It has no IPv${primaryFamilyOf(cluster) ?? 4} address${spec.privateInterface ? ` on ${spec.privateInterface}` : ""}.`,
      "Set its privateAddress.",
    ],
    [
      isForeign && facts.owner !== undefined,
      "It belongs to another cluster that Slipway manages.",
      "Take it out of this spec, or manage that cluster from here with: slipway apply --take-over",
    ],
    [
      isForeign && facts.owner === undefined && (facts.hasService || facts.hasData),
      "It has a k0s installation that Slipway did not make.",
      "Manage it with slipway apply --adopt, or wipe it with: k0s stop && k0s reset",
    ],
    [
      Boolean(ownCa),
      `It is in another cluster than ${leader.record.id}.`,
      "Take it out of this spec, or wipe it with: k0s stop && k0s reset",
    ],
  ]);
}

/** A host is adopted only as what it is, so that a later wipe finds all of it. */
export function adoptionRefusals(host: WantedHost, { mark, serving }: Topology): Problem[] {
  const { facts, record, known = record } = host;
  if (facts.owner === mark) return [];
  return problemsOf(host, [
    [facts.foreign === undefined, `It does not run k0s as a ${record.role}.`, "Correct its role."],
    [
      Boolean(facts.foreign) && !facts.binary,
      `Its service does not run ${record.paths.binary}.`,
      "Set its k0sInstallPath.",
    ],
    [
      canonicalJson(known.paths) !== canonicalJson(record.paths),
      "It uses other paths than the spec says.",
      `Use these: ${JSON.stringify(known.paths)}`,
    ],
    [serving.length === 0, "None of its cluster's controllers is in the spec.", "Add them."],
  ]);
}

export function nodeFlagRefusals(host: WantedHost): Problem[] {
  return problemsOf(
    host,
    malformedIn(flagsOf(host.spec)).map((item) => [
      runsWorkloads(host.record),
      `${JSON.stringify(item)} is not a label or taint that Kubernetes takes, and its kubelet would not start.`,
      "Write a label as key=value and a taint as key=value:Effect, in letters, digits, dots, hyphens and underscores.",
    ]),
  );
}

export function databaseRefusals({ spec, database, controllers, leader }: Topology): Problem[] {
  // One that replaces the only controller would have to join it too.
  const joiner = controllers.find((host) => host !== leader);
  if (joiner === undefined || database === "shared" || storageOf(spec, []) !== "kine") return [];
  return [
    {
      host: joiner.record.id,
      message: `It cannot join as a controller: kine keeps the cluster in a database that only ${leader.record.id} can use.`,
      remedy: "Use etcd, or give kine a database on the network. A live cluster cannot change its storage.",
    },
  ];
}

export function duplicateRefusals(hosts: WantedHost[]): Problem[] {
  const repeated = (
    among: WantedHost[],
    keyOf: (host: WantedHost) => string | undefined,
    fieldOf: (host: HostSpec | undefined) => Path,
    remedy: string,
  ): Problem[] =>
    duplicatesIn(among, keyOf, (key, index, first) => ({
      path: ["spec", "hosts", among[index]?.index ?? index, ...fieldOf(among[index]?.spec)],
      message: `is ${key} on both ${among[first]?.record.id} and ${among[index]?.record.id}.`,
      remedy,
    })).map(toProblem);
  const controllers = hosts.filter(({ record }) => isController(record));
  return [
    ...repeated(
      hosts.filter(({ record }) => runsWorkloads(record)),
      nodeName,
      () => ["hostname"],
      "Give each host a hostname of its own.",
    ),
    ...repeated(
      controllers,
      ({ facts }) => facts.hostname,
      addressFieldOf,
      "Change one machine's host name: etcd names its members by it.",
    ),
    ...repeated(
      hosts,
      ({ facts }) => facts.identity,
      addressFieldOf,
      "List each machine once. If one is a copy of another, wipe it.",
    ),
    ...repeated(
      hosts,
      ({ address }) => address,
      () => ["privateAddress"],
      "Set privateInterface or privateAddress to a network that the hosts share.",
    ),
  ];
}
