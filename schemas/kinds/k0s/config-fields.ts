import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, rule } from "../../values/check.ts";
import { valueAt } from "../../values/path.ts";
import { secretRefSchema, secretSchema, secretTextSchema } from "../fields.ts";
import { onlyOneOf } from "./ssh.ts";

/** The certificates of an external etcd that may be given inline, and the field in which k0s takes each one's path. */
export const ETCD_CERTIFICATES = [
  { inline: "ca", pathField: "caFile", path: "/etc/k0s/etcd/ca.crt" },
  { inline: "clientCert", pathField: "clientCertFile", path: "/etc/k0s/etcd/client.crt" },
  { inline: "clientKey", pathField: "clientKeyFile", path: "/etc/k0s/etcd/client.key" },
] as const;

// Only types are checked here. Which fields and values exist depends on the release, so k0s itself judges those.
// Every field that k0s reads as text has to be listed, or 1.10 would reach it as the number 1.1.
const open = <Shape extends z.ZodRawShape>(shape: Shape) => z.looseObject(shape).nullish();
const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).nullish();

const text = z.string().nullish();
const whole = z.int().nullish();
const flag = z.boolean().nullish();
const texts = listOf(text);
const textMap = z.record(z.string(), text).nullish();
const secret = z.union([secretSchema, z.literal("")]).nullish();
const args = { extraArgs: textMap, rawArgs: texts };

export function buildConfigSchema() {
  const image = z.looseObject({ image: text, version: text });
  const component = open(args);
  const ca = open({ expiresAfter: text, certificatesExpireAfter: text });
  const patches = listOf(
    open({ target: open({ kind: text, name: text, namespace: text }), patch: open({ type: text, content: text }) }),
  );
  return z.looseObject({
    apiVersion: text,
    kind: text,
    metadata: open({ name: text, namespace: text, labels: textMap, annotations: textMap }),
    spec: open({
      api: open({
        address: text,
        port: whole,
        k0sApiPort: whole,
        externalAddress: text.describe(
          "The address of a load balancer in front of the controllers. The kubeconfig uses it.",
        ),
        sans: texts.describe("Further names and addresses for the API's certificate."),
        ca,
        ...args,
      }).describe("The Kubernetes API server."),
      controllerManager: component,
      scheduler: component,
      storage: storageSchema(ca).describe("Where the cluster's state is kept: etcd or kine."),
      network: networkSchema(image, patches).describe("The cluster's network."),
      images: imagesSchema(image.nullish()),
      installConfig: open({
        users: open({
          etcdUser: text,
          kineUser: text,
          konnectivityUser: text,
          kubeAPIserverUser: text,
          kubeSchedulerUser: text,
        }),
      }),
      konnectivity: open({ adminPort: whole, agentPort: whole, externalAddress: text }),
      metricsServer: open({ patches }),
      podSecurityPolicy: open({ defaultPolicy: text }),
      workerProfiles: listOf(open({ name: text, values: z.record(z.string(), z.unknown()).nullish() })),
      featureGates: listOf(open({ name: text, enabled: flag, components: texts })),
      telemetry: open({ enabled: flag.describe("Sends them.") }).describe("Anonymous reports of use to k0s's makers."),
      extensions: open({ helm: helmSchema(), storage: open({ type: text }) }).describe(
        "Helm repositories and charts that k0s installs. A chart's values are kept as a secret.",
      ),
    }).describe("The settings, as k0s documents them."),
  });
}

function helmSchema() {
  const repository = open({
    name: text,
    url: text,
    caFile: text,
    certFile: text,
    keyfile: text,
    username: text,
    password: secret,
  });
  // Helm's own values are a mapping, so the usual remedy of quotes would not help.
  const named = closed(secretRefSchema.shape, {
    message: "must be text",
    remedy: 'Write "values: |", and the YAML below it.',
  });
  const values = z.union([z.union([secretTextSchema, named]), z.literal("")]).nullish();
  // A chart's timeout is left as it is: k0s takes "10m", or else a number of nanoseconds, which must not become text.
  const chart = open({ name: text, chartname: text, version: text, namespace: text, values });
  return open({ repositories: listOf(repository), charts: listOf(chart) });
}

function storageSchema<Ca extends z.ZodType>(ca: Ca) {
  const externalCluster = z.looseObject({
    endpoints: texts,
    etcdPrefix: text,
    ca: secret,
    clientCert: secret,
    clientKey: secret,
    caFile: text,
    clientCertFile: text,
    clientKeyFile: text,
  });
  return open({
    type: text,
    etcd: open({
      peerAddress: text,
      ca,
      ...args,
      externalCluster: externalCluster.check(rule(checkCertificates)).nullish(),
    }),
    kine: open({ dataSource: secret, ...args }),
  });
}

function checkCertificates(cluster: unknown): FieldProblem[] {
  return ETCD_CERTIFICATES.flatMap(({ inline, pathField }) =>
    onlyOneOf([pathField, inline].filter((field) => valueAt(cluster, [field]))),
  );
}

function networkSchema<Image extends z.ZodType, Patches extends z.ZodType>(image: Image, patches: Patches) {
  const addresses = z.union([z.array(text), z.string()]).nullish();
  return open({
    provider: text.describe("kuberouter, calico, or custom to bring your own."),
    podCIDR: text.describe("The pods' address range."),
    serviceCIDR: text.describe("The services' address range."),
    clusterDomain: text,
    primaryAddressFamily: text,
    coreDNS: open({ patches }),
    dualStack: open({ enabled: flag, IPv6podCIDR: text, IPv6serviceCIDR: text }),
    calico: open({
      mode: text,
      overlay: text,
      vxlanPort: whole,
      vxlanVNI: whole,
      mtu: whole,
      wireguard: flag,
      flexVolumeDriverPath: text,
      ipAutodetectionMethod: text,
      ipV6AutodetectionMethod: text,
      envVars: textMap,
      patches,
    }),
    kuberouter: open({
      autoMTU: flag,
      mtu: whole,
      metricsPort: whole,
      hairpin: text,
      ipMasq: flag,
      peerRouterASNs: text,
      peerRouterIPs: text,
      patches,
      ...args,
    }),
    kubeProxy: open({
      disabled: flag,
      mode: text,
      metricsBindAddress: text,
      healthzBindAddress: text,
      nftables: open({ minSyncPeriod: text, syncPeriod: text }),
      iptables: open({ masqueradeAll: flag, masqueradeBit: whole, minSyncPeriod: text, syncPeriod: text }),
      ipvs: open({
        excludeCIDRs: addresses,
        minSyncPeriod: text,
        scheduler: text,
        strictARP: flag,
        syncPeriod: text,
        tcpFinTimeout: text,
        tcpTimeout: text,
        udpTimeout: text,
      }),
      nodePortAddresses: addresses,
      patches,
      ...args,
    }),
    nodeLocalLoadBalancing: open({
      enabled: flag,
      type: text,
      envoyProxy: open({
        image: z.union([image, z.string()]).nullish(),
        imagePullPolicy: text,
        apiServerBindPort: whole,
        konnectivityServerBindPort: whole,
      }),
      traefik: open({ image: image.nullish(), imagePullPolicy: text }),
    }),
    controlPlaneLoadBalancing: open({ type: text, keepalived: keepalivedSchema() }),
  });
}

function keepalivedSchema() {
  return open({
    vrrpInstances: listOf(
      open({ virtualIPs: texts, interface: text, authPass: secret, unicastPeers: texts, unicastSourceIP: text }),
    ),
    virtualServers: listOf(open({ ipAddress: text, delayLoop: text, lbAlgo: text, lbKind: text })),
    configTemplateVRRP: text,
    configTemplateVS: text,
  });
}

function imagesSchema<Image extends z.ZodType>(image: Image) {
  return open({
    default_pull_policy: text,
    repository: text,
    konnectivity: image,
    pushgateway: image,
    metricsserver: image,
    kubeproxy: image,
    coredns: image,
    pause: image,
    windows: open({ kubeproxy: image, pause: image }),
    calico: open({
      cni: image,
      flexvolume: image,
      node: image,
      kubecontrollers: image,
      windows: open({ cni: image, node: image }),
    }),
    kuberouter: open({ cni: image, cniInstaller: image }),
  });
}
