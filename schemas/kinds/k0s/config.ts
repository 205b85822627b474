import type * as z from "zod";
import type { Change } from "../../api/plan.ts";
import { listAt, type Path, parsePath, valueAt, withValueAt } from "../../values/path.ts";
import { MASK, type Secret } from "../fields.ts";
import { buildConfigSchema, ETCD_CERTIFICATES } from "./config-fields.ts";

/** k0s's own ClusterConfig. */
export const configSchema = buildConfigSchema();
export type Config = z.infer<typeof configSchema>;

/** A setting below `spec`, by its dotted name. */
export function settingOf(config: unknown, name: string): unknown {
  return valueAt(config, ["spec", ...name.split(".")]);
}

export const networkProvider = (config: unknown): string =>
  String(settingOf(config, "network.provider") || "kuberouter");

export const EXTERNAL_ETCD: Path = ["spec", "storage", "etcd", "externalCluster"];
export const KINE_SOURCE: Path = ["spec", "storage", "kine", "dataSource"];

const CHARTS: Path = ["spec", "extensions", "helm", "charts"];

/** The values of each chart that has any. They are secrets too. */
export function chartValuesIn(config: unknown): { field: Path; chart: unknown; given: Secret }[] {
  return listAt(config, CHARTS).flatMap((chart, index) => {
    const given = valueAt(chart, ["values"]) as Secret | null | undefined;
    return given ? [{ field: [...CHARTS, index, "values"], chart: valueAt(chart, ["name"]), given }] : [];
  });
}

/** For a change of the config whose charts have their values as text. */
export function hideChartValues(change: Change): Change {
  const [root, ...field] = parsePath(change.field);
  if (root !== "config") return change;
  const hide = (value: unknown): unknown => {
    const config = withValueAt({}, field, value);
    const plain = chartValuesIn(config).filter(({ given }) => typeof given === "string");
    return valueAt(
      plain.reduce((rest, values) => withValueAt(rest, values.field, MASK), config),
      field,
    );
  };
  return { ...change, from: hide(change.from), to: hide(change.to) };
}

/** The other fields that hold secrets, in the spec's config or in its translation. */
export function configSecretFields(config: unknown): Path[] {
  const instancesPath = ["spec", "network", "controlPlaneLoadBalancing", "keepalived", "vrrpInstances"];
  const repositoriesPath = ["spec", "extensions", "helm", "repositories"];
  const inEach = (list: Path, field: string): Path[] =>
    listAt(config, list).map((_item, index) => [...list, index, field]);
  return [
    KINE_SOURCE,
    ...ETCD_CERTIFICATES.map(({ inline }) => [...EXTERNAL_ETCD, inline]),
    ...inEach(instancesPath, "authPass"),
    ...inEach(repositoriesPath, "password"),
  ].filter((path) => valueAt(config, path));
}
