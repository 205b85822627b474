import * as z from "zod";
import { type Path, valueAt } from "../path.ts";
import { buildConfigSchema, ETCD_CERTIFICATES } from "./config-fields.ts";

/** k0s's own ClusterConfig. It takes milliseconds to build, which commands about other kinds need not spend. */
export const configSchema = z.lazy(buildConfigSchema);
export type Config = z.infer<typeof configSchema>;

/** A setting below `spec`, by its dotted name. */
export function settingOf(config: unknown, name: string): unknown {
  return valueAt(config, ["spec", ...name.split(".")]);
}

export const providerOf = (config: unknown): string => String(settingOf(config, "network.provider") || "kuberouter");

export const EXTERNAL_ETCD: Path = ["spec", "storage", "etcd", "externalCluster"];
export const KINE_SOURCE: Path = ["spec", "storage", "kine", "dataSource"];

/** The fields that hold secrets, in the spec's config or in its translation. */
export function configSecretFields(config: unknown): Path[] {
  const instancesPath = ["spec", "network", "controlPlaneLoadBalancing", "keepalived", "vrrpInstances"];
  const repositoriesPath = ["spec", "extensions", "helm", "repositories"];
  const inEach = (list: Path, field: string): Path[] => {
    const items = valueAt(config, list);
    return Array.isArray(items) ? items.map((_item, index) => [...list, index, field]) : [];
  };
  return [
    KINE_SOURCE,
    ...ETCD_CERTIFICATES.map(({ inline }) => [...EXTERNAL_ETCD, inline]),
    ...inEach(instancesPath, "authPass"),
    ...inEach(repositoriesPath, "password"),
  ].filter((path) => valueAt(config, path));
}
