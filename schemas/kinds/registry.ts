import type * as z from "zod";
import type { Worker } from "../workers.ts";
import { addOnKind } from "./addon/kind.ts";
import { gvc } from "./controlplane/gvc.ts";
import { controlPlaneLocation } from "./controlplane/location.ts";
import { mk8sCluster } from "./controlplane/mk8s.ts";
import { controlPlaneSecret } from "./controlplane/secret.ts";
import type { KindDefinition } from "./definition.ts";
import { digitalOceanCluster } from "./digitalocean/kind.ts";
import { nameSchema } from "./fields.ts";
import { k0sCluster } from "./k0s/kind.ts";
import { settingsKind } from "./settings/kind.ts";

/** Each kind with its own types. Code that serves any kind uses `KINDS`. */
export const DEFINITIONS = {
  DigitalOceanCluster: digitalOceanCluster,
  K0sCluster: k0sCluster,
  Mk8sCluster: mk8sCluster,
  Gvc: gvc,
  ControlPlaneLocation: controlPlaneLocation,
  ControlPlaneSecret: controlPlaneSecret,
  AddOn: addOnKind(normalCluster),
  Settings: settingsKind(isBoundByRules),
};

export type Kind = keyof typeof DEFINITIONS;
export const KINDS: Record<Kind, KindDefinition> = { ...DEFINITIONS };
export const KIND_NAMES = Object.keys(KINDS) as Kind[];

/** A spec that has been checked, with its defaults filled in. */
export type SpecOf<K extends Kind> = z.output<(typeof DEFINITIONS)[K]["spec"]>;

/** The kinds that a worker runs. */
export type KindOn<W extends Worker> = { [K in Kind]: (typeof DEFINITIONS)[K]["worker"] extends W ? K : never }[Kind];

/** Finds a kind by its full or its short name, in any case. */
export function findKind(name: string): Kind | undefined {
  const wanted = name.toLowerCase();
  return KIND_NAMES.find((kind) => kind.toLowerCase() === wanted || KINDS[kind].shortName === wanted);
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

function normalCluster(text: string): string | undefined {
  const ref = parseRef(text);
  return ref && KINDS[ref.kind].isCluster ? formatRef(ref) : undefined;
}

function isBoundByRules(word: string): boolean {
  return (findKind(word) ?? "Settings") !== "Settings";
}
