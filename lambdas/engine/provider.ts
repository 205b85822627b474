import type { Readable } from "node:stream";
import type * as z from "zod";
import type { Claim } from "../../schemas/api/bodies.ts";
import type { Condition } from "../../schemas/api/conditions.ts";
import type { Action, Cost } from "../../schemas/api/plan.ts";
import type { Problem } from "../../schemas/api/problem.ts";
import type { QueryInput, QueryName, QueryOutput } from "../../schemas/api/queries.ts";
import type { Secret } from "../../schemas/kinds/fields.ts";
import type { IgnoredPath } from "../../schemas/kinds/ignore.ts";
import type { Kind, SpecOf } from "../../schemas/kinds/registry.ts";
import type { ClusterAccess } from "./access/ports.ts";
import { SlipwayError } from "./errors.ts";
import type { Clock } from "./ports.ts";
import type { KubeconfigInfo } from "./records.ts";

/** Goes on everything that a provider creates, so that it can be found again and is never taken for another's. */
export interface Mark {
  serviceId: string;
  resourceId: string;
}

export type Goal<Spec = unknown> =
  | { intent: "apply"; spec: Spec; claim?: Claim | undefined }
  /** `lastSpec` has the settings for deletion. It may never have been applied. */
  | { intent: "delete"; spec?: undefined; lastSpec: Spec }
  | { intent: "orphan"; spec?: undefined };

export interface Target<Spec = unknown, Memo = unknown> {
  name: string;
  mark: Mark;
  goal: Goal<Spec>;
  memo: Memo | undefined;
  kubeconfig: KubeconfigInfo | undefined;
  /** The fields that keep their live values, once what holds them exists. */
  ignored?: IgnoredPath[] | undefined;
  /** Those among them that the goal's own revision lists. */
  ignoredBySpec?: IgnoredPath[] | undefined;
  /** The outputs of the resources that the spec takes some from. One that has yet to be applied is left out. */
  inputs?: Record<string, Record<string, unknown>> | undefined;
  /** In a preview, what it depends on and is about to be applied first. */
  alongWith?: string[] | undefined;
}

export interface ObservedCondition extends Pick<Condition, "type" | "status" | "reason" | "message"> {
  /** Since when it has had this status, if the resource itself tells. */
  since?: number | undefined;
  /** Something is on its way, such as a node that joins. That is no fault, but an apply waits for it. */
  isSettling?: boolean | undefined;
  /** It is Unknown only for now, and turns True or False in a bounded time. A soak waits to see which. */
  isUndecided?: boolean | undefined;
}

/** A resource that exists, and has just been planned for. */
export interface Inspection extends Pick<Target, "name" | "mark"> {
  plan: ProviderPlan;
  /** The types of its conditions that have been True at some time. */
  everTrue: string[];
  context: ObserveContext;
}

export interface Observed<Facts = unknown> {
  presence: "present" | "absent";
  facts: Facts;
}

export interface CheckHint {
  /** The schedule skips the resource for this long, because looking again would do harm. */
  skipSeconds?: number | undefined;
}

/** A failed read is never "absent". */
export interface Unreadable {
  presence: "unreadable";
  error: SlipwayError;
  /** Set if the error is normal for a while, as with a host that is booting. Even a preview then waits. */
  expected?: { summary: string; seconds: number; everySeconds: number } | undefined;
}

export type Observation<Facts = unknown> = (Observed<Facts> | Unreadable) & CheckHint;

export interface PlannedAction<Input = unknown> extends Action {
  /** What `act` needs. It is stored with the plan, so it holds no secret. */
  input: Input;
  /** How long the action may keep asking to be called again. */
  timeoutSeconds: number;
  /** Runs under every drift policy, and is not drift. */
  upkeep?: boolean;
  /** Puts the ownership mark on something that Slipway did not make. Only upkeep runs in the same operation. */
  adopts?: boolean;
  /** Destroys the resource in order to make it anew, which `protect` forbids. */
  replaces?: boolean;
  /** Begins to replace its `host`, of which people are told first. */
  heals?: boolean;
  pace?: Pace;
  /** If set, the engine runs the action itself, to start or stop the countdown of `policy.ttl`. */
  countdown?: { ttl: string | undefined };
}

/** The actions with one key, of all resources, start in turn: so many at once, and then one at each interval. */
export interface Pace {
  key: string;
  atOnce: number;
  everySeconds: number;
}

export interface Stage<Input = unknown> {
  actions: PlannedAction<Input>[];
  concurrency?: number;
  /** It can be planned in full only once the stages before it have run. Until then it is shown and approved, and no more. */
  isForecast?: boolean;
}

export interface ProviderPlan<Memo = unknown, Input = unknown> {
  stages: Stage<Input>[];
  /** Stored before the first action runs, which is how intent is recorded. */
  memo: Memo;
  outputs: Record<string, unknown>;
  warnings?: string[];
  /** Only if it changes. */
  monthlyCost?: Cost | undefined;
  /** It may change, and the prices are not known. */
  isCostUnknown?: boolean;
  /** Differences that cannot be acted on. They fail a submission, and show as drift in a check. */
  refusals?: Problem[];
  /** The plan is refused because the object at the provider has another owner, or none. */
  isForeign?: boolean;
  /** What the spec links to and the provider lacks, each named as the resource that would manage it. */
  missing?: string[];
  /** What is unhealthy, where no action would help. */
  degraded?: string | undefined;
  conditions?: ObservedCondition[] | undefined;
  /** The spec asks that an apply not wait for health. */
  skipsWaiting?: boolean;
  /** The spec asks for at least one node at all times. */
  needsNodes?: boolean;
}

export interface ObserveContext {
  clock: Clock;
  /** How long a call may sleep for a rate limit, before it has to give up with a transient error. */
  mostSleepSeconds: number;
  /** In a request to the API, the time at which calls have to give up. */
  answerBy?: number | undefined;
  /** The credential that the targets share. */
  credential(): Promise<string>;
  reveal(secret: Secret): Promise<string>;
  /** Reads once for all the calls of `observe` in a step, as a sweep makes for the pages of one account. */
  once<T>(key: string, read: () => Promise<T>): Promise<T>;
  /** Reads once in so many seconds for all the steps that use the credential. The answer is stored: JSON, and no secret. */
  share<T>(key: string, maxAgeSeconds: number, read: () => Promise<T>): Promise<T>;
  /** Keeps a secret that the provider has come by, such as a join token, out of errors and logs. */
  conceal(value: string): void;
  /** Takes out the secrets that this step has handled. Text that is to be shortened needs this first. */
  redact(text: string): string;
}

export interface ActContext<Memo = unknown> extends ObserveContext {
  remember(change: (memo: Memo) => Memo): Promise<void>;
  storeKubeconfig(kubeconfig: string, info: Omit<KubeconfigInfo, "issuedAt">): Promise<void>;
  dropKubeconfig(): Promise<void>;
  openUpload(digest: string): Promise<Readable>;
}

export interface Attempt {
  /** How long ago the action was first tried. */
  elapsedSeconds: number;
  /** What the last call left for this one. It is lost when an operation is resumed, so it may only save work. */
  checkpoint: string | undefined;
  /** Tells people what is going on during a long call. */
  report(note: string): void;
}

export type ActResult =
  { status: "done" } | { status: "waiting"; retryAfterSeconds: number; note: string; checkpoint?: string };

export const DONE: ActResult = { status: "done" };

/** Performs the actions of one step, which share its connections. */
export interface Actor<Input = unknown> {
  /** Looks before it acts, so that running it twice is harmless. */
  act(input: Input, attempt: Attempt): Promise<ActResult>;
  close?(): void;
}

export interface Provider<Spec = unknown, Memo = unknown, Facts = unknown, Input = unknown> {
  memoSchema: z.ZodType<Memo>;
  /** Reads what exists, for targets that share a credential, and answers in their order. Changes nothing. */
  observe(targets: Target<Spec, Memo>[], context: ObserveContext): Promise<Observation<Facts>[]>;
  /** Pure, so that preview, drift check and apply all share it. */
  plan(target: Target<Spec, Memo>, facts: Facts, now: number): ProviderPlan<Memo, Input>;
  actor(target: Target<Spec, Memo>, context: ActContext<Memo>): Actor<Input>;
  /** Reads conditions that cost too much for every `observe`. It is called for one resource, when no work is left. */
  inspect?(inspection: Inspection): Promise<ObservedCondition[]>;
  /** Reads what a plan would run into, for its warnings. */
  foresee?(inspection: Inspection): Promise<string[]>;
  queries?: Queries<Spec, Memo>;
  tasks?: Record<string, Task<Spec, Memo, Facts, Input>>;
  access?: ClusterAccess<Spec, Memo>;
}

/**
 * Work that is not convergence. It runs in the same loop, under the same lease and approval, until its plan is empty.
 */
export interface Task<Spec = unknown, Memo = unknown, Facts = unknown, Input = unknown> {
  /** The message on success. A task without one, such as a restore, is a change: it ends as an apply does. */
  done?: string;
  /** What it does shows in the outputs, so those of its last plan are stored. */
  refreshesOutputs?: boolean;
  /** What takes the place of the provider's own functions. `request` is as it was stored, so it has to be parsed. */
  prepare(request: unknown): Pick<Provider<Spec, Memo, Facts, Input>, "observe" | "plan" | "actor">;
}

export interface TaskRequest {
  name: string;
  request: unknown;
}

/** A query whose input names a `resource` gets that as its target. */
export type Queries<Spec = unknown, Memo = unknown> = {
  [Name in QueryName]?: Query<Name, Target<Spec, Memo>>["answer"];
};

interface Query<Name extends QueryName, Subject> {
  answer(input: QueryInput<Name>, context: ObserveContext, target?: Subject): Promise<QueryOutput<Name>>;
}

/** Those that one process has. */
export type Providers = Partial<Record<Kind, Provider>>;

/** A provider for each of these kinds, which takes that kind's spec. */
export type ProvidersFor<Kinds extends Kind> = { [K in Kinds]: Provider<SpecOf<K>> };

/**
 * Whether to issue a kubeconfig: there is none, it was made for something else, half its life is over, or the clock has
 * been set back so that its age is unknown.
 */
export function isKubeconfigDue(stored: KubeconfigInfo | undefined, source: string, now: number): boolean {
  if (stored === undefined || stored.source !== source) return true;
  const { issuedAt, expiresAt } = stored;
  return now >= (issuedAt + expiresAt) / 2 || now < issuedAt - (expiresAt - issuedAt) / 4;
}

/** Observes one target after another. A failure that people are told about concerns only its own. */
export async function observeEach<Subject, Facts>(
  targets: Subject[],
  observeOne: (target: Subject) => Promise<Observed<Facts>>,
): Promise<Observation<Facts>[]> {
  const observations: Observation<Facts>[] = [];
  for (const target of targets) {
    try {
      observations.push(await observeOne(target));
    } catch (error) {
      if (!(error instanceof SlipwayError)) throw error;
      observations.push({ presence: "unreadable", error });
    }
  }
  return observations;
}
