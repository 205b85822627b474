import { translateConfig } from "../../../../schemas/kinds/k0s/config-translation.ts";
import { idOf } from "../../../../schemas/kinds/k0s/connection.ts";
import { winRmWarnings } from "../../../../schemas/kinds/k0s/winrm.ts";
import { formatPath, valueAt } from "../../../../schemas/values/path.ts";
import { isController } from "../memo.ts";
import { unmentionedSections } from "./adoption.ts";
import type { Renewals } from "./certificates.ts";
import { networkWarnings } from "./network.ts";
import { hasOnlyWindowsNodes } from "./refusals/systems.ts";
import type { Restart } from "./restarts.ts";
import { OWN_ADDRESS_FIELDS } from "./settings.ts";
import type { Topology } from "./topology.ts";

export function warningsOf(topology: Topology, restarts: Restart[], renewals: Renewals): string[] {
  const { spec, controllers, serving, unreachable, departing } = topology;
  const { k0s, hosts } = spec;
  const shared = controllers.length > 1 ? OWN_ADDRESS_FIELDS.filter((field) => valueAt(k0s.config, field)) : [];
  const unmentioned = [...new Set(controllers.flatMap((host) => unmentionedSections(host, spec)))];
  const cases: [applies: boolean, warning: string][] = [
    [
      hosts.some(({ hostname, role }) => hostname && role === "controller"),
      "hostname names a node, and a plain controller has none.",
    ],
    [
      hosts.some((host) => host.k0sDownloadURL && (host.k0sBinaryPath || host.uploadBinary)),
      "k0sBinaryPath and uploadBinary take precedence over k0sDownloadURL.",
    ],
    [
      controllers.length === 2 && unreachable.length === 0,
      "With two controllers, etcd needs both: the cluster stops if either does.",
    ],
    [hasOnlyWindowsNodes(topology), "CoreDNS and other system pods need a Linux node, and the cluster has none."],
    [restarts.some(({ upgrades }) => upgrades), "An upgrade cannot be undone, but by restoring a backup."],
    [
      serving.length < 3 && (renewals.inTurn.length > 0 || restarts.some(({ host }) => isController(host.record))),
      "The API is down while a controller restarts.",
    ],
    [
      unmentioned.length > 0,
      `The controllers' config has sections that the spec lacks, which go at their next restart: ${unmentioned.join(", ")}.`,
    ],
  ];
  return [
    ...translateConfig(k0s.config, k0s.version).warnings,
    ...shared.map(
      (field) =>
        `${formatPath(["spec", "k0s", "config", ...field])} can be only one controller's address, so each uses its own.`,
    ),
    ...cases.filter(([applies]) => applies).map(([, warning]) => warning),
    ...networkWarnings(topology),
    ...hosts.flatMap((host) => (host.winRM ? winRmWarnings(host.winRM) : []).map((text) => `${idOf(host)}: ${text}`)),
    ...neverAdopted(topology).map(
      (id) => `${id} is marked for reset, but is left alone: adopt it first, without that.`,
    ),
    ...unreachable.map(({ error }) => `${error.message} It is left as it is.`),
    ...departing
      .filter(({ seen }) => !seen)
      .map(({ record }) => `${record.id} is not wiped, and still holds the cluster's keys. Keep it off.`),
  ];
}

/** Only a host that carries the mark is ever wiped. */
function neverAdopted({ spec, members, mark, departing }: Topology): string[] {
  if (members.every(({ facts }) => facts.owner === mark)) return [];
  const marked = spec.hosts.filter(({ reset }) => reset).map((host) => idOf(host));
  return marked.filter((id) => !departing.some(({ record }) => record.id === id));
}
