import { isDeepStrictEqual } from "node:util";
import { ApiRefusal, type SimulatedReply } from "../reply.ts";
import { type Call, type ClusterRequest, route } from "./api/call.ts";
import { describeServer } from "./api/discovery.ts";
import { authorize } from "./api/rbac.ts";
import { get, list } from "./api/reads.ts";
import { asStatus, noSuchPath, refusal } from "./api/refusals.ts";
import { evict, requestToken, scale } from "./api/subresources.ts";
import { create, patch, remove, replace } from "./api/writes.ts";
import { bootstrap } from "./bootstrap.ts";
import { countDisruptions } from "./controllers/budgets.ts";
import { collectGarbage, establishDefinitions } from "./controllers/lifecycle.ts";
import { type Machine, registerNodes } from "./controllers/nodes.ts";
import { runPods } from "./controllers/pods.ts";
import { runWorkloads } from "./controllers/workloads.ts";
import { type ClusterState, type DeprecatedUse, emptyCluster, type User } from "./objects.ts";
import { ObjectStore } from "./store.ts";

/** What a cluster runs on. It is asked at each request. */
export interface Platform {
  now(): number;
  /** Such as `v1.34.3`. */
  version(): string;
  machines(): Machine[];
  /** For the tokens that the platform itself issues. */
  userOf?(token: string): User | undefined;
  /** That of the namespace `kube-system`. Random, if omitted. */
  uid?: string;
}

type Handler = (call: Call) => SimulatedReply;

const OF_COLLECTION: Record<string, Handler> = { GET: list, POST: create, DELETE: remove };
const OF_OBJECT: Record<string, Handler> = { GET: get, PUT: replace, PATCH: patch, DELETE: remove };
const OF_SUBRESOURCE: Record<string, Record<string, Handler>> = {
  status: { GET: get, PUT: replace, PATCH: patch },
  scale: { GET: scale, PUT: scale, PATCH: scale },
  eviction: { POST: evict },
  token: { POST: requestToken },
};
const CONTROLLERS = [collectGarbage, establishDefinitions, runWorkloads, runPods, countDisruptions];

/** One cluster's API, apart from HTTP. Its controllers run before each request, in place of timers. */
export class SimulatedCluster {
  readonly store: ObjectStore;
  private settledAt = 0;

  constructor(
    private readonly platform: Platform,
    readonly state: ClusterState = emptyCluster(),
  ) {
    this.store = new ObjectStore(state, () => platform.now());
  }

  handle(request: ClusterRequest): SimulatedReply {
    try {
      const user = request.certified ?? this.userOf(request.headers.authorization);
      if (!user) throw refusal(401, "Unauthorized", "Unauthorized");
      this.settle();
      return describeServer(this.store, this.platform.version(), request.path) ?? this.serve(request, user);
    } catch (error) {
      if (error instanceof ApiRefusal) return asStatus(error);
      throw error;
    }
  }

  userOf(authorization = ""): User | undefined {
    const token = authorization.replace(/^Bearer /i, "");
    const issued = Object.hasOwn(this.state.tokens, token) ? this.state.tokens[token] : undefined;
    if (!issued) return this.platform.userOf?.(token);
    const { user, expiresAt, boundTo = [] } = issued;
    return expiresAt > this.platform.now() && boundTo.every((uid) => this.store.has(uid)) ? user : undefined;
  }

  /** Has `/metrics` report that a client has used it. */
  noteDeprecatedUse(use: DeprecatedUse): void {
    if (!this.state.deprecatedUses.some((known) => isDeepStrictEqual(known, use))) this.state.deprecatedUses.push(use);
  }

  settle(): void {
    const { store, state, platform } = this;
    if (state.revision === 0) bootstrap(store, platform.uid);
    registerNodes(store, platform.machines(), platform.version());
    // A workload whose pods are bound to a missing node would keep the controllers busy for ever.
    for (let round = 0; round < 10 && this.settledAt !== state.revision; round++) {
      this.settledAt = state.revision;
      for (const control of CONTROLLERS) control(store);
    }
  }

  private serve(request: ClusterRequest, user: User): SimulatedReply {
    const call = route(this.store, request);
    authorize(call, user);
    const { group, version, plural: resource, isDeprecated } = call.type;
    if (isDeprecated) this.noteDeprecatedUse({ group, version, resource, removedIn: "" });
    const handlers = call.subresource ? OF_SUBRESOURCE[call.subresource] : call.name ? OF_OBJECT : OF_COLLECTION;
    if (!handlers) throw noSuchPath();
    const handler = handlers[call.method];
    if (!handler)
      throw refusal(405, "MethodNotAllowed", "the server does not allow this method on the requested resource");
    return handler(call);
  }
}
