import type { Problem } from "../../../../../schemas/api/problem.ts";
import { networkProvider, settingOf } from "../../../../../schemas/kinds/k0s/config.ts";
import { systemProblems } from "../../../../../schemas/kinds/k0s/host-system.ts";
import { minorNumber } from "../../../../../schemas/values/version.ts";
import { toProblem } from "../../../../engine/errors.ts";
import { runsWorkloads } from "../../memo.ts";
import { architectureOf } from "../../releases.ts";
import { lacksEnvoy, nodeLocalBalancerIn } from "../defaults.ts";
import { isDisabled } from "../ports.ts";
import { nodeName, type WantedHost } from "../settings.ts";
import { problemsOf, type Topology } from "../topology.ts";

const FIRST_MINOR_FOR_WINDOWS = 34;

const isWindows = ({ record }: WantedHost): boolean => record.system === "windows";

/**
 * Refuses what the host's operating system does not support. The spec may not name the system, so validation cannot.
 */
export function systemRefusals(host: WantedHost, topology: Topology): Problem[] {
  const { record, spec, index } = host;
  const fields = systemProblems(spec, record.system).map(({ path, ...problem }) => ({
    ...toProblem({ ...problem, path: ["spec", "hosts", index, ...path] }),
    host: record.id,
  }));
  return [
    ...fields,
    ...(isWindows(host)
      ? [...windowsRefusals(host, topology), ...windowsNetworkRefusals(host, topology)]
      : linuxRefusals(host)),
    ...problemsOf(host, [
      [
        lacksEnvoy(host) && nodeLocalBalancerIn(topology.spec.k0s.config) === "EnvoyProxy",
        `It is ${isWindows(host) ? "a Windows host" : host.facts.machine}, where node-local load balancing cannot use Envoy.`,
        "Set spec.k0s.config.spec.network.nodeLocalLoadBalancing.enabled to false, or its type to Traefik in a k0s that has it.",
      ],
    ]),
  ];
}

function linuxRefusals(host: WantedHost): Problem[] {
  const { facts, spec, record } = host;
  return problemsOf(host, [
    [facts.system !== "Linux" || facts.init === "", "It is not Linux with systemd or OpenRC.", "Use a host that is."],
    [
      (spec.os ?? facts.os) === "flatcar" && record.paths.binary.startsWith("/usr/"),
      "Its /usr is read-only.",
      "Set its os to flatcar.",
    ],
    [
      architectureOf(facts.machine) === undefined && !spec.k0sBinaryPath && !spec.useExistingK0s,
      `k0s has no release for its architecture, ${facts.machine}.`,
      "Give a binary for it in k0sBinaryPath.",
    ],
    [
      facts.init === "openrc" && /[$`;&|<>()\\]/.test((spec.installFlags ?? []).join()),
      "OpenRC would run its installFlags through a shell, and they hold a character that means something there.",
      "Put that setting in the k0s config, or in a file.",
    ],
  ]);
}

function windowsRefusals(host: WantedHost, { leader, version: wanted }: Topology): Problem[] {
  const { facts, spec } = host;
  const version = (spec.useExistingK0s ? facts.binary?.version : wanted) ?? wanted ?? leader.facts.binary?.version;
  return problemsOf(host, [
    [
      architectureOf(facts.machine) !== "amd64",
      `k0s runs on Windows only on amd64, and this is ${facts.machine}.`,
      "Use an amd64 host.",
    ],
    [
      facts.lacksContainers,
      "It lacks Windows' Containers feature.",
      "Run Install-WindowsFeature -Name Containers on it, and reboot it.",
    ],
    [
      version !== undefined && minorNumber(version) < FIRST_MINOR_FOR_WINDOWS,
      `It is a Windows host, which k0s ${version} cannot be installed on.`,
      `Use k0s v1.${FIRST_MINOR_FOR_WINDOWS} or newer.`,
    ],
    [
      facts.foreign !== undefined && leader.facts.isApiReady && !leader.facts.nodes.has(nodeName(host)),
      `The cluster has no node ${nodeName(host)}. On EC2, k0s names a Windows node after its private DNS name.`,
      "Set its hostname to the name of its node.",
    ],
  ]);
}

function windowsNetworkRefusals(host: WantedHost, topology: Topology): Problem[] {
  const { spec } = topology;
  const [provider, mode] = [
    networkProvider(spec.k0s.config),
    settingOf(spec.k0s.config, "network.calico.mode") || "vxlan",
  ];
  return problemsOf(host, [
    [
      provider !== "calico" && provider !== "custom",
      `It is a Windows host, which the network provider ${provider} does not support.`,
      "Set spec.k0s.config.spec.network.provider to calico or custom. A live cluster cannot change it.",
    ],
    [
      provider === "calico" && mode !== "vxlan",
      `It is a Windows host, where k0s does not run Calico in ${mode} mode.`,
      "Set spec.k0s.config.spec.network.calico.mode to vxlan.",
    ],
    [
      provider === "calico" && isDisabled(topology, "windows-node"),
      "It is a Windows host, and a controller has the windows-node component disabled.",
      "Take windows-node out of --disable-components.",
    ],
  ]);
}

export function hasOnlyWindowsNodes({ hosts, unreachable }: Topology): boolean {
  const nodes = [...hosts, ...unreachable].map(({ record }) => record).filter(runsWorkloads);
  return nodes.length > 0 && nodes.every(({ system }) => system === "windows");
}
