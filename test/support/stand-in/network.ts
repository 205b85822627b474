/**
 * The folder that stands for the network between stand-in hosts. Its records are lines of words, which sh can read.
 *
 *   running/ADDRESS                role, cluster, API address, external address, node name, whether it has a CNI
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
 *   clusters/ID/applied            the texts given to kubectl apply, each ended by NUL
 *   clusters/ID/events             a line for each
 *   clusters/ID/next-user          the certificate and key for the next `kubeconfig create`
 *   clusters/ID/tokens/ID          secret, role, the time when it expires (0 for never)
 *   faults/NAME                    what a test has broken
 */
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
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
  /** The text of each `kubectl apply`, oldest first. */
  applied: string[];
  /** Oldest first, such as `cordon host-4` or `stop host-1 quorum-lost`. */
  events: string[];
  /** Those that could still be used to join. */
  tokens: { id: string; secret: string; role: string }[];
}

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
    for (const name of ["running", "warming", "spare", "clusters", "faults"]) this.files.makeFolder(join(folder, name));
  }

  /** sh cannot make certificates, so a founding controller takes a cluster that was prepared here. */
  stockSpareClusters(count: number): void {
    for (let stock = readdirSync(join(this.folder, "spare")).length; stock < count; stock++) this.prepareCluster();
  }

  /** Has a fresh certificate waiting for each cluster's next `kubeconfig create`. */
  stockUserCertificates(): void {
    for (const id of readdirSync(join(this.folder, "clusters"))) {
      if (existsSync(this.path(id, "next-user"))) continue;
      const [cert, key] = ["ca.crt", "ca.key"].map((name) => text(this.path(id, name)));
      // A restore may be replacing the authority at this moment.
      if (!cert || !key) continue;
      const user = issueAdmin({ cert, key });
      this.files.write(this.path(id, "next-user"), `${btoa(user.cert)} ${btoa(user.key)}\n`);
    }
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
        nodes: this.nodes(id),
        controlNodes: readdirSync(this.path(id, "control-nodes")),
        applied: entries(this.path(id, "applied"), "\0"),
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
    this.files.write(join(draft, "applied"), "");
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

  private nodes(id: string): Cluster["nodes"] {
    return records(this.path(id, "nodes")).map(([name, address, , , version, , server]) => ({
      name: name!,
      ready: this.isReady(id, name!, address!, server!),
      unschedulable: existsSync(this.path(id, "cordons", name!)),
      labels: entries(this.path(id, "labels", name!), "\n").sort(),
      taints: words(this.path(id, "taints", name!)),
      version: version!,
    }));
  }

  private isReady(id: string, name: string, address: string, server: string): boolean {
    const [, cluster, , , node, hasCni] = words(join(this.folder, "running", address));
    if (cluster !== id || node !== name) return existsSync(join(this.folder, "faults", "stale-nodes"));
    const [pollsLeft, readyAt] = words(join(this.folder, "warming", `node-${address}`));
    const [fault] = words(join(this.folder, "faults", `host-${address}`));
    const isServed =
      server === "-" ||
      records(join(this.folder, "running")).some(
        ([peer, role, peerCluster, api]) => role === "controller" && peerCluster === id && [peer, api].includes(server),
      );
    return isServed && hasCni === "true" && pollsLeft === "0" && hasPassed(readyAt) && fault !== "not-ready";
  }

  private liveTokens(id: string): Cluster["tokens"] {
    return records(this.path(id, "tokens"))
      .filter(([, , , expiresAt]) => expiresAt === "0" || !hasPassed(expiresAt))
      .map(([tokenId, secret, role]) => ({ id: tokenId!, secret: secret!, role: role! }));
  }
}
