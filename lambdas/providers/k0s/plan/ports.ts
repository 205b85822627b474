import { networkProvider, settingOf } from "../../../../schemas/kinds/k0s/config.ts";
import { flagsOf, listFlag } from "../../../../schemas/kinds/k0s/flags.ts";
import { valueAt } from "../../../../schemas/values/path.ts";
import { hostOfUrl } from "../host/facts.ts";
import type { Port } from "../host/probe.ts";
import type { NeededPort, PortChecks } from "../input.ts";
import { isController, runsWorkloads } from "../memo.ts";
import type { SeenHost } from "../observe.ts";
import { nodeLocalBalancerIn } from "./defaults.ts";
import { controllerConfig, PEER_ADDRESS, serverUrl, settingsOf, type WantedHost } from "./settings.ts";
import type { Topology } from "./topology.ts";

const ETCD_PEER = 2380;
const KUBELET = 10250;
const BGP = 179;
const WIREGUARD = 51820;

/** A host's place in the order of joins. */
export interface JoinPosition {
  via: SeenHost;
  /** The hosts that are in the cluster by then. */
  before: Set<SeenHost>;
  /** Those that join at the same time. */
  beside: Set<WantedHost>;
}

/** The ports of k0s's networking guide, as far as this cluster uses them. */
export function portChecks(host: WantedHost, position: JoinPosition, topology: Topology): PortChecks | undefined {
  const isNode = runsWorkloads(host.record) && !topology.spec.options.skipPortCheck;
  const parts = [
    ...(isController(host.record) ? [betweenControllers(host, position, topology)] : []),
    ...(isNode ? [toControllers(host, position, topology), betweenNodes(host, position, topology)] : []),
  ];
  const outward = parts.flatMap((part) => part.outward);
  // Windows tells no refusal from silence, and itself drops what comes to a closed port.
  const checks =
    host.record.system === "windows"
      ? { outward: outward.filter(({ witness }) => witness), inward: [] }
      : { outward, inward: parts.flatMap((part) => part.inward) };
  return checks.outward.length + checks.inward.length > 0 ? checks : undefined;
}

const setting = ({ spec }: Topology, name: string): unknown => settingOf(spec.k0s.config, name);

/** The address in a controller's config, as it will be when others join. */
function addressIn(controller: SeenHost, path: readonly (string | number)[], { controllers, spec }: Topology): string {
  const wanted = controllers.find((host) => host === controller);
  const config = wanted ? controllerConfig(wanted, spec) : controller.facts.installed?.config;
  return String(valueAt(config, path) ?? controller.record.joinedAs ?? controller.record.ssh.address);
}

const API_ADDRESS = ["spec", "api", "address"];

function balancerOf(topology: Topology, via: SeenHost): NeededPort | undefined {
  if (!setting(topology, "api.externalAddress")) return undefined;
  return balancedPort(serverUrl(topology.spec.k0s.config, ""), 443, via);
}

function balancedPort(url: string, defaultPort: number, via: SeenHost): NeededPort {
  const port = Number(new URL(url).port || defaultPort);
  return { address: hostOfUrl(url) ?? "", port, witness: via.record.id, isBalanced: true };
}

function betweenControllers(host: WantedHost, { via, before }: JoinPosition, topology: Topology): PortChecks {
  const witness = via.record.id;
  const port = Number(setting(topology, "api.k0sApiPort") ?? 9443);
  const joinApi = {
    ...(balancerOf(topology, via) ?? { address: addressIn(via, API_ADDRESS, topology), witness }),
    port,
  };
  const address = settingsOf(host, topology.spec).fixed.privateAddress;
  if (address === undefined) return { outward: [joinApi], inward: [] };
  const members = [...before]
    .filter(({ record }) => isController(record))
    .map((member) => ({ address: addressIn(member, PEER_ADDRESS, topology), port: ETCD_PEER, witness }));
  return { outward: [...members, joinApi], inward: [{ from: witness, ports: [{ address, port: ETCD_PEER }] }] };
}

function toControllers(host: WantedHost, { via, before, beside }: JoinPosition, topology: Topology): PortChecks {
  // With a balancer of its own, a node talks to every controller. One that is still to join may open its ports in a
  // hook.
  const others = [...before, ...[...beside].filter(({ spec }) => !spec.hooks?.install?.before)];
  const servers = nodeLocalBalancerIn(topology.spec.k0s.config)
    ? others.filter(({ record }) => isController(record))
    : [via];
  const direct = servers
    .filter((server) => server !== host)
    .map((server) => ({
      address: addressIn(server, API_ADDRESS, topology),
      port: Number(setting(topology, "api.port") ?? 6443),
      witness: before.has(server) ? server.record.id : undefined,
    }));
  const balancer = balancerOf(topology, via);
  const apis: NeededPort[] = balancer ? [balancer] : direct;
  if (!hasKonnectivity(topology)) return { outward: apis, inward: [] };

  const own = setting(topology, "konnectivity.externalAddress");
  const port = Number(setting(topology, "konnectivity.agentPort") ?? 8132);
  const url = `https://${own}`;
  const tunnels = own && URL.canParse(url) ? [balancedPort(url, port, via)] : apis.map((api) => ({ ...api, port }));
  return { outward: [...apis, ...tunnels], inward: [] };
}

/** Each node tries one that is there, and is tried by the one before it. That finds a blocked port in linear time. */
function betweenNodes(host: WantedHost, { via, before, beside }: JoinPosition, topology: Topology): PortChecks {
  const nodes = topology.hosts.filter(({ record }) => runsWorkloads(record) && record.system === "linux");
  const established = nodes.filter((node) => before.has(node));
  const ring = [...established.slice(0, 1), ...nodes.filter((node) => beside.has(node))];
  const neighbour = ring.at(ring.indexOf(host) - 1);
  const portsOf = ({ address = "" }: WantedHost): Port[] => nodePorts(topology).map((port) => ({ address, ...port }));

  const outward = established
    .slice(0, 1)
    .flatMap((node) => portsOf(node).flatMap((port) => (port.isUdp ? [] : { ...port, witness: node.record.id })));
  if (neighbour && neighbour !== host)
    return { outward, inward: [{ from: neighbour.record.id, ports: portsOf(host) }] };
  // Without konnectivity's tunnel, the API server calls the kubelet itself.
  const ports = hasKonnectivity(topology) ? [] : portsOf(host).filter(({ port }) => port === KUBELET);
  return { outward, inward: ports.length > 0 ? [{ from: via.record.id, ports }] : [] };
}

function nodePorts(topology: Topology): Omit<Port, "address">[] {
  const provider = networkProvider(topology.spec.k0s.config);
  if (provider === "custom" || isDisabled(topology, "network-provider")) return [{ port: KUBELET }];
  if (provider !== "calico") return [{ port: KUBELET }, { port: BGP }];
  const isVxlan = (setting(topology, "network.calico.mode") || "vxlan") === "vxlan";
  return [
    { port: KUBELET },
    isVxlan ? { port: Number(setting(topology, "network.calico.vxlanPort") ?? 4789), isUdp: true } : { port: BGP },
    ...(setting(topology, "network.calico.wireguard") ? [{ port: WIREGUARD, isUdp: true }] : []),
  ];
}

const hasKonnectivity = (topology: Topology): boolean => !isDisabled(topology, "konnectivity-server");

export function isDisabled({ controllers }: Topology, component: string): boolean {
  return controllers.some(({ spec }) => listFlag(flagsOf(spec), "--disable-components").includes(component));
}
