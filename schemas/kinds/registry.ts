import { valueAt } from "../values/path.ts";
import { gvc } from "./controlplane/gvc.ts";
import { controlPlaneLocation } from "./controlplane/location.ts";
import { mk8sCluster } from "./controlplane/mk8s.ts";
import { controlPlaneSecret } from "./controlplane/secret.ts";
import { type CredentialRef, DEFAULT_CREDENTIAL, type KindDefinition } from "./definition.ts";
import { digitalOceanCluster } from "./digitalocean/cluster.ts";
import { nameSchema } from "./fields.ts";
import { k0sCluster } from "./k0s/cluster.ts";

export const KIND_NAMES = [
  "DigitalOceanCluster",
  "K0sCluster",
  "Mk8sCluster",
  "Gvc",
  "ControlPlaneLocation",
  "ControlPlaneSecret",
] as const;
export type Kind = (typeof KIND_NAMES)[number];

export const KINDS: Record<Kind, KindDefinition> = {
  DigitalOceanCluster: digitalOceanCluster,
  K0sCluster: k0sCluster,
  Mk8sCluster: mk8sCluster,
  Gvc: gvc,
  ControlPlaneLocation: controlPlaneLocation,
  ControlPlaneSecret: controlPlaneSecret,
};

/** Finds a kind by its full or its short name, in any case. */
export function findKind(name: string): Kind | undefined {
  const wanted = name.toLowerCase();
  return KIND_NAMES.find((kind) => kind.toLowerCase() === wanted || KINDS[kind].shortName === wanted);
}

/** The credential that a spec or a query of that kind goes by, if the kind has any. */
export function credentialOf(kind: Kind, holder: unknown): CredentialRef | undefined {
  const { provider } = KINDS[kind];
  const name = valueAt(holder, ["credential"]);
  return provider && { provider, name: typeof name === "string" ? name : DEFAULT_CREDENTIAL };
}

export interface Ref {
  kind: Kind;
  name: string;
}

/** `doks/staging` */
export function formatRef({ kind, name }: Ref): string {
  return `${KINDS[kind].shortName}/${name}`;
}

/** The inverse of `formatRef`. It takes a kind's full name too. */
export function parseRef(text: string): Ref | undefined {
  const [word = "", name = "", ...rest] = text.split("/");
  const kind = findKind(word);
  return kind && rest.length === 0 && nameSchema.safeParse(name).success ? { kind, name } : undefined;
}
