import { formatPath, type Path, valueAt, withValueAt } from "../../values/path.ts";
import type { Secret } from "../fields.ts";
import { type Config, EXTERNAL_ETCD } from "./config.ts";
import { ETCD_CERTIFICATES } from "./config-fields.ts";

export interface Translation {
  /** As k0s takes it, but for secrets, which are still references. */
  config: Config;
  /** What has to be on every controller for that config to work. */
  files: { path: string; content: Secret }[];
  /** One for each setting that was dropped. */
  warnings: string[];
}

/** Where pulumi-k0s has text, and k0s something else. */
const TEXT_FORMS: [field: Path, read: (text: string) => unknown][] = [
  [["spec", "network", "kubeProxy", "nodePortAddresses"], toList],
  [["spec", "network", "kubeProxy", "ipvs", "excludeCIDRs"], toList],
  [["spec", "network", "nodeLocalLoadBalancing", "envoyProxy", "image"], toImage],
];

const FLEXVOLUME: Path = ["spec", "images", "calico", "flexvolume"];
const POD_SECURITY_POLICY: Path = ["spec", "podSecurityPolicy"];

/** Turns the forms that only pulumi-k0s has into k0s's own. `version` is the k0s release, if it is known. */
export function translateConfig(given: Config = {}, version?: string): Translation {
  let config = given;
  const files: Translation["files"] = [];
  const warnings: string[] = [];
  const drop = (field: Path, reason?: string): void => {
    const value = valueAt(config, field);
    if (value !== undefined) config = withValueAt(config, field, undefined);
    if (value && reason) warnings.push(`spec.k0s.config.${formatPath(field)} is left out, because ${reason}.`);
  };

  for (const [field, read] of TEXT_FORMS) {
    const value = valueAt(config, field);
    if (typeof value === "string") config = withValueAt(config, field, value.trim() ? read(value.trim()) : undefined);
  }
  for (const { inline, pathField, path } of ETCD_CERTIFICATES) {
    const content = given.spec?.storage?.etcd?.externalCluster?.[inline];
    drop([...EXTERNAL_ETCD, inline]);
    if (!content) continue;
    files.push({ path, content });
    config = withValueAt(config, [...EXTERNAL_ETCD, pathField], path);
  }
  drop(FLEXVOLUME, "k0s no longer has that image");
  // Where the policy still works, dropping it would let privileged pods in.
  if (!hasPodSecurityPolicies(version)) drop(POD_SECURITY_POLICY, "Kubernetes 1.25 removed pod security policies");
  return { config, files, warnings };
}

function hasPodSecurityPolicies(version = ""): boolean {
  return Number(/^v?1\.(\d+)\./.exec(version)?.[1]) < 25;
}

function toList(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

/** Splits `registry:5000/envoy:v1@sha256:...`. With neither tag nor digest, k0s uses its own version. */
function toImage(reference: string): { image: string; version?: string } {
  const [, image = reference, tag, digest] = /^([^@]+?)(?::([^:/@]+))?(@.+)?$/.exec(reference) ?? [];
  if (tag === undefined && digest === undefined) return { image };
  // k0s wants a tag before a digest, though the digest alone decides what is pulled.
  return { image, version: `${tag ?? "latest"}${digest ?? ""}` };
}
