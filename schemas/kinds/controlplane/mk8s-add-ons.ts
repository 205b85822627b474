import * as z from "zod";
import { closed } from "../../values/check.ts";
import { flag, secretSchema } from "../fields.ts";
import { defaultsTo, group, link, memory, text, textMap, texts } from "./fields.ts";
import { withTraits } from "./traits.ts";

const maybeText = text.optional();
const maybeMemory = memory.optional();
const maybeCount = z.int().min(0).optional();

/** An add-on, or a part of one, is on when its key is there. */
function block<Shape extends z.ZodRawShape>(shape: Shape) {
  return closed(shape).optional();
}

export function addOnsSchema() {
  const namespaces = { includeNamespaces: maybeText, excludeNamespaces: maybeText };
  const [toggle, role] = [block({}), block({ roleArn: maybeText })];
  return closed({
    dashboard: toggle.describe("The Kubernetes dashboard."),
    headlamp: toggle.describe("Headlamp, a web interface to the cluster."),
    awsWorkloadIdentity: toggle.describe("Lets pods assume AWS roles."),
    localPathStorage: toggle.describe("Volumes on the nodes' own disks."),
    sysbox: toggle.describe("The Sysbox container runtime."),
    nodeLocalDns: toggle.describe("A DNS cache on each node."),
    kata: toggle.describe("The Kata Containers runtime."),
    awsECR: role.describe("Pulls images from Amazon ECR."),
    awsEFS: role.describe("Volumes on Amazon EFS."),
    awsELB: role.describe("AWS load balancers for services and ingresses."),
    azureWorkloadIdentity: block({ tenantId: maybeText }).describe("Lets pods act as Azure identities."),
    azureACR: block({ clientId: text }).describe("Pulls images from Azure Container Registry."),
    nvidia: block({ taintGPUNodes: flag }).describe("Support for NVIDIA GPUs."),
    kubevirt: block({ scratchSpaceStorageClass: maybeText }).describe("Virtual machines, with KubeVirt."),
    metrics: block({
      kubeState: flag,
      coreDns: flag,
      kubelet: flag,
      apiserver: flag,
      nodeExporter: flag,
      cadvisor: flag,
      scrapeAnnotated: block({
        ...namespaces,
        intervalSeconds: defaultsTo(30, z.int().min(30)),
        retainLabels: maybeText,
      }),
    }).describe("Sends the cluster's metrics to Control Plane."),
    logs: block({
      ...namespaces,
      auditEnabled: flag,
      docker: flag,
      kubelet: flag,
      kernel: flag,
      events: flag,
    }).describe("Sends the cluster's logs to Control Plane."),
    registryMirror: block({
      mirrors: z.array(closed({ registry: text, mirrors: texts.max(1).optional() })).optional(),
    }).describe("Mirrors to pull images from."),
    byok: block({
      location: withTraits({ fixed: true }, link("location")).describe(
        "The location to serve: a name or a link. Changing it replaces the cluster.",
      ),
      ignoreUpdates: flag,
      // Control Plane gives a cluster that has none its defaults of the day.
      config: withTraits({ kept: true }, byokConfigSchema())
        .optional()
        .describe("The sizes and settings of Control Plane's own components. Without it, they stay as they are."),
    }).describe("Makes the cluster serve a location, so that GVCs can run workloads on it."),
  });
}

function byokConfigSchema() {
  const least = { minCpu: maybeText, minMemory: maybeMemory };
  const most = { maxCpu: maybeText, maxMemory: maybeMemory };
  const resources = { ...least, ...most };
  const store = block({ ...resources, storage: z.number().optional() });
  return closed({
    actuator: block({ ...resources, logLevel: z.enum(["trace", "info", "error"]).optional(), env: textMap.optional() }),
    maintainer: block({ env: textMap.optional() }),
    middlebox: group({
      enabled: flag,
      bandwidthAlertMbps: z.number().optional(),
      ip: maybeText,
      port: maybeCount,
      ingressReplicas: defaultsTo(0, z.int().min(0)),
    }),
    juicefs: block({ enabled: flag }),
    common: block({ deploymentReplicas: maybeCount, pdb: block({ maxUnavailable: maybeCount }) }),
    byok: group({ noDefaultStorageClasses: defaultsTo(false, z.boolean()) }),
    longhorn: block({ numberOfReplicas: maybeCount, replicas: maybeCount, isDefault: flag }),
    ingress: block({ cpu: maybeText, memory: maybeMemory, targetPercent: z.number().optional() }),
    istio: block({
      istiod: block({ ...resources, replicas: maybeCount, pdb: maybeCount }),
      ingressgateway: block({ ...most, replicas: maybeCount }),
      sidecar: block(least),
    }),
    logSplitter: block({ ...resources, memBufferSize: maybeText, perPodRate: maybeCount }),
    monitoring: block({
      minMemory: maybeMemory,
      maxMemory: maybeMemory,
      kubeStateMetrics: block({ minMemory: maybeMemory }),
      prometheus: block({ main: block({ storage: maybeMemory }) }),
      externalLabels: textMap.optional(),
      remoteWrite: z.array(remoteWriteSchema()).optional(),
    }),
    redis: block({ ...resources, storage: maybeMemory }),
    redisHa: store,
    redisSentinel: store,
    tempoAgent: block(least),
    internalDns: block(resources),
  });
}

/** Prometheus's own names. Whatever can hold a password is a secret. */
function remoteWriteSchema() {
  const secret = withTraits({ secret: true }, secretSchema);
  const mixed = (...options: z.ZodType[]): z.ZodType => withTraits({ mixed: true }, z.union(options));
  // Booleans are listed by name, because the readers turn `true` into text wherever a schema allows text.
  const flags = closed({ insecure_skip_verify: flag, proxy_from_environment: flag, use_fips_sts_endpoint: flag });
  const values = [z.boolean(), secret, z.array(secret)];
  // As deep as oauth2.tls_config.key or azuread.oauth.client_secret.
  const entry = mixed(flags, ...values, z.record(z.string(), mixed(...values)));
  const credentials = mixed(flags, z.record(z.string(), entry)).optional();
  const secrets = z.array(secret).optional();
  const anyMap = z.record(z.string(), z.unknown());
  return closed({
    url: secret.optional(),
    name: maybeText,
    remote_timeout: maybeText,
    send_exemplars: flag,
    send_native_histograms: flag,
    follow_redirects: flag,
    enable_http2: flag,
    proxy_url: secret.optional(),
    no_proxy: maybeText,
    proxy_from_environment: flag,
    proxy_connect_header: z.record(z.string(), z.array(secret)).optional(),
    basic_auth: block({
      username: maybeText,
      username_file: maybeText,
      password: secret.optional(),
      password_file: maybeText,
    }),
    authorization: block({ type: maybeText, credentials: secret.optional(), credentials_file: maybeText }),
    headers: z.record(z.string(), secret).optional(),
    http_headers: z.record(z.string(), closed({ values: secrets, secrets, files: texts.optional() })).optional(),
    oauth2: credentials,
    sigv4: credentials,
    azuread: credentials,
    google_iam: credentials,
    tls_config: credentials,
    queue_config: anyMap.optional(),
    write_relabel_configs: z.array(anyMap).optional(),
  });
}
