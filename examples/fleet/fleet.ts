// 24 clusters, each with three add-ons. To make them all at once: slipway apply -f fleet.ts --set fleet --no-waves
import { define } from "slipway/client";

const VERSION = "1.34";
const REGIONS = ["ams3", "blr1", "fra1", "lon1", "nyc3", "sfo3", "sgp1", "syd1"];
const ENVIRONMENTS = [
  { env: "dev", nodes: 1, replicas: 1 },
  { env: "staging", nodes: 2, replicas: 2 },
  { env: "prod", nodes: 3, replicas: 3 },
];

const apiVersion = "slipway/v1";

const policy = define({
  apiVersion,
  kind: "RolloutPolicy",
  metadata: { name: "usual" },
  spec: {
    waves: [
      { where: "env=dev", soak: "1h" },
      { where: "env=staging", soak: "24h" },
      { where: "env=prod", gate: "manual", steps: [1, "100%"], soak: "30m" },
    ],
  },
});

const object = (version: string, kind: string, name: string, rest = {}) => ({
  apiVersion: version,
  kind,
  metadata: { name },
  ...rest,
});

function web(replicas: number) {
  const labels = { app: "web" };
  const container = { name: "web", image: "nginx:1.28", resources: { requests: { cpu: "100m" } } };
  const template = { metadata: { labels }, spec: { containers: [container] } };
  return [
    object("apps/v1", "Deployment", "web", { spec: { replicas, selector: { matchLabels: labels }, template } }),
    object("v1", "Service", "web", { spec: { selector: labels, ports: [{ port: 80 }] } }),
  ];
}

const isolation = [
  object("networking.k8s.io/v1", "NetworkPolicy", "same-namespace", {
    spec: { podSelector: {}, ingress: [{ from: [{ podSelector: {} }] }] },
  }),
];

function site({ env, nodes, replicas }: (typeof ENVIRONMENTS)[number], region: string) {
  const name = `${env}-${region}`;
  const cluster = `doks/${name}`;
  const info = [object("v1", "ConfigMap", "cluster-info", { data: { env, id: { outputRef: `${cluster}.id` } } })];
  return define([
    {
      apiVersion,
      kind: "DigitalOceanCluster",
      metadata: { name, labels: { env, region } },
      policy: { protect: env === "prod" },
      spec: { region, version: VERSION, nodePools: [{ name: "web", size: "s-2vcpu-4gb", nodeCount: nodes }] },
    },
    // An add-on is selected, and rolled out, by its cluster's labels.
    Object.entries({ web: web(replicas), isolation, info }).map(([addOn, manifests]) =>
      define({ apiVersion, kind: "AddOn", metadata: { name: `${name}-${addOn}` }, spec: { cluster, manifests } }),
    ),
  ]);
}

export default [policy, ENVIRONMENTS.map((environment) => REGIONS.map((region) => site(environment, region)))];
