import type { ResourceSummary } from "../schemas/api/bodies.ts";
import { nameSchema } from "../schemas/kinds/fields.ts";
import { findKind, formatRef, KINDS, type Kind, type Ref } from "../schemas/kinds/registry.ts";
import { refOf } from "../schemas/kinds/resource.ts";
import { check } from "../schemas/values/check.ts";
import type { Selector } from "../schemas/values/selector.ts";
import { nearest, suggestOneOf } from "../schemas/values/suggest.ts";
import type { ApiClient } from "./api.ts";
import { ClientError } from "./errors.ts";

/** `doks/staging` */
export function refString(resource: Parameters<typeof refOf>[0]): string {
  return formatRef(refOf(resource));
}

export function uniqueRefs(refs: Ref[]): Ref[] {
  return [...new Map(refs.map((ref) => [formatRef(ref), ref])).values()];
}

export async function selectResources(api: ApiClient, selector: Selector | undefined): Promise<ResourceSummary[]> {
  return (await api.list("listResources")).filter(({ metadata }) => selector?.matches(metadata.labels) ?? true);
}

/** Reads `doks/staging`, or `staging` if only one resource has that name. */
export async function resolveRef(api: ApiClient, text: string): Promise<Ref> {
  const slash = text.indexOf("/");
  if (slash < 0) return findByName((await api.list("listResources")).map(refOf), text);
  return { kind: checkedKind(text.slice(0, slash)), name: checkedName(text.slice(slash + 1)) };
}

/** Those that are named, each once, or else those that match. A selector that matches none is taken for a mistake. */
export async function resolveRefs(api: ApiClient, names: string[], selector: Selector | undefined): Promise<Ref[]> {
  if (!selector) return uniqueRefs(await Promise.all(names.map((name) => resolveRef(api, name))));
  if (names.length > 0) {
    throw new ClientError(
      "InvalidArguments",
      "Say what is meant.",
      "Name resources, or give a selector, but not both.",
    );
  }
  const matching = await selectResources(api, selector);
  if (matching.length > 0) return matching.map(refOf);
  const remedy = 'To see a resource\'s labels, run "slipway describe REF".';
  throw new ClientError("NotFound", `No resource matches ${selector.text}.`, remedy);
}

export function checkedKind(word: string): Kind {
  const kind = findKind(word);
  if (kind) return kind;
  const shortNames = Object.values(KINDS).map(({ shortName }) => shortName);
  throw new ClientError("UnknownKind", `"${word}" is not a kind.`, suggestOneOf(word, shortNames));
}

export function checkedName(name: string): string {
  const checked = check(nameSchema, name);
  if (checked.ok) return name;
  // The name is not repeated: it may be a secret's value, typed in the wrong place.
  throw new ClientError("InvalidName", "That is not a valid name.", checked.problems[0]?.remedy ?? "");
}

function findByName(refs: Ref[], name: string): Ref {
  const [match, ...others] = refs.filter((ref) => ref.name === name);
  if (!match) {
    const names = refs.map((ref) => ref.name);
    const similar = nearest(name, names);
    const remedy = similar ? `Did you mean "${similar}"?` : 'Run "slipway get" to see what there is.';
    throw new ClientError("NotFound", `No resource is named "${name}".`, remedy);
  }
  if (others.length === 0) return match;
  const choices = [match, ...others].map(formatRef).join(" or ");
  throw new ClientError("AmbiguousName", `Several resources are named "${name}".`, `Say which: ${choices}.`);
}
