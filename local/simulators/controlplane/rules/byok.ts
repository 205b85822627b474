import * as z from "zod";
import { anyObject, anyOf, count, fields, flag, text, textMap } from "./common.ts";

/** The unit may be written in any case. */
const UNITS = ["", "k", "M", "G", "Ki", "Mi", "Gi"];
const memory = text
  .regex(/^\d+(\.\d{1,3})?([kmg]i?)?$/i)
  .transform((amount) =>
    amount.replace(/\D*$/, (unit) => UNITS.find((known) => known.toLowerCase() === unit.toLowerCase()) ?? unit),
  );

const resources = { minCpu: text, maxCpu: text, minMemory: memory, maxMemory: memory };
const minimums = anyOf({ minCpu: text, minMemory: memory });

const remoteWrite = anyOf({
  url: text,
  name: text,
  remote_timeout: text,
  proxy_url: text,
  no_proxy: text,
  authorization: anyOf({ type: text, credentials: text, credentials_file: text }),
  basic_auth: anyOf({ username: text, username_file: text, password: text, password_file: text }),
  enable_http2: flag,
  follow_redirects: flag,
  proxy_from_environment: flag,
  send_exemplars: flag,
  send_native_histograms: flag,
  azuread: anyObject,
  google_iam: anyObject,
  headers: anyObject,
  http_headers: anyObject,
  oauth2: anyObject,
  proxy_connect_header: anyObject,
  queue_config: anyObject,
  sigv4: anyObject,
  tls_config: anyObject,
  write_relabel_configs: z.array(anyObject),
});

const config = anyOf({
  actuator: anyOf({ ...resources, logLevel: z.enum(["trace", "info", "error"]), env: textMap }),
  maintainer: anyOf({ env: textMap }),
  middlebox: fields(
    { ingressReplicas: count.default(0) },
    { enabled: flag, bandwidthAlertMbps: z.number(), ip: text, port: count },
  ),
  juicefs: anyOf({ enabled: flag }),
  common: anyOf({ deploymentReplicas: count, pdb: anyOf({ maxUnavailable: count }) }),
  byok: z.strictObject({ noDefaultStorageClasses: flag.default(false) }),
  longhorn: anyOf({ numberOfReplicas: count, replicas: count, isDefault: flag }),
  ingress: anyOf({ cpu: text, memory, targetPercent: z.number() }),
  istio: anyOf({
    istiod: anyOf({ ...resources, replicas: count, pdb: count }),
    ingressgateway: anyOf({ replicas: count, maxCpu: text, maxMemory: memory }),
    sidecar: minimums,
  }),
  logSplitter: anyOf({ ...resources, memBufferSize: text, perPodRate: count }),
  monitoring: anyOf({
    minMemory: memory,
    maxMemory: memory,
    kubeStateMetrics: anyOf({ minMemory: memory }),
    prometheus: anyOf({ main: anyOf({ storage: memory }) }),
    externalLabels: textMap,
    remoteWrite: z.array(remoteWrite),
  }),
  redis: anyOf({ ...resources, storage: memory }),
  redisHa: anyOf({ ...resources, storage: count }),
  redisSentinel: anyOf({ ...resources, storage: count }),
  tempoAgent: minimums,
  internalDns: anyOf(resources),
});

function between(minCpu: string, maxCpu: string, minMemory: string, maxMemory: string) {
  return { minCpu, maxCpu, minMemory, maxMemory };
}

/** Applies only where there is no config at all. A partial one is not filled in from it. */
const DEFAULT_CONFIG: z.input<typeof config> = {
  actuator: {
    ...between("50m", "8001m", "200Mi", "8000Mi"),
    logLevel: "info",
    env: { CACHE_PERIOD_DATA_SERVICE: "600", LABEL_NODES: "false" },
  },
  middlebox: { enabled: false, bandwidthAlertMbps: 650 },
  juicefs: { enabled: false },
  common: { deploymentReplicas: 1, pdb: { maxUnavailable: 1 } },
  byok: { noDefaultStorageClasses: false },
  longhorn: { numberOfReplicas: 2 },
  ingress: { cpu: "50m", memory: "200Mi", targetPercent: 6000 },
  istio: {
    istiod: { replicas: 2, ...between("50m", "8001m", "100Mi", "8000Mi"), pdb: 0 },
    ingressgateway: { replicas: 2, maxCpu: "1", maxMemory: "1Gi" },
    sidecar: { minCpu: "0m", minMemory: "200Mi" },
  },
  logSplitter: { ...between("1m", "1000m", "10Mi", "2000Mi"), memBufferSize: "128M", perPodRate: 10000 },
  monitoring: {
    minMemory: "100Mi",
    maxMemory: "20Gi",
    kubeStateMetrics: { minMemory: "25Mi" },
    prometheus: { main: { storage: "10Gi" } },
    externalLabels: {},
    remoteWrite: [],
  },
  redis: { ...between("10m", "2001m", "100Mi", "1000Mi"), storage: "8Gi" },
  redisHa: { ...between("50m", "2001m", "100Mi", "1000Mi"), storage: 0 },
  redisSentinel: { ...between("10m", "500m", "10Mi", "400Mi"), storage: 0 },
  tempoAgent: { minCpu: "0m", minMemory: "10Mi" },
};

export const byokConfig = config.prefault(DEFAULT_CONFIG);
