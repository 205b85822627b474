import type { Readable } from "node:stream";
import type { Operation, Page, Phase, ServiceInfo, UploadGrant, UploadRequest } from "../../schemas/api/bodies.ts";
import type { Condition } from "../../schemas/api/conditions.ts";
import type { Failure } from "../../schemas/api/problem.ts";
import type { Kind, Ref } from "../../schemas/kinds/registry.ts";
import type { CredentialRef } from "../../schemas/kinds/vendors.ts";
import type { Worker } from "../../schemas/workers.ts";
import type { AccessTask } from "./access/ports.ts";
import type { Answer, Question } from "./access/questions.ts";
import type { Collectable, GcStore, GcTask } from "./gc/ports.ts";
import type { TestQuestion } from "./notifications/requests.ts";
import type { OperationRecord, Pause, ResourceRecord } from "./records.ts";
import type { RolloutRecord } from "./rollouts/records.ts";
import type { SharedRead } from "./sharing/reads.ts";
import type { Turns } from "./sharing/turns.ts";
import type { Journal } from "./store/journal.ts";

export interface Clock {
  now(): number;
  sleep(milliseconds: number): Promise<void>;
}

export type LogFields = Record<string, string | number | boolean | undefined>;

export interface Log {
  info(message: string, fields?: LogFields): void;
  error(message: string, fields?: LogFields): void;
}

/**
 * Receives the stored record and returns what to store: the same object for no write, or undefined to delete. It is
 * called again, with the newer record, if someone else wrote in between.
 */
export type Transition<T> = (current: T | undefined) => T | undefined | Promise<T | undefined>;

export interface Records<Key, T> {
  get(key: Key): Promise<T | undefined>;
  /** Returns what is stored afterwards. With `seen`, a record that this store gave, the first try needs no read. */
  update(key: Key, transition: Transition<T>, seen?: T): Promise<T | undefined>;
}

export interface NamedRecords<T> extends Records<string, T> {
  /** Those whose key has the prefix, but for damaged ones. */
  list(prefix: string, cursor: string | undefined): Promise<Page<T>>;
}

/** The resources that use or serve another, by their newest or their applied spec, or whose change to a set is open. */
export type IndexKey = `${"uses" | "serves" | "open"}/${string}`;

/** Is told of each record that cannot be read, which is then left out. Without one, such a record fails the call. */
export type OnUnreadable = (name: string, error: unknown) => void;

export interface Store {
  serviceId(): Promise<string>;
  /** When sweeps last reached the end of the resources. */
  sweeps: Records<"latest", { at: number; before?: number | undefined }>;
  pause: Records<"service", Pause>;
  /** For what a feature or a provider keeps apart from the resources' records. */
  recordsNamed<T>(partition: string): NamedRecords<T>;
  resources: Records<Ref, ResourceRecord> & {
    list(options: {
      kind?: Kind | undefined;
      cursor?: string | undefined;
      onUnreadable?: OnUnreadable | undefined;
    }): Promise<Page<ResourceRecord>>;
    /** Those of the named resources that exist. */
    getAll(refs: string[], onUnreadable?: OnUnreadable): Promise<ResourceRecord[]>;
    listBy(key: IndexKey, onUnreadable?: OnUnreadable): Promise<ResourceRecord[]>;
    /** Adds the index entries that a record lacks, as after it was put back from a backup. */
    reindex(resource: ResourceRecord): Promise<void>;
  };
  operations: Records<string, OperationRecord> & {
    /** Newest first, without previews. It may lag behind the latest writes. */
    listFor(ref: Ref, cursor?: string): Promise<Page<OperationRecord>>;
  };
  /** Who is to be woken when a change ends, by `BLOCKER/WAITER`. These three expire after a day. */
  waiters: NamedRecords<Ref>;
  sharedReads: Records<string, SharedRead>;
  turns: Records<string, Turns>;
  journal: Journal;
  gc: GcStore;
  rollouts: Records<string, RolloutRecord> & {
    /** Without damaged records, whose rollouts cannot go on and must not hold up everything else. */
    list(cursor: string | undefined): Promise<Page<RolloutRecord>>;
  };
  /** Immutable JSON, addressed by its digest. */
  documents: {
    put(document: unknown): Promise<string>;
    get<T>(digest: string): Promise<T>;
  };
}

/** Files that people upload, addressed by their digest. They are kept apart from the service's own documents. */
export interface Uploads extends Collectable {
  has(digest: string): Promise<boolean>;
  open(digest: string): Promise<Readable>;
  /** The target must refuse any bytes but those with that digest. */
  grant(request: UploadRequest): Promise<NonNullable<UploadGrant["target"]>>;
}

/** Archives of clusters. They are filed by name, so that they outlive the resource. */
export interface Backups {
  list(ref: Ref): Promise<{ id: string; size: number }[]>;
  /** Stores it whole, or not at all if `bytes` fails. */
  put(ref: Ref, id: string, bytes: Readable): Promise<void>;
  open(ref: Ref, id: string): Promise<Readable>;
  /** A URL from which a person can download it, for a short while. */
  link(ref: Ref, id: string): Promise<string>;
  delete(ref: Ref, id: string): Promise<void>;
}

export interface Vault {
  get(name: string): Promise<string | undefined>;
  has(name: string): Promise<boolean>;
  /** Leaves an existing value as it is. */
  create(name: string, value: string): Promise<void>;
  put(name: string, value: string): Promise<void>;
  delete(name: string): Promise<void>;
  /** The names below `prefix`, without it. */
  list(prefix: string): Promise<string[]>;
}

export interface RunInput {
  operationId: string;
  /** Names the execution, and holds the lease. */
  runId: string;
}

/** Resources that share a kind and a credential, and so can be observed together. */
export interface Batch {
  worker: Worker;
  kind: Kind;
  /** Many names are passed as a document. */
  names: string[] | { document: string };
  madeAt: number;
  /** Whoever asked for the check, if it was not the schedule. */
  requestedBy?: string | undefined;
}

/**
 * A sweep starts at the first resource, at `cursor`, or with given batches: the rest of a long check, or those that
 * someone asked for.
 */
export interface SweepStart {
  cursor?: string;
  rest?: Batch | GcTask | AccessTask | Batch[];
}

export interface RolloutRun {
  rolloutId: string;
  /** Names the execution, and holds the lease. */
  runId: string;
  /** The run that hands its lease on to this one, because its history is full. */
  replaces?: string | undefined;
}

export interface Workflows {
  startReconcile(input: RunInput): Promise<void>;
  /** Carries a sweep on in a new execution. */
  startSweep(input: SweepStart): Promise<void>;
  startRollout(input: RolloutRun): Promise<void>;
  startNotifier(input: { notifyAt: number }): Promise<void>;
  /** Where people can see a run and its logs. */
  linksTo?(run: RunInput): Operation["links"];
}

/** A resource has come to a phase that someone may want to act on. */
export interface PhaseEvent extends Ref {
  phase: Phase;
  generation: number;
  message: string;
  labels: Record<string, string>;
  operationId?: string | undefined;
  code?: string | undefined;
  remedy?: string | undefined;
  conditions: Condition[];
  /** If set, the event warns that `policy.ttl` is about to have the resource deleted. */
  expiresAt?: string | undefined;
}

/** A rollout has ended by itself, or waits for someone. */
export interface RolloutEvent extends Partial<Pick<Failure, "code" | "message" | "remedy">> {
  rolloutId: string;
  state: "Halted" | "Succeeded" | "AwaitingApproval" | "AwaitingPromotion" | "Expired";
  wavesDone: number;
  waves: number;
  requestedBy: string;
}

/** Someone has read a cluster's stored admin credential. */
export interface BreakGlassEvent extends Ref {
  person: string;
  message: string;
  labels: Record<string, string>;
}

/** A dead machine is about to be replaced, under a standing approval. */
export interface HealingEvent extends Ref {
  machine: string;
  message: string;
  labels: Record<string, string>;
  operationId: string;
}

export type ServiceEvent = PhaseEvent | RolloutEvent | BreakGlassEvent | HealingEvent;

export type Metric = "OperationsSucceeded" | "OperationsFailed" | "SweepsCompleted" | "ChecksFailed";

export interface Telemetry {
  count(metric: Metric): void;
  publish(event: ServiceEvent): Promise<void>;
}

/** The machine that an embedded service runs on, as far as specs may use it. */
export interface LocalMachine {
  agentSocket: string | undefined;
  searchPath: string | undefined;
}

/** Everything that the engine needs from outside. Entry points put it together. */
export interface Ports {
  mode: ServiceInfo["mode"];
  clock: Clock;
  log: Log;
  store: Store;
  uploads: Uploads;
  backups: Backups;
  vault: Vault;
  workflows: Workflows;
  /** Calls a worker, and waits for it. Only the API may. */
  askWorker(worker: Worker, question: Question | TestQuestion, signal: AbortSignal): Promise<Answer>;
  /** Only a deployed service has it. */
  telemetry?: Telemetry;
  /** Only an embedded service has it. */
  machine?: LocalMachine | undefined;
  /** An embedded service that a command started: it has no sweep, and ends once it is idle. */
  isShortLived?: boolean | undefined;
  /** A credential from the service's own settings, which wins over a stored one. */
  presetCredential?(credential: CredentialRef): string | undefined;
}
