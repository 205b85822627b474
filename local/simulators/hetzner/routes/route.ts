import * as z from "zod";
import { showsIn } from "../../faults.ts";
import type { ApiRequest } from "../../http.ts";
import { ok, orNotFound, type SimulatedReply } from "../../reply.ts";
import { known } from "../catalog.ts";
import { invalid, parse, refusal } from "../errors.ts";
import type { HetznerDurations, HetznerSettings } from "../options.ts";
import type { Rack } from "../rack.ts";
import {
  type ActionRecord,
  type Collection,
  type Collections,
  isSelected,
  type Project,
  type Records,
  type Stored,
} from "../state.ts";

export interface World {
  project: Project;
  settings: HetznerSettings;
  rack: Rack;
  soldOut: string[];
  now: number;
  nextId(): number;
}
export type Call = World & ApiRequest;

export interface Route {
  method: "GET" | "POST" | "DELETE";
  path: string;
  /** Synchronous, so that no request sees another's work half done. */
  handle(call: Call): SimulatedReply;
}

export function route(method: Route["method"], path: string, handle: Route["handle"]): Route {
  return { method, path: `/v1${path}`, handle };
}

export const created = (body: object): SimulatedReply => ({ status: 201, body });
export const NO_CONTENT: SimulatedReply = { status: 204 };
const timeOf = (time: number): string => new Date(time).toISOString().replace(/\.\d+/, "");

const count = z.coerce.number().int().min(1);
const listQuery = z.object({
  page: count.default(1),
  per_page: count.default(25),
  name: z.string().optional(),
  label_selector: z.string().default(""),
});

/** Answers with a page of the items that the query selects. */
export function paged<T extends { name: string; labels?: Stored["labels"] }>(
  { url }: Call,
  key: string,
  all: T[],
  describe: (item: T) => object = (item) => item,
): SimulatedReply {
  const { page, name, label_selector, ...query } = parse(listQuery, Object.fromEntries(url.searchParams));
  const items = all.filter(
    (item) => (name ?? item.name) === item.name && isSelected(label_selector, { labels: item.labels ?? {} }),
  );
  const per_page = Math.min(query.per_page, 50);
  const last_page = Math.max(1, Math.ceil(items.length / per_page));
  const neighbours = { previous_page: page > 1 ? page - 1 : null, next_page: page < last_page ? page + 1 : null };
  return ok({
    [key]: items.slice((page - 1) * per_page, page * per_page).map(describe),
    meta: { pagination: { page, per_page, ...neighbours, last_page, total_entries: items.length } },
  });
}

const recordsOf = <C extends Collection>(project: Collections, collection: C): Records[C][] => project[collection];

/** The one in the path. */
export function find<C extends Collection>({ project, params, settings, now }: Call, collection: C): Records[C] {
  const isShown = ({ createdAt }: Stored): boolean => showsIn(settings.lag, "reads", createdAt, now);
  return orNotFound(
    recordsOf(project, collection).find((record) => String(record.id) === params.id && isShown(record)),
  );
}

/** The one in the path, if no action is under way on it. */
export function findUnlocked<C extends Collection>(call: Call, collection: C): Records[C] {
  const record = find(call, collection);
  if (isLocked(call, record)) throw refusal(423, "locked", "the resource is locked by a running action");
  return record;
}

export const isLocked = ({ now, rack }: World, record: Stored): boolean =>
  now < record.lockedUntil || rack.isBusy(record);

/** An ID or a name. */
export const reference = z.union([z.string(), z.int()]);

/** One that a field of the body names. */
export function named<T extends { id: number; name: string }>(items: T[], field: string, wanted: string | number): T {
  const found = items.find(known(wanted));
  if (!found) throw invalid(field, `${wanted} was not found`);
  return found;
}

export function readRoutes<C extends Collection>(
  collection: C,
  describe: (world: World, record: Records[C]) => object,
): Route[] {
  return [
    route("GET", `/${collection}`, (call) => {
      const shown = recordsOf(call.project, collection).filter(({ createdAt }) =>
        showsIn(call.settings.lag, "lists", createdAt, call.now),
      );
      return paged(call, collection, shown, (record) => describe(call, record));
    }),
    route("GET", `/${collection}/:id`, (call) =>
      ok({ [collection.slice(0, -1)]: describe(call, find(call, collection)) }),
    ),
  ];
}

const LABEL = "[a-zA-Z0-9]([\\w.-]{0,61}[a-zA-Z0-9])?";
const namedBody = z.object({
  name: z.string().min(1).max(128),
  labels: z
    .record(
      z.string().regex(new RegExp(`^(?!hetzner\\.cloud/)([a-z0-9.-]+/)?${LABEL}$`)),
      z.string().regex(new RegExp(`^(${LABEL})?$`)),
    )
    .default({}),
});

/** What every new record starts with. */
export function newRecord(world: World, others: Stored[], body: unknown): Stored {
  const { name, labels } = parse(namedBody, body);
  if (others.some((other) => other.name === name))
    throw refusal(409, "uniqueness_error", "name is already used", { fields: [{ name: "name" }] });
  return { id: world.nextId(), name, labels, createdAt: world.now, lockedUntil: 0 };
}

export const describeStored = ({ id, name, labels, createdAt }: Stored) => ({
  id,
  name,
  labels,
  created: timeOf(createdAt),
});

/** Locks the record for as long as the action takes, and gives the action as a reply shows it. */
export function startAction(
  world: World,
  [type, record]: [type: string, record: Stored],
  command: string,
  duration: keyof HetznerDurations = "change",
  failure?: string,
): object {
  const endsAt = world.now + world.settings.durations[duration] * 1000;
  const action = {
    id: world.nextId(),
    command,
    resource: { id: record.id, type },
    startedAt: world.now,
    endsAt,
    failure,
  };
  record.lockedUntil = endsAt;
  world.project.actions.push(action);
  return describeAction(world, action);
}

export function describeAction(
  { now, rack }: World,
  { id, command, resource, startedAt, endsAt, failure }: ActionRecord,
): object {
  const common = { id, command, resources: [resource], started: timeOf(startedAt) };
  if (now < endsAt || rack.isBusy(resource))
    return { ...common, status: "running", progress: 0, finished: null, error: null };
  const error = failure ? { code: "action_failed", message: failure } : null;
  return { ...common, status: error ? "error" : "success", progress: 100, finished: timeOf(endsAt), error };
}
