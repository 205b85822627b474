import { SECOND } from "../../../engine/clock.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import { type ActContext, type ActResult, type Attempt, DONE } from "../../../engine/provider.ts";
import { ownerChanged } from "../../../engine/toolkit/ownership.ts";
import type { DigitalOcean } from "../../../vendors/digitalocean/client.ts";
import { markTag } from "../../../vendors/digitalocean/mark.ts";
import type { Cluster } from "../../../vendors/digitalocean/wire.ts";
import { isCreatePending, notShownYet, sendRecordedCreate } from "../../../vendors/pending-creates.ts";
import { named } from "../differences.ts";
import type { DoksMemo, DoksTarget } from "../model.ts";
import type { NamedSpec } from "../settings.ts";
import { markOn, withVisibleTags } from "../tags.ts";

/** After this, a write that still does not show is left to the next plan, which names the field. */
const SHOWING_SECONDS = 30;
const LONGEST_POLL_SECONDS = 90;

/** What the actions of a step leave for each other. */
export interface DoksStep {
  /** With the memo as it has been stored. */
  target: DoksTarget;
  /** The cluster as its creation last read it, which saves the next action a request. */
  justMade?: Cluster | undefined;
}

/** One call of one action. */
export class DoksSession {
  readonly target: DoksTarget;
  readonly mark: string;

  constructor(
    readonly api: DigitalOcean,
    readonly context: ActContext<DoksMemo>,
    readonly step: DoksStep,
    readonly attempt: Attempt,
  ) {
    this.target = step.target;
    this.mark = markTag(step.target.mark);
  }

  get spec(): NamedSpec {
    const { goal } = this.target;
    if (goal.intent !== "apply") throw new Error("A change was planned without a spec.");
    return named(this.target, goal.spec);
  }

  get memo(): DoksMemo | undefined {
    return this.target.memo;
  }

  get clusterId(): string | undefined {
    return this.memo?.clusterId;
  }

  async remember(change: (memo: DoksMemo) => DoksMemo): Promise<void> {
    await this.context.remember(change);
    this.target.memo &&= change(this.target.memo);
  }

  /** Whether a cluster that was asked for may still appear. */
  get isCreatePending(): boolean {
    return isCreatePending(this.memo?.askedAt, this.context.clock.now());
  }

  /** Sends a create or an adoption, after recording when. */
  acquire<T>(request: () => Promise<T>): Promise<T> {
    const times = { before: this.memo?.askedAt, now: this.context.clock.now() };
    return sendRecordedCreate((askedAt) => this.remember((memo) => ({ ...memo, askedAt })), times, request);
  }

  /** The cluster with this resource's mark, from the list, which may lag. */
  async listed(): Promise<Cluster | undefined> {
    return (await this.api.listClusters()).find(
      (cluster) => markOn(cluster) === this.mark && cluster.status.state !== "deleting",
    );
  }

  /** Undefined if the cluster is gone. Throws while it may only be too new to show. */
  async find(id: string): Promise<Cluster | undefined> {
    const cluster = await this.api.getCluster(id);
    if (cluster === undefined && id === this.clusterId && this.isCreatePending)
      throw notShownYet("DigitalOcean", "a cluster");
    return cluster;
  }

  async clusterWhoeverOwnsIt(id = this.clusterId): Promise<Cluster> {
    const cluster = id === undefined ? undefined : await this.find(id);
    if (cluster && cluster.status.state !== "deleting") return withVisibleTags(cluster);
    throw new SlipwayError("ClusterVanished", "The cluster was deleted while Slipway was working on it.", {
      remedy: "Apply it again to recreate it, or delete it.",
    });
  }

  async cluster(): Promise<Cluster> {
    return this.owned(await this.clusterWhoeverOwnsIt());
  }

  /** A service whose cluster has been taken over stops writing, even in the middle of an operation. */
  owned(cluster: Cluster): Cluster {
    if (markOn(cluster) === this.mark) return cluster;
    throw ownerChanged(`cluster ${cluster.name}`);
  }

  /** How long ago this action's write was sent, if it was. */
  get secondsSinceWrite(): number | undefined {
    const { checkpoint } = this.attempt;
    return checkpoint === undefined ? undefined : (this.context.clock.now() - Number(checkpoint)) / SECOND;
  }

  /** Reads may show the old state for a while after a write, which is no reason to send it again. */
  async writeOnce(write: () => Promise<void>, note = "accepted by DigitalOcean"): Promise<ActResult> {
    if (this.secondsSinceWrite !== undefined) return this.wait(note);
    await write();
    return this.wait(note, String(this.context.clock.now()));
  }

  /** Writes once, and waits briefly for the change to show. If it does not, the next plan reports it. */
  async writeAndWatch(write: () => Promise<void>): Promise<ActResult> {
    return (this.secondsSinceWrite ?? 0) > SHOWING_SECONDS ? DONE : await this.writeOnce(write);
  }

  /**
   * Polls less often as time passes, and as the token gets busier. That needs no agreement between processes: 50 polls
   * at the longest interval make 2,000 requests of the 5,000 that an hour allows.
   */
  wait(note: string, checkpoint = this.attempt.checkpoint): ActResult {
    const byLoad = Math.min(this.api.requestsInLastHour / 10, LONGEST_POLL_SECONDS);
    return { status: "waiting", retryAfterSeconds: Math.max(this.#byAge, byLoad), note, checkpoint };
  }

  /** Before a poll that is shared, or is the first, and so need not spare a busy token. */
  waitBriefly(note: string): ActResult {
    return { status: "waiting", retryAfterSeconds: this.#byAge, note };
  }

  get #byAge(): number {
    return Math.min(Math.max(this.attempt.elapsedSeconds / 2, 1), 30);
  }
}
