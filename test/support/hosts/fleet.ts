import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { KubeObject } from "../../../local/simulators/kubernetes/objects.ts";
import { StandInApis } from "../stand-in/api.ts";
import { type Cluster, Network } from "../stand-in/network.ts";
import { ownedFiles } from "../stand-in/owned-files.ts";
import type { Readiness } from "../stand-in/settings.ts";
import { type ByHandOptions, installByHand, type Role } from "./by-hand.ts";
import { type HostIdentity, LoopbackHost, type Surroundings } from "./host.ts";
import { generateKeyPair } from "./keys.ts";
import { createRecordingToolbox, createToolbox } from "./toolbox.ts";
import { WindowsHost, type WindowsOptions } from "./windows/host.ts";

export interface FleetOptions {
  /** By position. The defaults are host-1, x86_64 and 10.0.0.11, counting up, with Debian, systemd and sudo. */
  hosts?: (Partial<HostIdentity> | undefined)[];
  /** By default, not ready at the first poll and ready at the next. */
  readyAfter?: Readiness;
  /** Fills each host's `processes()`, at the cost of a shell for every program. */
  recordProcesses?: boolean;
  /** A stopped kubelet's Node stays Ready with its old heartbeat, as it does in Kubernetes for most of a minute. */
  staleNodes?: boolean;
  /** Clusters behave as if their certificate authority were one of the user's own. */
  customCa?: boolean;
  /** The clock of the clusters' APIs. The hosts' shells have the real one. */
  now?: () => number;
}

export interface Fleet {
  hosts: LoopbackHost[];
  /** Logs in to every host as root, deploy (who may sudo) or nobody (who may not). */
  privateKey: string;
  /** Adds a host, whose SSH port is closed. */
  addHost(identity: Partial<HostIdentity>): LoopbackHost;
  /** Starts the fleet's one Windows host, which needs PWSH. */
  startWindows(options?: WindowsOptions): Promise<WindowsHost>;
  clusters(): Cluster[];
  /** Lets every join token run out, as time would. */
  expireTokens(): void;
  /** Builds a running cluster as k0sctl would, on as many hosts as there are roles. */
  installByHand(roles: Role[], options?: ByHandOptions): Promise<void>;
  /** Asks the first cluster's API as an administrator, and returns the body. A refusal throws, but a GET's 404 is undefined. */
  kubernetes(method: string, path: string, body?: object): KubeObject & { items: KubeObject[] };
  /** What the API answers that token, when asked for all Secrets. */
  statusWith(token: string): number;
  /** Puts a pod on that Node whose disruption budget allows no eviction, or lifts that budget. */
  failDrain(node: string, fails?: boolean): void;
  stop(): Promise<void>;
}

/** Rewriting paths is no barrier, so under root the scripts run as an account that can change nothing of the machine. */
const UNPRIVILEGED = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

/** If more controllers than this found clusters at once, the others crash and succeed on their retry. */
const SPARE_CLUSTERS = 3;
const HOSTS_PER_SUBNET = 200;

export async function startHosts(count: number, options: FleetOptions = {}): Promise<Fleet> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "slipway-hosts-")));
  ownedFiles(UNPRIVILEGED).handOver(folder);
  const { privateKey, publicKey } = generateKeyPair();
  const network = new Network(join(folder, "network"), UNPRIVILEGED);
  if (options.staleNodes) network.setFault("stale-nodes", "");
  if (options.customCa) network.setFault("custom-ca", "");
  const apis = new StandInApis(network, options.now);
  const kubernetes = (method: string, path: string, body?: object) => {
    const reply = apis.send(network.clusters()[0]!.id, method, path, body);
    if (reply.status < 300) return reply.body as never;
    if (method === "GET" && reply.status === 404) return undefined as never;
    throw new Error(JSON.stringify(reply.body));
  };
  const surroundings: Surroundings = {
    folder,
    toolboxFor(flavour) {
      const toolbox = join(folder, `toolbox-${flavour.init}-${flavour.elevation}`);
      if (!existsSync(toolbox)) (options.recordProcesses ? createRecordingToolbox : createToolbox)(toolbox, flavour);
      return toolbox;
    },
    network,
    apis,
    owner: UNPRIVILEGED,
    authorizedKey: publicKey,
    readyAfter: options.readyAfter ?? { polls: 1 },
    async catchUp() {
      network.stockSpareClusters(Math.min(hosts.length, SPARE_CLUSTERS));
      await Promise.all(hosts.map((host) => host.retryCrashedServices()));
    },
  };

  const hosts: LoopbackHost[] = Array.from(
    { length: count },
    (_, index) => new LoopbackHost({ ...defaultIdentity(index), ...options.hosts?.[index] }, surroundings),
  );
  await Promise.all(hosts.map((host) => host.setReachable(true)));
  let windows: WindowsHost | undefined;
  return {
    hosts,
    privateKey,
    addHost(identity) {
      hosts.push(new LoopbackHost({ ...defaultIdentity(hosts.length), ...identity }, surroundings));
      return hosts.at(-1)!;
    },
    async startWindows(settings) {
      windows = new WindowsHost(surroundings, settings);
      await windows.start();
      return windows;
    },
    clusters: () => network.clusters(),
    expireTokens: () => network.expireTokens(),
    installByHand: (roles, settings) => installByHand(hosts, roles, settings),
    kubernetes,
    statusWith: (token) => apis.send(network.clusters()[0]!.id, "GET", "/api/v1/secrets", undefined, token).status,
    failDrain(nodeName, fails = true) {
      const [name, budgets] = [`held-${nodeName}`, "/apis/policy/v1/namespaces/default/poddisruptionbudgets"];
      if (!fails) return void kubernetes("DELETE", `${budgets}/${name}`);
      const pod = { metadata: { name, labels: { name } }, spec: { nodeName, containers: [{ name, image: "web" }] } };
      kubernetes("POST", "/api/v1/namespaces/default/pods", pod);
      kubernetes("POST", budgets, {
        metadata: { name },
        spec: { minAvailable: 1, selector: { matchLabels: { name } } },
      });
    },
    async stop() {
      await Promise.all([...hosts, windows].map((host) => host?.stop()));
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

const defaultIdentity = (index: number): HostIdentity => ({
  hostname: `host-${index + 1}`,
  architecture: "x86_64",
  init: "systemd",
  elevation: "sudo",
  osId: "debian",
  privateAddress: `10.0.${Math.floor(index / HOSTS_PER_SUBNET)}.${11 + (index % HOSTS_PER_SUBNET)}`,
});
