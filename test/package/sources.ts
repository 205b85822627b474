// What a user would write, in a project that has installed Slipway.

export const PROGRAM = `
import { ClientError, connect, type DigitalOceanCluster, define } from "slipway/client";

const cluster = (name: string): DigitalOceanCluster => ({
  apiVersion: "slipway/v1",
  kind: "DigitalOceanCluster",
  metadata: { name },
  spec: { region: "fra1", version: "1.33", nodePools: [{ name: "web", size: "s-2vcpu-4gb", nodeCount: 1 }] },
});
const resources = define(["staging"].map(cluster));

define([
  { apiVersion: "slipway/v1", kind: "Gvc", metadata: { name: "shop" }, spec: { staticPlacement: { locationLinks: ["home"] } } },
  { apiVersion: "slipway/v1", kind: "K0sCluster", metadata: { name: "lab" }, spec: { hosts: [{ role: "single", ssh: { address: "lab", serviceKey: true } }] } },
]);

const slipway = await connect({ signal: new AbortController().signal });
const { hasChanges, saved } = await slipway.plan(resources);
const { state } = await slipway.apply(resources, { savedPlan: saved, message: "A first cluster" });
const { spec, status } = await slipway.get("doks/staging");
const nodes: number | undefined = status.outputs.nodePools?.[0]?.actualNodeCount;
for await (const { resource } of slipway.watch()) {
  if (resource.kind === "DigitalOceanCluster" && resource.status.outputs.clusterUrn) break;
}
await slipway.delete(resources, { orphan: true });
const code = await slipway.get(cluster("staging")).catch((error) => error instanceof ClientError && error.code);
console.log(hasChanges, state, nodes, spec.nodePools[0]?.name, code);
`;

export const APP = `
import { App, CfnOutput, RemovalPolicy, Stack } from "aws-cdk-lib";
import { AddOn, DigitalOceanCluster, Slipway } from "slipway";

const app = new App({ outdir: "out" });
const stack = new Stack(app, "Platform");
const service = new Slipway(stack, "Clusters");
const cluster = new DigitalOceanCluster(stack, "Staging", {
  service,
  name: "staging",
  spec: { region: "fra1", version: "1.33", nodePools: [{ name: "web", size: "s-2vcpu-4gb", nodeCount: 1 }] },
  removalPolicy: RemovalPolicy.DESTROY,
});
new AddOn(stack, "Site", { service, name: "site", spec: { cluster: cluster.ref, manifests: ["site.yaml"] } });
new CfnOutput(stack, "Api", { value: cluster.endpoint });
app.synth();
`;

export const MISSPELLINGS = [
  [PROGRAM, "nodeCount", "nodeCont"],
  [PROGRAM, "actualNodeCount", "actualNodes"],
  [PROGRAM, "clusterUrn", "controllers"],
  [PROGRAM, "orphan", "orfan"],
  [PROGRAM, "locationLinks", "locations"],
  [PROGRAM, "serviceKey", "servicKey"],
  [APP, "nodeCount", "nodeCont"],
  [APP, "endpoint", "endPoint"],
] as const;
