import {
  isSubmission,
  type OperationRecord,
  type Pause,
  type ResourceRecord,
} from "../../../lambdas/engine/records.ts";
import type { RolloutRecord } from "../../../lambdas/engine/rollouts/records.ts";
import { decodeVersioned } from "../../../lambdas/engine/store/documents.ts";
import type { Item, Key } from "../../../lambdas/engine/store/table.ts";
import type { ControlPlaneSimulator } from "../../../local/simulators/controlplane/index.ts";
import type { DigitalOceanSimulator } from "../../../local/simulators/digitalocean/index.ts";
import type { ApprovalRequest } from "../../../schemas/api/bodies.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { refOf } from "../../support/api.ts";
import type { LoopbackHost } from "../../support/hosts/host.ts";
import type { Fleet } from "../../support/hosts/index.ts";
import { idOf } from "../../support/k0s.ts";
import { type Caller, callers } from "./network.ts";
import { Order } from "./order.ts";
import type { Scheduler } from "./scheduler.ts";

/** Ends the path of a submission whose preview showed no action. The service never sees it. */
export const AFTER_NO_CHANGES = "#no-changes";

const keyOf = ({ kind, name }: { kind: string; name: string }) => refOf({ kind, metadata: { name } });

/** Sees each write to the table or a provider as it takes effect, and judges it by what had been stored by then. */
export class Witness {
  readonly violations: string[] = [];
  readonly documents = new Map<string, string>();
  readonly secrets = new Map<string, string>();
  /** Every item, document, log line, payload, event and reply. */
  readonly disclosed: string[] = [];
  readonly resources = new Map<string, ResourceRecord>();
  readonly operations = new Map<string, OperationRecord>();
  /** As operators sent them, answered or not. */
  readonly approvals: ApprovalRequest[] = [];
  /** The operations that were answered with 202, and those that were ever queued. */
  readonly promised = new Set<string>();
  readonly queued = new Set<string>();
  /** What each resource was last asked to be, by an operator or its `ttl`. */
  readonly asked = new Map<string, { operation: OperationRecord; isCancelled: boolean }>();
  /** Resources to which a call wrote that was under way when its lease was taken over. No provider can fence that. */
  readonly overtaken = new Set<string>();

  readonly order = new Order(this);
  /** How many commands have changed a host. */
  hostWrites = 0;

  private readonly claimed = new Set<string>();
  /** Resources whose change was cancelled after its last approval, and those whose running countdown is announced. */
  private readonly revoked = new Set<string>();
  private readonly announced = new Set<string>();
  private readonly names = new Map<string, string>();
  /** The turn at which each began. */
  readonly pauses = new Map<string, Pause & { turn: number }>();
  private readonly lostLeases = new Map<string, number>();
  private readonly cancels = new Map<string, number>();
  private readonly abortions = new Map<string, number>();

  constructor(
    private readonly scheduler: Scheduler,
    readonly digitalOcean: DigitalOceanSimulator,
    readonly controlPlane: ControlPlaneSimulator,
    readonly fleet: Fleet,
  ) {}

  require(holds: unknown, guarantee: string, detail: string): void {
    if (holds) return;
    this.violations.push(`${guarantee}: ${detail}`);
    this.scheduler.note(`VIOLATION of ${this.violations.at(-1)}`);
  }

  /** A short name for a random ID, and the same whenever the seed is run. */
  nameOf(id: string, sort = "op"): string {
    if (!this.names.has(id)) this.names.set(id, `${sort}${this.names.size}`);
    return this.names.get(id)!;
  }

  async onReply(request: string, response: Response): Promise<void> {
    const text = await response.text();
    this.disclosed.push(text);
    if (response.status === 202 && !/dryRun|rollout/.test(request)) this.promised.add(JSON.parse(text).id);
    if (response.status >= 400 && response.status !== 504) this.require(JSON.parse(text).remedy, "A remedy", text);
  }

  onStored({ pk, sk }: Key, item: Item | undefined): void {
    this.disclosed.push(item?.body ?? "");
    const record = item && decodeVersioned<{ record: unknown }>(item.body).record;
    if (pk === "resources") this.onResource(sk, record as ResourceRecord | undefined);
    else if (pk === "pause") this.onPause("all", record as Pause | undefined);
    else if (pk === "rollouts" && record) this.order.rollouts.set(sk, record as RolloutRecord);
    else if (pk.startsWith("op-") && record) this.onOperation(record as OperationRecord);
  }

  /** Comes before the write is delivered. */
  onClusterWrite(method: string, path: string): void {
    this.onWrite(`${method} ${path}`, false, undefined);
  }

  onProviderWrite(method: string, path: string): void {
    const creates = method === "POST" && /\/(clusters|mk8s|secret)$/.test(path);
    this.onWrite(`${method} ${path}`, creates, method === "DELETE" ? this.destroyedBy(path) : undefined);
  }

  /** The first host is in every spec, so the cluster comes and goes with it. */
  onHostWrite(host: LoopbackHost, hadK0s: boolean, hasK0s: boolean): void {
    const isWhole = host === this.fleet.hosts[0];
    this.hostWrites++;
    this.onWrite(`change ${host.hostname}`, false, hadK0s && !hasK0s ? { id: idOf(host), isWhole } : undefined);
  }

  private onWrite(write: string, creates: boolean, lost: { id: string; isWhole: boolean } | undefined): void {
    const { invocation, call } = callers.getStore() as Caller;
    const what = `${invocation.name}: ${write}`;
    this.scheduler.note(`  ${what}`);
    const operation = this.operations.get(invocation.operationId ?? "");
    this.require(call && operation && !operation.preview, "Quiet", `${what} is no action of an operation`);
    if (!call || !operation) return;

    // The loop asks before each call, so only a call that it may have asked for by then can still write.
    const predates = (turn: number | undefined) => turn !== undefined && turn <= call.since;
    const ref = keyOf(operation.resource);
    const lostAt = this.lostLeases.get(invocation.runId!);
    const holdsLease = this.resources.get(ref)?.active?.lease.runId === invocation.runId;
    this.require(holdsLease || (invocation.frozenUntil && lostAt && !predates(lostAt)), "One writer", what);
    if (!holdsLease && !write.startsWith("GET")) this.overtaken.add(ref);
    for (const pause of [this.pauses.get(ref), this.pauses.get("all")]) {
      const isInForce = (pause?.until ?? Number.POSITIVE_INFINITY) > this.scheduler.now();
      this.require(!(isInForce && predates(pause?.turn)), "No write while paused", what);
    }
    this.require(
      !predates((call.isFirst || lost ? this.cancels : this.abortions).get(operation.id)),
      "Cancelled",
      what,
    );

    this.require(!creates || operation.type === "apply", "No surprise", `${what} creates unattended`);
    if (lost) this.judgeDestruction(operation, lost, what);
    if (creates || lost?.isWhole) this.order.onTurningPoint(operation, what);
  }

  /** What an approval must name. The pool `web` is in every spec, so it goes only when it has a successor. */
  private destroyedBy(path: string): { id: string; isWhole: boolean } | undefined {
    const [, clusterId, poolId] = /\/clusters\/([^/]+)(?:\/node_pools\/([^/]+))?/.exec(path) ?? [];
    if (poolId) {
      const pools = this.digitalOcean.clusters().flatMap(({ node_pools }) => node_pools);
      return pools.some(({ id, name }) => id === poolId && name === "jobs")
        ? { id: poolId, isWhole: false }
        : undefined;
    }
    const [, kind, name] = /\/(mk8s|secret)\/([^/]+)$/.exec(path) ?? [];
    const id = clusterId ?? (kind && this.controlPlane.get(kind as "mk8s" | "secret", name!)?.id);
    return id ? { id, isWhole: true } : undefined;
  }

  private judgeDestruction(operation: OperationRecord, lost: { id: string; isWhole: boolean }, what: string): void {
    const { type, resource, desired } = operation;
    const isApproved = this.approvals.some(({ uid, generation, actions }) => {
      if (uid !== resource.uid) return false;
      if (desired.approval?.actions === "all") return actions.includes(`expire:${desired.policy.ttl}`);
      return generation === resource.generation && actions.some((key) => key.includes(lost.id));
    });
    this.require(isApproved && isSubmission(type), "No surprise", `${what} is not approved`);
    this.require(!(lost.isWhole && desired.policy.protect), "No surprise", `${what} is against protect`);
  }

  private onOperation(operation: OperationRecord): void {
    const { id, outcome } = operation;
    if (outcome && !this.operations.get(id)?.outcome) {
      this.scheduler.note(`  ${this.nameOf(id)} ${outcome.state}: ${outcome.message}`);
    }
    this.operations.set(id, operation);
    if (outcome?.state === "Failed") this.require(outcome.failure?.remedy, "A remedy", outcome.message);
  }

  private onPause(scope: string, pause: Pause | undefined): void {
    if (pause === undefined) this.pauses.delete(scope);
    else if (pause.since !== this.pauses.get(scope)?.since)
      this.pauses.set(scope, { ...pause, turn: this.scheduler.turn });
  }

  private onResource(ref: string, resource: ResourceRecord | undefined): void {
    const { turn } = this.scheduler;
    const before = this.resources.get(ref);
    const newlyQueued = resource?.queued?.id !== before?.queued?.id && this.operations.get(resource?.queued?.id ?? "");
    if (resource && newlyQueued) this.order.onQueued(newlyQueued, resource);
    if (resource) this.resources.set(ref, resource);
    else this.resources.delete(ref);
    this.order.onResource(resource);
    if (before && resource) this.judgeRecord(before, resource);
    this.onPause(ref, resource?.pause);

    const [held, holder] = [before?.active?.lease, resource?.active?.lease.runId];
    if (held?.runId && held.runId !== holder) {
      this.lostLeases.set(held.runId, turn);
      const isGivenUp = callers.getStore()?.invocation.runId === held.runId;
      this.require(
        isGivenUp || held.expiresAt <= this.scheduler.now(),
        "One writer",
        `a live lease on ${ref} is taken`,
      );
    }
    if (resource === undefined) {
      this.scheduler.note(`  ${ref} is forgotten`);
      return;
    }

    const { queued, active, status } = resource;
    if (active) this.claimed.add(active.id);
    if (status.phase === "Failed") this.require(status.failure?.remedy, "A remedy", status.message);
    if (queued && queued.id !== before?.queued?.id)
      this.onQueued(ref, this.operations.get(queued.id)!, !!queued.cancel);
    for (const ticket of [active, queued]) {
      if (!ticket?.cancel) continue;
      if (!ticket.cancel.now) this.abortions.delete(ticket.id);
      else if (!this.abortions.has(ticket.id)) this.abortions.set(ticket.id, turn);
      if (!this.cancels.has(ticket.id)) this.cancels.set(ticket.id, turn);
    }
    const [latest, asked] = [queued ?? active, this.asked.get(ref)];
    if (asked && latest?.cancel && isSubmission(latest.type)) {
      asked.isCancelled = true;
      this.revoked.add(ref);
    }

    const { desired, expiry } = resource;
    if (desired.intent !== "apply" || desired.policy.ttl !== expiry?.ttl) this.announced.delete(ref);
    else if (expiry?.announcedAt !== before?.expiry?.announcedAt) this.announced.add(ref);
  }

  private judgeRecord(before: ResourceRecord, after: ResourceRecord): void {
    const { name: request } = callers.getStore()!.invocation;
    const asked = ({ desired: { intent, revision, labels, policy, set } }: ResourceRecord) =>
      JSON.stringify([intent, revision, labels, policy, set]);
    if (request.endsWith(AFTER_NO_CHANGES)) {
      this.require(asked(before) === asked(after), "The whole truth", `"no changes" was planned for ${request}`);
    }
    const isProtected = ({ applied }: ResourceRecord) =>
      applied && decodeVersioned<Resource>(this.documents.get(applied.revision)!).policy.protect;
    if (before.applied?.revision === after.applied?.revision || !isProtected(before) || isProtected(after)) return;
    const isApproved = this.approvals.some(({ uid, actions }) => uid === before.uid && actions.includes("unprotect"));
    this.require(isApproved, "No surprise", `${keyOf(before)} loses its protection without approval`);
  }

  private onQueued(ref: string, operation: OperationRecord, isCancellation: boolean): void {
    const { id, type, resource, requestedBy } = operation;
    const by = callers.getStore()!.invocation.name;
    this.scheduler.note(`  ${this.nameOf(id)} is queued: ${type} ${ref}, generation ${resource.generation}, by ${by}`);
    this.require(!this.claimed.has(id), "Nothing twice or unowned", `${this.nameOf(id)} is queued after it has run`);
    this.queued.add(id);
    const isExpiry = requestedBy === "policy.ttl";
    if (isExpiry) this.require(this.announced.has(ref), "No surprise", `${ref} expires without notice`);
    if (isExpiry || by === "advanceRollout" || by.startsWith("POST /v1/approvals")) this.revoked.delete(ref);
    const isRevoked = isSubmission(type) && !isCancellation && operation.desired.approval && this.revoked.has(ref);
    this.require(!isRevoked, "Cancelled", `${this.nameOf(id)} has the approval of a cancelled change`);
    if (/^(PUT|DELETE) \/v1\/resources/.test(by) || by === "advanceRollout" || isExpiry) {
      this.asked.set(ref, { operation, isCancelled: false });
    } else if (isSubmission(type) && !isCancellation) {
      this.require(!this.asked.get(ref)?.isCancelled, "Cancelled", `${by} takes ${ref} up again`);
    }
  }
}
