import type { Failure } from "../../../schemas/api/problem.ts";
import type { NotifyEvent, NotifyRoute, SecretField } from "../../../schemas/kinds/settings/notify.ts";
import { readAll } from "../listing.ts";
import type { NamedRecords, Store } from "../ports.ts";

/** Where messages go. Its secrets are given by name. */
export interface Receiver extends Partial<Record<SecretField, string | undefined>> {
  id: string;
  to: NotifyRoute["to"];
}

/** What a message says about one resource or rollout. */
export interface Detail {
  subject: string;
  labels?: Record<string, string> | undefined;
  code?: string | undefined;
  message: string;
  remedy?: string | undefined;
  command: string;
}

/** Something that people should know. Reports with the same event and cause can share an incident. */
export interface Report extends Detail {
  event: NotifyEvent;
  cause: string;
}

/** A report of something that was done, which no other record goes on showing. */
export interface Notice {
  id: string;
  at: number;
  report: Report;
  /** The IDs of the receivers whose routes selected it at the time. */
  receivers: string[];
}

/** The reports that a receiver has been told of as one trouble. */
export interface Incident extends Pick<Report, "event" | "cause"> {
  id: string;
  /** The IDs of the subjects that it still applies to. */
  members: string[];
  /** How many subjects it has had. */
  total: number;
  messages: number;
  openedAt: number;
  toldAt: number;
}

export interface Message {
  /** The same in every attempt. */
  id: string;
  type: "incident.opened" | "incident.updated" | "incident.resolved" | "notice" | "test";
  at: number;
  incident: string;
  event?: NotifyEvent | undefined;
  title: string;
  /** How many subjects the incident has had. */
  total: number;
  /** The subjects that the message is about, up to a limit, and the details of the first few. */
  subjects: string[];
  details: Detail[];
}

/** What a receiver has been told and what it is yet to get, in one item so that they change together. */
export interface ReceiverRecord {
  receiver: Receiver;
  /** Counts the changes of `incidents`, so that an older survey cannot undo a newer one. */
  round: number;
  incidents: Incident[];
  outbox: Message[];
  /** While one sender has it, no other sends. */
  leaseUntil?: number | undefined;
  deliveredAt?: number | undefined;
  /** `rejected` has the incidents whose messages it has objected to, since it last answered otherwise. */
  backoff?: { failure: Failure; since: number; attempts: number; retryAt: number; rejected?: string[] } | undefined;
  /** When it was first found without a route. */
  removedAt?: number | undefined;
}

export const newRecord = (receiver: Receiver): ReceiverRecord => ({ receiver, round: 0, incidents: [], outbox: [] });

export const receiversIn = (store: Store): NamedRecords<ReceiverRecord> => store.recordsNamed("notify/receivers");
export const noticesIn = (store: Store): NamedRecords<Notice> => store.recordsNamed("notify/notices");

export function readRecords(store: Store): Promise<ReceiverRecord[]> {
  return readAll((cursor) => receiversIn(store).list("", cursor));
}
