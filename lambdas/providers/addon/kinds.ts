import * as z from "zod";
import type { Problem } from "../../../schemas/api/problem.ts";
import { CRD, groupOf, type Typed, typeOf } from "../../../schemas/kinds/addon/objects.ts";
import type { ApiResource, Discovery } from "../../vendors/kubernetes/discovery.ts";
import type { Written } from "./desired.ts";

const definitionSchema = z.object({
  spec: z.object({
    group: z.string(),
    scope: z.string(),
    names: z.object({ kind: z.string(), plural: z.string() }),
    versions: z.array(z.object({ name: z.string() })),
  }),
});

/** The kinds that an add-on's own CRDs define, which the cluster may have yet to learn of. */
export class OwnKinds {
  readonly #definitions: (z.infer<typeof definitionSchema>["spec"] & { index: number })[];

  constructor(objects: Written[]) {
    this.#definitions = objects
      .filter(({ object }) => typeOf(object) === CRD)
      .flatMap(({ object, index }) => {
        const spec = definitionSchema.safeParse(object).data?.spec;
        return spec ? { ...spec, index } : [];
      });
  }

  /** `index` is the CRD's place among the objects. */
  find(object: Typed): (ApiResource & { index: number }) | undefined {
    const found = this.#definitions.find(
      ({ group, names, versions }) =>
        group === groupOf(object) &&
        names.kind === object.kind &&
        versions.some(({ name }) => object.apiVersion === `${group}/${name}`),
    );
    return found && { plural: found.names.plural, isNamespaced: found.scope === "Namespaced", index: found.index };
  }
}

export function about({ title, source }: Written, words: string, remedy: string): Problem {
  return { message: `${title}, from ${source}, ${words}`, remedy };
}

export async function unknownKind(discovery: Discovery, written: Written): Promise<Problem> {
  const { apiVersion, kind, metadata } = written.object;
  const served = await discovery.stillServed({ apiVersion, kind, plural: "", name: metadata.name });
  const remedy = served
    ? `Change its apiVersion to ${served.apiVersion}.`
    : "Check its kind and apiVersion. If a CRD defines it, add that, or name the add-on that has it in dependsOn.";
  return about(written, `is of a kind that the cluster does not have in ${apiVersion}.`, remedy);
}
