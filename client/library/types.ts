import type { Access, Role } from "../../schemas/api/access.ts";
import type { Claim, Operation, ServiceInfo } from "../../schemas/api/bodies.ts";
import type { PlanFile } from "../../schemas/api/plan-file.ts";
import type { Failure } from "../../schemas/api/problem.ts";
import type { Rollout } from "../../schemas/api/rollouts.ts";
import type { Definitions } from "../define.ts";
import type { Kind, KindIn, Reference, Stored, Summary } from "../kinds.ts";

// The published face of `slipway/client`. These declarations may need no package but zod, and none of Node's types.

export interface CallOptions {
  /** Ends the call with an `Interrupted` error. The service carries on with what it has accepted. */
  signal?: AbortSignal | undefined;
  onProgress?: ((event: Progress) => void) | undefined;
}

/** With none of these, the service is found as the CLI finds it. `signal` and `onProgress` hold for every call. */
export interface ConnectOptions extends CallOptions {
  /** One that `slipway context add` has saved. */
  context?: string | undefined;
  stack?: string | undefined;
  endpoint?: string | undefined;
  /** The folder of an embedded service, which is started if need be. */
  home?: string | undefined;
  region?: string | undefined;
  profile?: string | undefined;
  /** For an `endpoint` that is not AWS's. */
  token?: string | undefined;
}

export type Progress =
  /** A preview or a change has begun, advanced or ended. */
  | { type: "operation"; ref: string; operation: Operation }
  /** Every preview has ended, and nothing has been changed yet. */
  | { type: "planned"; results: Result[] }
  | { type: "uploading"; path: string; size: number }
  | { type: "rollout"; rollout: Rollout }
  | { type: "warning"; message: string };

/** How the work on one resource ended: its operation, or the failure of a request that never became one. */
export type Result =
  Operation | { resource: { kind: Kind; name: string }; state: "Failed"; message: string; failure: Failure };

export interface PlanOptions extends CallOptions {
  /** Takes only the resources whose labels match, such as `env=prod`. */
  selector?: string | undefined;
  set?: string | undefined;
  /** Deletes the members of `set` that are not among the resources. */
  prune?: boolean | undefined;
  skipUnreachable?: boolean | undefined;
  /** Such as `["env=staging", "25%", "100%"]`, in place of a RolloutPolicy. `false` changes everything at once. */
  waves?: string[] | false | undefined;
  soak?: string | undefined;
  /** The IDs of rollouts to go ahead of. */
  overrideRollout?: string[] | undefined;
  claim?: Claim | undefined;
  /** Logs in to hosts with the service's own SSH key. */
  serviceKey?: boolean | undefined;
  /** Agrees to sending the private keys that specs name to a remote service. */
  sendKey?: boolean | undefined;
}

export interface WaitOptions extends CallOptions {
  /** `false` returns once the service has accepted the work. */
  wait?: boolean | undefined;
}

export interface ChangeOptions extends WaitOptions {
  /** Why, for the history. The default is the commit's subject. */
  message?: string | undefined;
}

export interface SubmitOptions extends ChangeOptions {
  /** Waits for no window. It needs a `message`. */
  now?: boolean | undefined;
}

export interface ApplyOptions extends PlanOptions, SubmitOptions {
  /** Approves the plan's destructive actions. */
  allowDestructive?: boolean | undefined;
  /** A plan's `saved`. Applies exactly that, with the options that it was made with, or nothing. */
  savedPlan?: PlanFile | undefined;
}

export interface DeleteOptions extends SubmitOptions {
  /** Forgets the resources, and leaves them running. */
  orphan?: boolean | undefined;
}

export interface Skipped {
  ref: string;
  message: string;
}

export interface Plan {
  hasChanges: boolean;
  /** A preview for each resource, with its actions in `plan`. */
  results: Operation[];
  /** Empty unless it goes in waves. */
  waves: { selector: string; soak: string; gate?: "manual" | undefined; resources: string[] }[];
  skipped: Skipped[];
  /** Plain JSON, with no spec in it. */
  saved: PlanFile;
}

/** Of work that has not failed. A failure is thrown, as an `OperationError`. */
export interface Outcome {
  state: "Succeeded" | "AwaitingApproval" | "AwaitingPromotion" | "AwaitingWindow" | "Running";
  /** An operation for each resource. With a rollout, the previews. */
  results: Operation[];
  /** The operations that have stopped for `approve`. */
  awaiting: Operation[];
  rollout?: Rollout | undefined;
  skipped: Skipped[];
}

export interface ListOptions<K extends Kind> extends CallOptions {
  kind?: K | undefined;
  /** Such as `env in (staging,prod),!legacy`. */
  selector?: string | undefined;
}

export interface WatchOptions<K extends Kind> extends ListOptions<K> {
  name?: string | undefined;
}

/** `DELETED` also stands for a resource that no longer matches. */
export interface WatchEvent<K extends Kind = Kind> {
  type: "ADDED" | "MODIFIED" | "DELETED";
  resource: Summary<K>;
}

export interface Client {
  readonly service: ServiceInfo;
  readonly rollouts: Rollouts;
  readonly access: ClusterAccess;

  /** Shows what `apply` would do. */
  plan(resources: Definitions, options?: PlanOptions): Promise<Plan>;
  /** Validates, plans and applies. It stops at whatever needs approval, and at a rollout's gate. */
  apply(resources: Definitions, options?: ApplyOptions): Promise<Outcome>;
  /** Given an operation, approves just its plan, and refuses if another change has come since. */
  approve(change: Operation | Reference, options?: ChangeOptions): Promise<Outcome>;
  /** Destroys resources without asking, each after those that use it. One that is gone already is passed over. */
  delete(resources: Reference | readonly Reference[], options?: DeleteOptions): Promise<Outcome>;
  get<const R extends Reference>(resource: R, options?: CallOptions): Promise<Stored<KindIn<R>>>;
  list<K extends Kind = Kind>(options?: ListOptions<K>): Promise<Summary<K>[]>;
  /** Gives an `ADDED` for each resource, and then the changes, until the loop is left. */
  watch<K extends Kind = Kind>(options?: WatchOptions<K>): AsyncIterable<WatchEvent<K>>;
  /** Lets an embedded service end. A program that is about to exit need not call it. */
  close(): void;
}

export interface Rollouts {
  /** Newest first. */
  list(options?: CallOptions): Promise<Rollout[]>;
  get(id: string, options?: CallOptions): Promise<Rollout>;
  /** Follows it until it ends or needs someone, and gives it in whatever state that is. */
  watch(id: string, options?: CallOptions): Promise<Rollout>;
  /** Approves the destructive actions of its members. */
  approve(id: string, options?: WaitOptions): Promise<Rollout>;
  /** Opens the gate at which it waits. */
  promote(id: string, options?: WaitOptions): Promise<Rollout>;
  cancel(id: string, options?: CallOptions): Promise<Rollout>;
  resume(id: string, options?: WaitOptions): Promise<Rollout>;
}

export interface KubeconfigOptions extends CallOptions {
  /** The default is `admin`. */
  role?: Role | undefined;
  namespace?: string | undefined;
}

export interface AccessOptions extends CallOptions {
  /** Only in this one. */
  cluster?: Reference | undefined;
}

export interface ClusterAccess {
  /** The caller's own, as YAML, which works for an hour. */
  kubeconfig(cluster: Reference, options?: KubeconfigOptions): Promise<string>;
  /** Who holds a credential that has not expired. */
  list(options?: AccessOptions): Promise<Access[]>;
  /** Throws `NotRevoked` if a credential still works afterwards. */
  revoke(whose: { person: string } | { all: true }, options?: AccessOptions): Promise<Access[]>;
}
