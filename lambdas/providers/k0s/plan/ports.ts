import { providerOf, settingOf } from "../../../../schemas/kinds/k0s/config.ts";
import { flagsOf, listFlag } from "../../../../schemas/kinds/k0s/flags.ts";
import { valueAt } from "../../../../schemas/values/path.ts";
import { hostOfUrl } from "../host/facts.ts";
import type { Port } from "../host/probe.ts";
import type { NeededPort, PortChecks } from "../input.ts";
import { isController, runsWorkloads } from "../memo.ts";
import type { SeenHost } from "../observe.ts";
import { nodeLocalBalancerIn } from "./defaults.ts";
import type { Roster } from "./roster.ts";
import { controllerConfig, PEER_ADDRESS, serverUrl, settingsOf, type WantedHost } from "./settings.ts";

const ETCD_PEER = 2380;
const KUBELET = 10250;
const BGP = 179;
const WIREGUARD = 51820;

/** Where a host stands in the order of joining. */
export interface ExecutionState {
  via: SeenHost;
  /** The hosts that are in the cluster by then. */
  before: Set<SeenHost>;
  /** Those that join at the same time. */
  beside: Set<WantedHost>;
}

/** The ports of k0s's networking guide, as far as this cluster uses them. */
export function portChecks(host: WantedHost, turn: ExecutionState, roster: Roster): PortChecks | undefined {
  const isNode = runsWorkloads(host.record) && !roster.spec.options.skipPortCheck;
  const parts = [
    ...(isController(host.record) ? [betweenControllers(host, turn, roster)] : []),
    ...(isNode ? [toControllers(host, turn, roster), betweenNodes(host, turn, roster)] : []),
  ];
  const outward = parts.flatMap((part) => part.outward);
  // Windows tells no refusal from silence, and itself drops what comes to a closed port.
  const checks =
    host.record.system === "windows"
      ? { outward: outward.filter(({ witness }) => witness), inward: [] }
      : { outward, inward: parts.flatMap((part) => part.inward) };
  return checks.outward.length + checks.inward.length > 0 ? checks : undefined;
}

const setting = ({ spec }: Roster, name: string): unknown => settingOf(spec.k0s.config, name);

/** The address in a controller's config, as it will be when others join. */
function addressIn(controller: SeenHost, path: readonly (string | number)[], { controllers, spec }: Roster): string {
  const wanted = controllers.find((host) => host === controller);
  const config = wanted ? controllerConfig(wanted, spec) : controller.facts.installed?.config;
  return String(valueAt(config, path) ?? controller.record.joinedAs ?? controller.record.ssh.address);
}

const API_ADDRESS = ["spec", "api", "address"];

function balancerOf(roster: Roster, via: SeenHost): NeededPort | undefined {
  if (!setting(roster, "api.externalAddress")) return undefined;
  const url = serverUrl(roster.spec.k0s.config, "");
  const port = Number(new URL(url).port || 443);
  return { address: hostOfUrl(url) ?? "", port, witness: via.record.id, isBalanced: true };
}

function betweenControllers(host: WantedHost, { via, before }: ExecutionState, roster: Roster): PortChecks {
  const witness = via.record.id;
  const port = Number(setting(roster, "api.k0sApiPort") ?? 9443);
  const joinApi = { ...(balancerOf(roster, via) ?? { address: addressIn(via, API_ADDRESS, roster), witness }), port };
  const address = settingsOf(host, roster.spec).fixed.privateAddress;
  if (address === undefined) return { outward: [joinApi], inward: [] };
  const members = [...before]
    .filter(({ record }) => isController(record))
    .map((member) => ({ address: addressIn(member, PEER_ADDRESS, roster), port: ETCD_PEER, witness }));
  return { outward: [...members, joinApi], inward: [{ from: witness, ports: [{ address, port: ETCD_PEER }] }] };
}

function toControllers(host: WantedHost, { via, before, beside }: ExecutionState, roster: Roster): PortChecks {
  // With a balancer of its own, a node talks to every controller. One that is still to join may open its ports in a hook.
  const others = [...before, ...[...beside].filter(({ spec }) => !spec.hooks?.install?.before)];
  const servers = nodeLocalBalancerIn(roster.spec.k0s.config)
    ? others.filter(({ record }) => isController(record))
    : [via];
  const direct = servers
    .filter((server) => server !== host)
    .map((server) => ({
      address: addressIn(server, API_ADDRESS, roster),
      port: Number(setting(roster, "api.port") ?? 6443),
      witness: before.has(server) ? server.record.id : undefined,
    }));
  const balancer = balancerOf(roster, via);
  const apis: NeededPort[] = balancer ? [balancer] : direct;
  if (!hasKonnectivity(roster)) return { outward: apis, inward: [] };

  const own = setting(roster, "konnectivity.externalAddress");
  const port = Number(setting(roster, "konnectivity.agentPort") ?? 8132);
  const url = `https://${own}`;
  const tunnels =
    own && URL.canParse(url)
      ? [
          {
            address: hostOfUrl(url) ?? "",
            port: Number(new URL(url).port || port),
            witness: via.record.id,
            isBalanced: true,
          },
        ]
      : apis.map((api) => ({ ...api, port }));
  return { outward: [...apis, ...tunnels], inward: [] };
}

/** Each node tries one that is there, and is tried by the one before it. That finds a blocked port in linear time. */
function betweenNodes(host: WantedHost, { via, before, beside }: ExecutionState, roster: Roster): PortChecks {
  const nodes = roster.hosts.filter(({ record }) => runsWorkloads(record) && record.system === "linux");
  const established = nodes.filter((node) => before.has(node));
  const ring = [...established.slice(0, 1), ...nodes.filter((node) => beside.has(node))];
  const neighbour = ring.at(ring.indexOf(host) - 1);
  const portsOf = ({ address = "" }: WantedHost): Port[] => nodePorts(roster).map((port) => ({ address, ...port }));

  const outward = established
    .slice(0, 1)
    .flatMap((node) => portsOf(node).flatMap((port) => (port.isUdp ? [] : { ...port, witness: node.record.id })));
  if (neighbour && neighbour !== host)
    return { outward, inward: [{ from: neighbour.record.id, ports: portsOf(host) }] };
  // Without konnectivity's tunnel, the API server calls the kubelet itself.
  const ports = hasKonnectivity(roster) ? [] : portsOf(host).filter(({ port }) => port === KUBELET);
  return { outward, inward: ports.length > 0 ? [{ from: via.record.id, ports }] : [] };
}

function nodePorts(roster: Roster): Omit<Port, "address">[] {
  const provider = providerOf(roster.spec.k0s.config);
  if (provider === "custom" || isDisabled(roster, "network-provider")) return [{ port: KUBELET }];
  if (provider !== "calico") return [{ port: KUBELET }, { port: BGP }];
  const isVxlan = (setting(roster, "network.calico.mode") || "vxlan") === "vxlan";
  return [
    { port: KUBELET },
    isVxlan ? { port: Number(setting(roster, "network.calico.vxlanPort") ?? 4789), isUdp: true } : { port: BGP },
    ...(setting(roster, "network.calico.wireguard") ? [{ port: WIREGUARD, isUdp: true }] : []),
  ];
}

const hasKonnectivity = (roster: Roster): boolean => !isDisabled(roster, "konnectivity-server");

export function isDisabled({ controllers }: Roster, component: string): boolean {
  return controllers.some(({ spec }) => listFlag(flagsOf(spec), "--disable-components").includes(component));
}
