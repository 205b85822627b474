import { createHash } from "node:crypto";
import {
  CHECKSUM,
  placeholder,
  type SourcedObject,
  secretValue,
  textsIn,
  withTexts,
} from "../../schemas/kinds/addon/bundle.ts";
import { isTest, whyUnsupported } from "../../schemas/kinds/addon/hooks.ts";
import { isSecret, type KubernetesObject, titleOf } from "../../schemas/kinds/addon/objects.ts";
import type { ValueRef } from "../../schemas/kinds/addon/refs.ts";
import { secretKeysOf } from "../../schemas/kinds/addon/spec.ts";
import { changedFields } from "../../schemas/values/diff.ts";
import { isRecord, valueAt, withValueAt } from "../../schemas/values/path.ts";
import { unusableChart } from "./helm.ts";

// A chart is rendered without its secrets, and without a cluster. Rendering it more than once shows what it makes up
// at random, and what it computes from a placeholder, which the service could not put right.

/** Renders with these texts in place of the references. */
export type Render = (textFor: (index: number) => string) => Promise<SourcedObject[]>;

const otherPlaceholder = (index: number): string => `another${index}placeholder`;

export async function renderChecked(render: Render, refs: ValueRef[]): Promise<SourcedObject[]> {
  const renderInstalled: Render = async (textFor) => (await render(textFor)).filter(({ object }) => !isTest(object));
  // In this order, so that a value which depends on the time never passes for one that depends on a placeholder.
  const first = await renderInstalled(placeholder);
  const other = refs.length > 0 ? await renderInstalled(otherPlaceholder) : first;
  const again = await renderInstalled(placeholder);
  // Applying it would prune everything.
  if (first.length === 0) throw unusableChart("the chart renders no object", "Check its values, or delete the add-on.");
  if (other.length !== first.length) {
    throw unusableChart(
      "the chart's objects depend on the value of a secretRef or an outputRef",
      "Write that value out.",
    );
  }

  const asFirst = (text: string): string =>
    refs.reduce((all, _ref, index) => all.replaceAll(otherPlaceholder(index), placeholder(index)), text);
  const generated = first.map(({ object }, index) => generatedKeys(object, again[index]?.object));
  const hasHiddenValues = refs.length + generated.flat().length > 0;
  const objects = first.map(({ source, object }, index) => {
    const variant = withTexts(other[index]?.object ?? object, asFirst);
    const derived = derivedFields(object, variant, again[index]?.object ?? object, hasHiddenValues);
    const why =
      whyUnsupported(object) ??
      whyNotFilled(
        object,
        derived.filter((field) => !isChecksum(field)),
      );
    if (why) {
      const remedy =
        "Switch that off in the chart's values, or have the chart take the value from a Secret among the manifests.";
      throw unusableChart(`${titleOf(object.kind, object.metadata)}, from ${source}, ${why}`, remedy);
    }
    return { source, object: withChecksumsMarked(object, derived), generated: generated[index] };
  });

  const texts = objects.flatMap(({ object }) => textsIn(object));
  const unused = refs.find((_ref, index) => !texts.some((text) => text.includes(placeholder(index))));
  if (unused)
    throw unusableChart(`the chart does not use ${JSON.stringify(unused)} as it is`, "Check the name of its value.");
  return objects;
}

/** A password's hash is salted, so it differs at every rendering and hides where it came from. */
const PASSWORD_HASH = /\$2[aby]\$\d\d\$/;

function derivedFields(
  object: KubernetesObject,
  variant: KubernetesObject,
  again: KubernetesObject,
  hasHiddenValues: boolean,
): string[] {
  const differing = (to: KubernetesObject): string[] =>
    JSON.stringify(object) === JSON.stringify(to)
      ? []
      : changedFields({ field: "", from: object, to }).map(({ field }) => field.slice(1));
  const random = differing(again);
  const isHashed =
    hasHiddenValues && textsIn(object).some((text) => PASSWORD_HASH.test(text) && !textsIn(again).includes(text));
  // A checksum may cover a random value and a placeholder alike.
  return isHashed ? random : differing(variant).filter((field) => !random.includes(field) || isChecksum(field));
}

function whyNotFilled({ metadata }: KubernetesObject, derived: string[]): string | undefined {
  if (`${metadata.name} ${metadata.namespace}`.includes(placeholder(0).replace(/0.*/, "")))
    return "is named after a reference";
  return derived.length > 0
    ? `computes ${derived.join(", ")} from a value that is not known when the chart is rendered`
    : undefined;
}

const isChecksum = (field: string): boolean => /metadata\.annotations\..*(checksum|hash|sha\d)/i.test(field);

const ANNOTATIONS = [
  ["metadata"],
  ["spec", "template", "metadata"],
  ["spec", "jobTemplate", "spec", "template", "metadata"],
].map((path) => [...path, "annotations"]);

/** Charts put a checksum of their Secrets on pods, so that those restart when a value changes. */
function withChecksumsMarked(object: KubernetesObject, derived: string[]): KubernetesObject {
  const fields = ANNOTATIONS.flatMap((path) => {
    const annotations = valueAt(object, path);
    return Object.keys(isRecord(annotations) ? annotations : {}).map((key) => [...path, key]);
  });
  const mark = (value: unknown): string =>
    CHECKSUM + createHash("sha256").update(`${value}`).digest("hex").slice(0, 16);
  return fields
    .filter((path) => derived.includes(path.join(".")))
    .reduce((marked, path) => withValueAt(marked, path, mark(valueAt(object, path))), object);
}

/** A shorter one would be found by chance in other text. */
const SHORTEST_PASSWORD = 8;
/** Two random values share this many characters at one end by chance less than once in a million times. */
const EDGE = 7;

/** The keys of a Secret whose whole value is random. A certificate is not one: its parts have to change together. */
function generatedKeys(object: KubernetesObject, again: KubernetesObject | undefined): string[] {
  if (!isSecret(object)) return [];
  return secretKeysOf(object)
    .map(([, key]) => `${key}`)
    .filter((key) => {
      const [one = "", other = ""] = [secretValue(object, key), secretValue(again, key)];
      const sharesEdge = one.slice(0, EDGE) === other.slice(0, EDGE) || one.slice(-EDGE) === other.slice(-EDGE);
      return one.length >= SHORTEST_PASSWORD && /^[!-~]+$/.test(one) && !sharesEdge;
    });
}
