import { isDeepStrictEqual } from "node:util";
import type { ResourceType } from "../kinds.ts";
import type { FieldsEntry, KubeObject } from "../objects.ts";
import {
  dotted,
  type Fields,
  fieldsOf,
  fromFieldsV1,
  isItem,
  isUnder,
  LIST,
  MAP,
  objectOf,
  parentOf,
  toFieldsV1,
} from "./field-paths.ts";
import { refusal } from "./refusals.ts";

export interface Writer extends Pick<FieldsEntry, "manager" | "time" | "subresource"> {
  type: ResourceType;
}

/** Server-side apply: what `live` becomes when the writer says that `config` is all that it cares about. */
export function applied(live: KubeObject | undefined, config: KubeObject, writer: Writer, force: boolean): KubeObject {
  const [have, want] = [managed(live, writer), managed(config, writer)];
  const { own, others } = entriesOf(live, writer, "Apply");
  const changed = new Set([...want.keys()].filter((path) => !isDeepStrictEqual(want.get(path), have.get(path))));
  if (!force) refuseConflicts(others, changed);

  // Others' items keep their places, unless the writer's own have moved.
  const items = (fields: Fields): string[] => [...fields.keys()].filter((path) => isItem(path) && want.has(path));
  const isInOrder = isDeepStrictEqual(items(have), items(want));
  const merged: Fields = new Map([...(isInOrder ? have : want), ...have, ...want]);
  const kept = new Set([...want.keys(), ...others.flatMap(({ fieldsV1 }) => fromFieldsV1(fieldsV1))]);
  for (const path of own) prune(merged, path, kept);

  const parents = new Set([...want.keys()].map(parentOf));
  const owned = [...want.keys()].filter((path) => isItem(path) || !(parents.has(path) || want.get(path) === LIST));
  const content = objectOf(merged);
  const object = { ...content, ...identityOf(live ?? config, content) };
  const left = managed(object, writer);
  const rest = without(others, (path) => changed.has(path) || !left.has(path));
  return withEntries(object, [...entry(writer, "Apply", owned), ...rest]);
}

/** Any other write takes over the fields that it changes. */
export function updated(live: KubeObject | undefined, next: KubeObject, writer: Writer): KubeObject {
  const [before, after] = [managed(live, writer), managed(next, writer)];
  const isChanged = (path: string): boolean => !isDeepStrictEqual(before.get(path), after.get(path));
  // A client may write the entries themselves, as one does to take over from another tool.
  const { own, others } = entriesOf(next.metadata.managedFields?.length ? next : live, writer, "Update");
  const taken = [...after.keys()].filter(isChanged);
  const owned = [...own.filter((path) => !isChanged(path)), ...taken];
  return withEntries(next, [...without(others, isChanged), ...entry(writer, "Update", owned)]);
}

function prune(fields: Fields, path: string, kept: Set<string>): void {
  if (kept.has(path) || !fields.has(path)) return;
  const isParent = fields.get(path) === MAP || fields.get(path) === LIST;
  if (isParent && !isItem(path) && [...fields.keys()].some((other) => isUnder(other, path))) return;
  fields.delete(path);
  if (!isItem(parentOf(path))) prune(fields, parentOf(path), kept);
}

/** Leaves out what the server sets, and what names the object. */
function managed(object: KubeObject | undefined, { type }: Writer): Fields {
  if (!object) return new Map();
  const { apiVersion: _apiVersion, kind: _kind, metadata, ...content } = object;
  const { labels, annotations, finalizers, ownerReferences } = metadata;
  return fieldsOf({ ...content, metadata: { labels, annotations, finalizers, ownerReferences } }, type.isCustom);
}

function identityOf(object: KubeObject, content: Record<string, unknown>): KubeObject {
  const { labels: _l, annotations: _a, finalizers: _f, ownerReferences: _o, ...fixed } = object.metadata;
  return { apiVersion: object.apiVersion, kind: object.kind, metadata: { ...fixed, ...(content.metadata as object) } };
}

function entriesOf(
  object: KubeObject | undefined,
  { manager, subresource }: Writer,
  operation: FieldsEntry["operation"],
): { own: string[]; others: FieldsEntry[] } {
  const entries = object?.metadata.managedFields ?? [];
  const own = entries.find((e) => e.manager === manager && e.operation === operation && e.subresource === subresource);
  return { own: fromFieldsV1(own?.fieldsV1 ?? {}), others: entries.filter((each) => each !== own) };
}

function entry({ type, ...writer }: Writer, operation: FieldsEntry["operation"], paths: string[]): FieldsEntry[] {
  const fieldsV1 = toFieldsV1(paths.filter((path) => dotted(path) !== ".metadata"));
  return [{ ...writer, operation, apiVersion: type.apiVersion, fieldsType: "FieldsV1", fieldsV1 }];
}

function without(entries: FieldsEntry[], isLost: (path: string) => boolean): FieldsEntry[] {
  return entries.map((each) => ({
    ...each,
    fieldsV1: toFieldsV1(fromFieldsV1(each.fieldsV1 ?? {}).filter((path) => !isLost(path))),
  }));
}

function withEntries(object: KubeObject, entries: FieldsEntry[]): KubeObject {
  const order = ({ operation, manager, subresource }: FieldsEntry): string => `${operation} ${manager} ${subresource}`;
  const managedFields = entries
    .filter(({ fieldsV1 }) => Object.keys(fieldsV1).length > 0)
    .sort((a, b) => order(a).localeCompare(order(b)));
  return { ...object, metadata: { ...object.metadata, managedFields: managedFields[0] && managedFields } };
}

function refuseConflicts(others: FieldsEntry[], changed: Set<string>): void {
  const conflicts = others.flatMap(({ manager, fieldsV1 }) =>
    fromFieldsV1(fieldsV1).flatMap((path) => (changed.has(path) ? `conflict with "${manager}": ${dotted(path)}` : [])),
  );
  if (conflicts.length === 0) return;
  const count = conflicts.length === 1 ? "1 conflict" : `${conflicts.length} conflicts`;
  throw refusal(409, "Conflict", `Apply failed with ${count}: ${conflicts.join("\n")}`);
}
