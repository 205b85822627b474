import type * as z from "zod";
import type { KindDefinition } from "../definition.ts";
import { cplnNameSchema, parseLink } from "./fields.ts";
import { fieldsIn, type LinkKind } from "./traits.ts";

/** The short names of the kinds that links can lead to. */
const MANAGED: Partial<Record<LinkKind, string>> = { secret: "cpln-secret", location: "location" };

/** The resource that would manage a link's target. */
export function refOfLink(kind: LinkKind, link: unknown): string | undefined {
  return MANAGED[kind] && `${MANAGED[kind]}/${parseLink(link)?.name}`;
}

export function linkedRefs(schema: z.ZodType, spec: unknown): string[] {
  return [...fieldsIn(schema, spec)].flatMap(({ link, value }) => (link && refOfLink(link, value)) ?? []);
}

export function controlPlaneKind<Spec>(
  shortName: string,
  schema: () => z.ZodType<Spec>,
  own: Partial<KindDefinition<Spec>> & Pick<KindDefinition, "starter">,
): KindDefinition<Spec> {
  return {
    shortName,
    worker: "cloud",
    provider: "controlplane",
    name: cplnNameSchema,
    get spec() {
      return schema();
    },
    secretFields: (spec) => [...fieldsIn(schema(), spec)].filter(({ secret }) => secret).map(({ path }) => path),
    links: (spec) => linkedRefs(schema(), spec),
    whyNoKubeconfig: () => ({ message: "is not a cluster, so it has no kubeconfig", remedy: "Name a cluster." }),
    ...own,
  };
}
