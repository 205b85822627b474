/**
 * A small simulator of the Kubernetes API, written from its documentation and from what a real server does.
 * `test/kubernetes/conformance.test.ts` holds both to the same expectations.
 */
import { randomInt } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer, type Server } from "node:https";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../../lambdas/engine/errors.ts";
import { closeNow, listenOnLoopback } from "../../listen.ts";
import { type FailureRule, type InjectedFault, type Intercept, type Moment, PlannedFailures } from "../faults.ts";
import type { SimulatedReply } from "../reply.ts";
import { StateStore } from "../state-store.ts";
import type { ClusterRequest } from "./api/call.ts";
import { asStatus, refusal } from "./api/refusals.ts";
import { type Platform, SimulatedCluster } from "./cluster.ts";
import { isWrite, requestOf, sendReply } from "./http.ts";
import { type ClusterState, emptyCluster } from "./objects.ts";
import { createAuthority, issueServer, newKey } from "./tls/certificates.ts";

/** A vendor's clusters, by their IDs. */
export interface Host {
  /** Whether its control plane runs. */
  serves(id: string): boolean;
  platformOf(id: string): Platform;
}

export interface LoggedRequest extends Pick<ClusterRequest, "method" | "path" | "query" | "body"> {
  cluster: string;
  user: string | undefined;
  isWrite: boolean;
  /** Undefined if it was not carried out. */
  status?: number;
}

/** Answers in a simulated cluster's place. The reply's body may be a stream. */
export type Relay = (request: ClusterRequest, body: Buffer, cluster: SimulatedCluster) => Promise<SimulatedReply>;

interface State {
  format: 1;
  port?: number;
  key: string;
  clusters: Record<string, ClusterState & { certificate?: string }>;
}

/** Below the ports that the system hands out, so that a sandbox finds its own free again. */
const LASTING_PORTS = [20_000, 32_000] as const;

/** The APIs of all of a vendor's clusters, behind one TLS listener. Each has a path of its own. */
export class ClusterApis {
  /** Oldest first. A test may empty it. A sandbox keeps none. */
  readonly requests: LoggedRequest[] = [];
  /** Clusters that a firewall closes, or whose API takes requests and never answers. */
  readonly outages = new Map<string, "refuse" | "hang">();
  intercept?: Intercept | undefined;
  relay?: Relay;
  private origin = "";
  private readonly failures = new PlannedFailures();
  private readonly clusters = new Map<string, SimulatedCluster>();
  private readonly store: StateStore<State>;
  private readonly listener: Server;

  /** `vendorFile` is where the vendor's simulator keeps its own state, if it does. */
  constructor(
    private readonly host: Host,
    private readonly vendorFile: string | undefined,
  ) {
    const file = vendorFile?.replace(/(\.json)?$/, "-kubernetes.json");
    this.store = new StateStore<State>("Kubernetes", file, { format: 1, key: newKey(), clusters: {} });
    this.listener = createServer(issueServer(this.store.state, ["127.0.0.1"]), (incoming, response) =>
      this.exchange(incoming, response).catch((error: unknown) => {
        if (response.headersSent) response.destroy();
        else sendReply(response, asStatus(refusal(500, "InternalError", `simulator error: ${messageOf(error)}`)));
      }),
    );
  }

  async start(): Promise<void> {
    const { state } = this.store;
    // Stored kubeconfigs name the port.
    if (this.vendorFile) state.port ??= randomInt(...LASTING_PORTS);
    const url = await listenOnLoopback(this.listener, state.port).catch(() => listenOnLoopback(this.listener));
    this.origin = url.replace("http:", "https:");
    for (const id of Object.keys(state.clusters)) if (!this.host.serves(id)) delete state.clusters[id];
  }

  stop(): Promise<void> {
    return closeNow(this.listener);
  }

  endpointOf(id: string): string {
    return `${this.origin}/clusters/${id}`;
  }

  /** In PEM. Each cluster has a certificate of its own, but they share the key, since they share the listener. */
  authorityOf(id: string): string {
    const state = this.stateOf(id);
    state.certificate ??= createAuthority(this.store.state.key).cert;
    this.save();
    return state.certificate;
  }

  cluster(id: string): SimulatedCluster {
    const cluster = this.clusters.get(id) ?? new SimulatedCluster(this.host.platformOf(id), this.stateOf(id));
    this.clusters.set(id, cluster);
    return cluster;
  }

  /** After a change to a cluster's state that no request has made. */
  save(): void {
    this.store.saveIfChanged();
  }

  /** Every attempt to change something or mint a token. */
  writes(): LoggedRequest[] {
    return this.requests.filter((request) => request.isWrite);
  }

  failNext(rule: FailureRule): void {
    this.failures.add(rule);
  }

  private stateOf(id: string): State["clusters"][string] {
    this.store.state.clusters[id] ??= emptyCluster();
    return this.store.state.clusters[id];
  }

  private async exchange(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, id = "", target] = /^\/clusters\/([\w-]+)(.*)/.exec(incoming.url ?? "") ?? [];
    if (!this.host.serves(id) || this.outages.get(id) === "refuse") return void incoming.socket.destroy();
    const cluster = this.cluster(id);
    const raw = await buffer(incoming);
    const request = requestOf(incoming, raw, target);
    const { method, path, query, body, headers } = request;
    const user = cluster.userOf(headers.authorization)?.name;
    const logged: LoggedRequest = { cluster: id, user, method, path, query, body, isWrite: isWrite(request) };
    if (!this.vendorFile) this.requests.push(logged);
    if (this.outages.get(id) === "hang") return;

    const faultAt = async (when: Moment): Promise<InjectedFault | undefined> =>
      this.failures.take(logged, when) ?? (await this.intercept?.(logged, when));
    let outcome = await faultAt("before");
    if (!outcome) {
      const reply = (await this.relay?.(request, raw, cluster)) ?? cluster.handle(request);
      logged.status = reply.status;
      this.save();
      outcome = (await faultAt("after")) ?? reply;
    }
    if (outcome === "drop") incoming.socket.destroy();
    else if (outcome === "stall") response.writeHead(200).write("{");
    else if (outcome.body instanceof Readable)
      await pipeline(outcome.body, response.writeHead(outcome.status, outcome.headers));
    else
      sendReply(response, {
        ...outcome,
        body: outcome.body ?? asStatus(refusal(outcome.status, undefined, "try later")).body,
      });
  }
}
