/** The Kubernetes API of stand-in controllers: a simulated cluster, whose Nodes are kept in step with network.ts. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer, type Server } from "node:https";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { ClusterRequest } from "../../../local/simulators/kubernetes/api/call.ts";
import { asStatus, refusal } from "../../../local/simulators/kubernetes/api/refusals.ts";
import { SimulatedCluster } from "../../../local/simulators/kubernetes/cluster.ts";
import { isWrite, requestOf, sendReply } from "../../../local/simulators/kubernetes/http.ts";
import type { SimulatedReply } from "../../../local/simulators/reply.ts";
import { defineK0sKinds, readRecords, writeRecords } from "./api-records.ts";
import { issueServer } from "./certificates.ts";
import type { Network, NodeRecord } from "./network.ts";

/** It gets a request as `METHOD PATH`. */
export type ApiIntercept = (request: string, when: "before" | "after") => Promise<"drop" | undefined>;

const ADMIN = { name: "tester", groups: ["system:masters"] };
const MEDIA_TYPES = { PATCH: "application/merge-patch+json", POST: "application/json" };

export class StandInApis {
  readonly #servers = new Map<string, Server>();
  readonly #clusters = new Map<string, { saved: string; revision: number; cluster: SimulatedCluster }>();

  constructor(
    private readonly network: Network,
    private readonly now = Date.now,
  ) {}

  /** What takes a connection to a controller's API, if that runs. `target` is where the host itself has connected to. */
  listenerAt(address: string, intercept?: ApiIntercept, target?: string): ((socket: Duplex) => void) | undefined {
    const controller = this.network.controllerAt(address);
    if (!controller || (target && target !== controller.listensAt)) return undefined;
    const { id, names } = controller;
    const key = JSON.stringify([address, controller]);
    if (!this.#servers.has(key)) {
      const authority = { cert: this.network.read(id, "ca.crt"), key: this.network.read(id, "ca.key") };
      const tls = {
        ...issueServer(authority, names),
        ca: authority.cert,
        requestCert: true,
        rejectUnauthorized: false,
      };
      this.#servers.set(
        key,
        createServer(tls, (...exchange) => this.#exchange(address, id, intercept, ...exchange)),
      );
    }
    return (socket) => this.#servers.get(key)!.emit("connection", socket);
  }

  /** A test's own request, as an administrator unless it has a token. */
  send(id: string, method: string, target: string, body?: unknown, token?: string): SimulatedReply {
    const { pathname: path, searchParams } = new URL(target, "https://127.0.0.1");
    const headers = { "content-type": MEDIA_TYPES[method], authorization: `Bearer ${token}` };
    return this.#handle(id, {
      method,
      path,
      query: Object.fromEntries(searchParams),
      headers,
      body,
      certified: token ? undefined : ADMIN,
    });
  }

  async #exchange(
    address: string,
    id: string,
    intercept: ApiIntercept | undefined,
    incoming: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const body = await buffer(incoming).catch(() => undefined);
    const request = body && requestOf(incoming, body);
    const line = `${request?.method} ${request?.path}`;
    const isDropped = !request || (await intercept?.(line, "before"));
    if (isDropped || this.network.controllerAt(address)?.id !== id) return void incoming.socket.destroy();
    const fault = this.network.whyNotServing(address, id);
    const reply = fault ? asStatus(refusal(500, "InternalError", fault)) : this.#handle(id, request);
    if (await intercept?.(line, "after")) incoming.socket.destroy();
    else sendReply(response, reply);
  }

  /** The objects are in a file, so that a backup has them and a restore replaces them. */
  #handle(id: string, request: ClusterRequest): SimulatedReply {
    const saved = this.network.read(id, "objects");
    let known = this.#clusters.get(id);
    if (known?.saved !== saved) {
      const version = () => this.network.read(id, "version").trim();
      const platform = { now: this.now, version, machines: () => [], uid: id };
      known = { saved, revision: -1, cluster: new SimulatedCluster(platform, saved ? JSON.parse(saved) : undefined) };
      this.#clusters.set(id, known);
      if (!saved) defineK0sKinds(known.cluster);
    }
    const { cluster } = known;
    readRecords(this.network, id, cluster, request);
    const reply = cluster.handle(request);
    const hasWritten = isWrite(request) && reply.status < 300;
    if (hasWritten) writeRecords(this.network, id, cluster, request);
    if (hasWritten || known.revision !== cluster.state.revision) {
      Object.assign(known, { saved: JSON.stringify(cluster.state), revision: cluster.state.revision });
      this.network.write(id, "objects", known.saved);
    }
    const wantsTable = request.path === "/api/v1/nodes" && request.headers.accept?.includes("as=Table");
    return wantsTable && reply.status === 200 ? { status: 200, body: nodeTable(this.network.nodes(id)) } : reply;
  }
}

/** What `kubectl get nodes` asks for. */
function nodeTable(nodes: NodeRecord[]): object {
  const rows = nodes.map(({ name, ready, unschedulable, version }) => ({
    cells: [name, (ready ? "Ready" : "NotReady") + (unschedulable ? ",SchedulingDisabled" : ""), version],
  }));
  const columnDefinitions = ["Name", "Status", "Version"].map((name) => ({ name, type: "string" }));
  return { apiVersion: "meta.k8s.io/v1", kind: "Table", columnDefinitions, rows };
}
