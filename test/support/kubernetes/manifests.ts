const inDefault = (name: string, namespace = "default") => ({ name, namespace });

export const aNamespace = (name: string) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } });

export const aConfigMap = (name: string, data: object = {}, namespace?: string) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: inDefault(name, namespace),
  data,
});

/** `kind` may be any workload's. */
export function aWorkload(
  name: string,
  { kind = "Deployment", image = "app", namespace = "default", ...spec }: Record<string, unknown> = {},
) {
  const labels = { app: name };
  const containers = [{ name: "main", image }];
  const rest =
    kind === "Job"
      ? { backoffLimit: 0, template: { spec: { containers, restartPolicy: "Never" } } }
      : { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
  const apiVersion = kind === "Job" ? "batch/v1" : "apps/v1";
  return { apiVersion, kind: `${kind}`, metadata: inDefault(name, `${namespace}`), spec: { ...rest, ...spec } };
}

export const aBudget = (name: string, spec: object) => ({
  apiVersion: "policy/v1",
  kind: "PodDisruptionBudget",
  metadata: inDefault(name),
  spec: { selector: { matchLabels: { app: name } }, ...spec },
});
