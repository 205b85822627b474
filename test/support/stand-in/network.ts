/**
 * The folder that stands for the network between stand-in hosts. Its records are lines of words, which sh can read.
 *
 *   running/ADDRESS                role, cluster, API address, external address, node name, whether it has a CNI
 *   listening/ADDRESS              where its host reaches a controller's API, and the names in its certificate
 *   api-ADDRESS                    in the lab, the socket behind that API
 *   warming/PART-ADDRESS           polls left, the time when that API, Node or status socket is ready
 *   spare/ID/                      a cluster that nobody has founded yet
 *   clusters/ID/members/ADDRESS    etcd member name, peer address
 *   clusters/ID/databases/ADDRESS  where that controller keeps its data
 *   clusters/ID/nodes/NAME         host address, node address, role, kubelet version, architecture,
 *                                  the controller that it depends on (or -), its heartbeat in seconds and as text
 *   clusters/ID/cordons/NAME       empty
 *   clusters/ID/taints/NAME        the taints
 *   clusters/ID/labels/NAME        a line for each, as in annotations/NAME
 *   clusters/ID/server.crt         what a controller's certificate is after each start
 *   clusters/ID/control-nodes/NAME empty
 *   clusters/ID/applied            the objects that manifests have applied, each ended by NUL
 *   clusters/ID/objects            the state of the simulated API
 *   clusters/ID/version            that of the controller that has started last
 *   clusters/ID/events             a line for each, as in evictions
 *   clusters/ID/tokens/ID          secret, role, the time when it expires (0 for never)
 *   faults/NAME                    what a test has broken
 */
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createAuthority, issueAdmin, issueServer } from "./certificates.ts";
import { type Owner, ownedFiles } from "./owned-files.ts";

export interface Cluster {
  /** The UID of the kube-system namespace. */
  id: string;
  /** Empty for a cluster on kine. */
  members: { name: string; peerAddress: string; running: boolean }[];
  /** A taint reads `key=value:Effect`. The version is the kubelet's, such as v1.34.3+k0s. */
  nodes: {
    name: string;
    ready: boolean;
    unschedulable: boolean;
    labels: string[];
    taints: string[];
    version: string;
  }[];
  controlNodes: string[];
  /** Each object that manifests have applied, as JSON, oldest first. */
  applied: string[];
  /** Each pod's name, with its grace period. */
  evictions: string[];
  /** Oldest first, such as `drain host-4` or `stop host-1 quorum-lost`. */
  events: string[];
  /** Those that could still be used to join. */
  tokens: { id: string; secret: string; role: string }[];
}

export type NodeRecord = Cluster["nodes"][number] & {
  readiness: { status: string; reason: string; message: string };
  heartbeat: string;
  address: string;
  annotations: string[];
};

const READINESS = {
  ready: { status: "True", reason: "KubeletReady", message: "kubelet is posting ready status" },
  silent: { status: "Unknown", reason: "NodeStatusUnknown", message: "Kubelet stopped posting node status." },
  noNetwork: {
    status: "False",
    reason: "KubeletNotReady",
    message: "container runtime network not ready: cni plugin not initialized",
  },
  starting: {
    status: "False",
    reason: "KubeletNotReady",
    message: "container runtime status check may not have completed yet",
  },
};

const text = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : "");
const entries = (path: string, terminator: string) => text(path).split(terminator).slice(0, -1);
const words = (path: string) => text(path).trim().split(" ").filter(Boolean);
const records = (folder: string) => readdirSync(folder).map((key) => [key, ...words(join(folder, key))]);
const hasPassed = (epochSeconds: string | undefined) => Number(epochSeconds) * 1000 <= Date.now();

export class Network {
  private readonly files;

  constructor(
    readonly folder: string,
    owner?: Owner,
  ) {
    this.files = ownedFiles(owner);
    for (const name of ["running", "listening", "warming", "spare", "clusters", "faults"])
      this.files.makeFolder(join(folder, name));
  }

  /** sh cannot make certificates, so a founding controller takes a cluster that was prepared here. */
  stockSpareClusters(count: number): void {
    for (let stock = readdirSync(join(this.folder, "spare")).length; stock < count; stock++) this.prepareCluster();
  }

  read(id: string, name: string): string {
    return text(this.path(id, name));
  }

  list(id: string, folder: string): string[] {
    return readdirSync(this.path(id, folder));
  }

  /** Without content, the record is removed. */
  write(id: string, name: string, content: string | undefined, mode?: "append"): void {
    if (content === undefined) rmSync(this.path(id, name), { force: true });
    else if (mode) appendFileSync(this.path(id, name), content);
    else this.files.write(this.path(id, name), content);
  }

  /** Undefined unless a controller runs there, with valid certificates. */
  controllerAt(address: string): { id: string; listensAt: string; names: string[] } | undefined {
    const [role, id] = words(join(this.folder, "running", address));
    const [listensAt, ...names] = words(join(this.folder, "listening", address));
    const isUp = role === "controller" && !existsSync(join(this.folder, "faults", `ended-${address}`));
    return isUp && id && listensAt ? { id, listensAt, names } : undefined;
  }

  /** As `require_api` judges it. */
  whyNotServing(address: string, id: string): string | undefined {
    if (!this.isWarm(`api-${address}`, true)) return "the server is starting";
    const members = this.list(id, "members");
    const healthy = members.filter((member) => this.controllerAt(member)?.id === id);
    const hasQuorum = members.length === 0 || (members.includes(address) && healthy.length * 2 > members.length);
    return hasQuorum ? undefined : "etcdserver: request timed out";
  }

  /** Without a value, the fault is repaired. */
  setFault(name: string, value: string | undefined): void {
    const path = join(this.folder, "faults", name);
    if (value === undefined) rmSync(path, { force: true });
    else this.files.write(path, `${value}\n`);
  }

  /** The clusters whose data some controller still holds. */
  clusters(): Cluster[] {
    return readdirSync(join(this.folder, "clusters"))
      .filter((id) => this.isAlive(id))
      .map((id) => ({
        id,
        members: this.members(id),
        nodes: this.nodes(id).map(({ readiness, heartbeat, address, annotations, ...node }) => node),
        controlNodes: readdirSync(this.path(id, "control-nodes")),
        applied: entries(this.path(id, "applied"), "\0"),
        evictions: entries(this.path(id, "evictions"), "\n"),
        events: entries(this.path(id, "events"), "\n"),
        tokens: this.liveTokens(id),
      }));
  }

  expireTokens(): void {
    for (const { id, tokens } of this.clusters()) {
      for (const token of tokens)
        this.files.write(this.path(id, "tokens", token.id), `${token.secret} ${token.role} 1\n`);
    }
  }

  private prepareCluster(): void {
    const id = randomUUID();
    const draft = join(this.folder, id);
    const authority = createAuthority();
    const admin = issueAdmin(authority);
    for (const name of "members databases nodes cordons labels annotations taints control-nodes tokens".split(" "))
      this.files.makeFolder(join(draft, name));
    for (const name of ["applied", "objects", "events"]) this.files.write(join(draft, name), "");
    this.files.write(join(draft, "ca.crt"), authority.cert);
    this.files.write(join(draft, "ca.key"), authority.key);
    this.files.write(join(draft, "server.crt"), issueServer(authority, ["localhost"]).cert);
    for (const [name, pem] of Object.entries({
      "ca.crt": authority.cert,
      "admin.crt": admin.cert,
      "admin.key": admin.key,
    })) {
      this.files.write(join(draft, `${name}.base64`), `${btoa(pem)}\n`);
    }
    renameSync(draft, join(this.folder, "spare", id));
  }

  private path(id: string, ...names: string[]): string {
    return join(this.folder, "clusters", id, ...names);
  }

  private isAlive(id: string): boolean {
    return records(this.path(id, "databases")).some(([, ...database]) => words(database.join(" "))[0] === id);
  }

  private members(id: string): Cluster["members"] {
    return records(this.path(id, "members")).map(([address, name, peerAddress]) => {
      const [role, cluster] = words(join(this.folder, "running", address!));
      return { name: name!, peerAddress: peerAddress!, running: role === "controller" && cluster === id };
    });
  }

  /** Asking for a Node counts as a poll. */
  nodes(id: string, isAskedFor = (_name: string) => false): NodeRecord[] {
    // sh may be writing a record just now.
    const whole = records(this.path(id, "nodes")).filter((record) => record.length > 1);
    return whole.map(([name, host, address, , version, , server, , heartbeat]) => {
      const readiness = READINESS[this.readiness(id, name!, host!, server!, isAskedFor(name!))];
      return {
        name: name!,
        ready: readiness.status === "True",
        unschedulable: existsSync(this.path(id, "cordons", name!)),
        labels: entries(this.path(id, "labels", name!), "\n").sort(),
        taints: words(this.path(id, "taints", name!)),
        version: version!,
        readiness,
        heartbeat: heartbeat!,
        address: address!,
        annotations: entries(this.path(id, "annotations", name!), "\n"),
      };
    });
  }

  private readiness(id: string, name: string, address: string, server: string, polls: boolean): keyof typeof READINESS {
    const [, cluster, , , node, hasCni] = words(join(this.folder, "running", address));
    if (cluster !== id || node !== name)
      return existsSync(join(this.folder, "faults", "stale-nodes")) ? "ready" : "silent";
    const [fault] = words(join(this.folder, "faults", `host-${address}`));
    const isServed =
      server === "-" ||
      records(join(this.folder, "running")).some(
        ([peer, role, peerCluster, api]) => role === "controller" && peerCluster === id && [peer, api].includes(server),
      );
    if (!isServed) return "silent";
    if (this.isWarm(`node-${address}`, polls) && hasCni === "true" && fault !== "not-ready") return "ready";
    // A network plugin that the user has put in place is there from the start.
    return this.read(id, "network-provider").trim() === "custom" && hasCni === "true" && !fault
      ? "starting"
      : "noNetwork";
  }

  private isWarm(part: string, polls: boolean): boolean {
    const file = join(this.folder, "warming", part);
    const [pollsLeft, readyAt] = words(file);
    if (polls && Number(pollsLeft) > 0) this.files.write(file, `${Number(pollsLeft) - 1} ${readyAt}\n`);
    return pollsLeft === "0" && hasPassed(readyAt);
  }

  private liveTokens(id: string): Cluster["tokens"] {
    return records(this.path(id, "tokens"))
      .filter(([, , , expiresAt]) => expiresAt === "0" || !hasPassed(expiresAt))
      .map(([tokenId, secret, role]) => ({ id: tokenId!, secret: secret!, role: role! }));
  }
}
