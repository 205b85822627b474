import { json } from "node:stream/consumers";
import {
  bundleSchema,
  CHECKSUM,
  placeholder,
  type SourcedObject,
  secretValue,
  textsIn,
  withTexts,
} from "../../../schemas/kinds/addon/bundle.ts";
import { type Hook, hookOf, isLasting } from "../../../schemas/kinds/addon/hooks.ts";
import { isSecret, type KubernetesObject, titleOf } from "../../../schemas/kinds/addon/objects.ts";
import { refsIn, splitOutputRef, type ValueRef, withRefs } from "../../../schemas/kinds/addon/refs.ts";
import { type AddOnSpec, isPrepared } from "../../../schemas/kinds/addon/spec.ts";
import { formatRef, parseRef } from "../../../schemas/kinds/registry.ts";
import { parsePath, valueAt } from "../../../schemas/values/path.ts";
import { suggestOneOf } from "../../../schemas/values/suggest.ts";
import { SlipwayError } from "../../engine/errors.ts";
import { sha256 } from "../../engine/ids.ts";
import type { Uploads } from "../../engine/ports.ts";
import type { ObserveContext } from "../../engine/provider.ts";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";
import { pathOf, withDataEncoded } from "../../vendors/kubernetes/objects.ts";
import { liveSchema } from "./live.ts";
import type { AddOnTarget } from "./model.ts";

/** An object as it is written, with its references and placeholders. */
export interface Written extends SourcedObject {
  index: number;
  title: string;
  hook: Hook | undefined;
  /** For a chart's object, what its placeholders stand for. */
  placeholders: ValueRef[] | undefined;
}

export async function loadObjects(uploads: Uploads, { manifests = [] }: AddOnSpec): Promise<Written[]> {
  const loaded: (SourcedObject & { placeholders?: ValueRef[] | undefined })[] = [];
  for (const manifest of manifests) {
    if (typeof manifest === "string") throw new Error(`The stored spec names the local file ${manifest}.`);
    if (!isPrepared(manifest)) {
      loaded.push({ source: "spec.manifests", object: manifest });
      continue;
    }
    const { source, objects = [], upload, chart } = manifest;
    const uploaded = upload ? await readBundle(uploads, upload, source) : [];
    loaded.push(...uploaded.map((each) => ({ ...each, placeholders: chart?.refs })));
    loaded.push(...objects.map((object) => ({ source, object })));
  }
  return loaded
    .flatMap(({ placeholders, ...sourced }): Omit<Written, "index">[] => {
      const { object } = sourced;
      const ordinary = { ...sourced, placeholders, hook: undefined, title: titleOf(object.kind, object.metadata) };
      // Outside a chart, a hook is an object like any other, as it is to kubectl.
      const hook = placeholders && hookOf(object);
      if (hook === undefined) return [ordinary];
      return [{ ...ordinary, hook }, ...(isLasting(object) ? [ordinary] : [])];
    })
    .map((written, index) => ({ ...written, index }));
}

async function readBundle(uploads: Uploads, digest: string, source: string): Promise<SourcedObject[]> {
  const content = await json(await uploads.open(digest)).catch((error: unknown) => {
    if (!(error instanceof SyntaxError)) throw error;
  });
  const bundle = bundleSchema.safeParse(content);
  if (bundle.success) return bundle.data.objects;
  throw new SlipwayError("UploadUnusable", `The upload for ${source} does not hold Kubernetes objects.`, {
    remedy: "Apply the file again, with a CLI of the service's version.",
  });
}

/** The values of a spec's references, by `keyOf`. An output is undefined until its resource has been applied. */
export type Values = Map<string, unknown>;

const keyOf = (ref: ValueRef): string => JSON.stringify(ref);

export async function resolveRefs(target: AddOnTarget, spec: AddOnSpec, context: ObserveContext): Promise<Values> {
  const resolve = async (ref: ValueRef): Promise<[string, unknown]> => [
    keyOf(ref),
    "secretRef" in ref ? await context.reveal(ref) : outputFor(target, ref.outputRef),
  ];
  return new Map(await Promise.all(refsIn(spec).map(({ ref }) => resolve(ref))));
}

function outputFor({ inputs, alongWith }: AddOnTarget, outputRef: string): unknown {
  const { resource, field } = splitOutputRef(outputRef);
  const ref = parseRef(resource);
  const outputs = ref && inputs?.[formatRef(ref)];
  const value = valueAt(outputs, parsePath(field));
  if (value !== undefined || ref === undefined || outputs === undefined) return value;
  // The apply that comes first may add an item to a list, but not a new sort of output.
  if (alongWith?.includes(formatRef(ref)) && `${parsePath(field)[0]}` in outputs) return undefined;
  const remedy = suggestOneOf(field, Object.keys(outputs));
  throw new SlipwayError("NoSuchOutput", `${resource} has no output ${field}.`, { remedy });
}

/** The references that an object uses. */
export function refsOf({ object, placeholders }: Written): ValueRef[] {
  if (placeholders === undefined) return refsIn(object).map(({ ref }) => ref);
  const texts = textsIn(object);
  return placeholders.filter((_ref, index) =>
    texts.some((text) => text.includes(placeholder(index)) || text.startsWith(CHECKSUM)),
  );
}

export const isKnown = (written: Written, values: Values): boolean =>
  refsOf(written).every((ref) => values.get(keyOf(ref)) !== undefined);

/** What a chart has made up in this rendering, and what takes its place. */
export type Generated = Map<string, string>;

/** A password that a chart has made up may be in use by now, so the one that the cluster has is kept. */
export async function keptValues(
  api: Kubernetes,
  objects: Written[],
  { namespace }: AddOnSpec,
  context: ObserveContext,
): Promise<Generated> {
  const kept: Generated = new Map();
  for (const { object, generated = [] } of objects.filter(({ generated }) => generated?.length)) {
    const { name } = object.metadata;
    const path = pathOf({ ...object, plural: "secrets", name, namespace: object.metadata.namespace || namespace });
    const live = await api.get(path, liveSchema);
    for (const key of generated) {
      const fresh = secretValue(object, key);
      if (fresh) kept.set(fresh, secretValue(live, key) || fresh);
    }
  }
  for (const secret of [...kept].flat()) context.conceal(secret);
  return kept;
}

/** The object as it is sent, but for the mark. */
export function resolve(written: Written, values: Values, kept: Generated, context: ObserveContext): KubernetesObject {
  const { object, placeholders } = written;
  const texts = placeholders?.map((ref) => values.get(keyOf(ref))).map(asText) ?? [];
  const replacements = [...texts.map((text, index) => [placeholder(index), text] as const), ...kept];
  const fill = (text: string): string => {
    if (!text.startsWith(CHECKSUM))
      return replacements.reduce((all, [from, to]) => all.replaceAll(from, () => to), text);
    const checksum = sha256(JSON.stringify([text, texts]));
    context.conceal(checksum);
    return checksum;
  };
  const resolved = placeholders ? withTexts(object, fill) : withRefs(object, (ref) => values.get(keyOf(ref)));
  return isSecret(resolved) ? withDataEncoded(resolved) : resolved;
}

const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value ?? null));
