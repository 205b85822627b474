import type * as z from "zod";
import type { KindDefinition, Vendor } from "../definition.ts";
import { STEERS, whyNoField } from "../ignore.ts";
import { cplnNameSchema, parseLink } from "./fields.ts";
import { fieldsIn, type LinkKind } from "./traits.ts";

export const CONTROL_PLANE = {
  name: "controlplane",
  api: { variable: "CPLN_ENDPOINT", prop: "controlPlaneEndpoint", default: "https://api.cpln.io" },
  tokenVariable: "CPLN_TOKEN",
  accountVariables: ["CPLN_ORG"],
} as const satisfies Vendor;

/** The fields of a spec that Control Plane never sees. */
export const OWN_FIELDS = ["credential", "org", "kubeconfigServiceAccount", "kubeconfigExpireSeconds"];

/** The short names of the kinds that links can lead to. */
const MANAGED: Partial<Record<LinkKind, string>> = { secret: "cpln-secret", location: "location" };

/** The resource that would manage a link's target. */
export function refOfLink(kind: LinkKind, link: unknown): string | undefined {
  return MANAGED[kind] && `${MANAGED[kind]}/${parseLink(link)?.name}`;
}

export function linkedRefs(schema: z.ZodType, spec: unknown): string[] {
  return [...fieldsIn(schema, spec)].flatMap(({ link, value }) => (link && refOfLink(link, value)) ?? []);
}

export function controlPlaneKind<Spec, Input>(
  shortName: string,
  schema: () => z.ZodType<Spec, Input>,
  own: Omit<KindDefinition<Spec>, "shortName" | "worker" | "vendor" | "spec">,
): Omit<KindDefinition<Spec>, "vendor" | "spec"> & {
  worker: "cloud";
  vendor: typeof CONTROL_PLANE;
  spec: z.ZodType<Spec, Input>;
} {
  return {
    shortName,
    worker: "cloud",
    vendor: CONTROL_PLANE,
    name: cplnNameSchema,
    get spec() {
      return schema();
    },
    secretFields: (spec) => [...fieldsIn(schema(), spec)].filter(({ secret }) => secret).map(({ path }) => path),
    whyNotIgnore: (path, spec) =>
      whyNoField(schema(), [spec], path) ?? (OWN_FIELDS.includes(path[0] ?? "") ? STEERS : undefined),
    links: (spec) => linkedRefs(schema(), spec),
    whyNoKubeconfig: () => ({ message: "is not a cluster, so it has no kubeconfig", remedy: "Name a cluster." }),
    ...own,
  };
}
