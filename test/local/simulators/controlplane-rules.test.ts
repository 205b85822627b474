import { describe, expect, it } from "vitest";
import type { ObjectKind } from "../../../local/simulators/controlplane/index.ts";
import { aControlPlane, anMk8s, GENERIC, ORG, TOKEN_SECRET } from "./controlplane-fixture.ts";

const UUID = "c33931f2-a26a-4e61-b85c-4e95a2ec431b";
const LINK = "//secret/token";
const token = { tokenSecretLink: LINK };
const image = { recommended: "ubuntu/jammy-22.04" };
const pool = (fields: object) => ({ nodePools: [{ name: "web", minSize: 0, maxSize: 1, ...fields }] });
const AWS = { region: "eu-west-1", vpcId: "vpc-1", deployRoleArn: "arn:aws:iam::1:role/a", image };
const AWS_POOL = {
  instanceTypes: ["t3", "m5", "t3"],
  subnetIds: ["a"],
  bootDiskSize: 20,
  onDemandBaseCapacity: 0,
  onDemandPercentageAboveBaseCapacity: 0,
};
const PROVIDERS = {
  aws: { ...AWS, ...pool(AWS_POOL) },
  azure: {
    location: "eastus",
    subscriptionId: UUID,
    resourceGroup: "a",
    networkId: "a",
    sdkSecretLink: LINK,
    sshKeys: ["a"],
    image,
    ...pool({ size: "a", subnetId: "a", zones: [2, 1], bootDiskSize: 30 }),
  },
  digitalocean: { region: "fra1", vpcId: UUID, image: "a", sshKeys: ["1"], ...token, ...pool({ dropletSize: "a" }) },
  ephemeral: { location: "gcp-us-east1" },
  gcp: { projectId: "a", region: "a", network: "a", saKeyLink: LINK, image },
  generic: GENERIC,
  hetzner: { region: "fsn1", networkId: "1", image: "a", ...token, ...pool({ serverType: "a", maxPods: 16 }) },
  lambdalabs: { region: "us-west-1", sshKey: "a", ...token },
  linode: { region: "a", vpcId: "1", image: "a", ...token },
  oblivus: { datacenter: "MON1", ...token },
  paperspace: { region: "NY2", networkId: "a", ...token },
  triton: {
    location: "gcp-us-east1",
    privateNetworkId: UUID,
    imageId: UUID,
    connection: { url: "https://triton.invalid", account: "a", privateKeySecretLink: LINK },
  },
};
const on = (key: keyof typeof PROVIDERS, fields: object = {}) =>
  anMk8s({ provider: { [key]: { ...PROVIDERS[key], ...fields } } });
const aGvc = (spec: object) => ({ name: "demo", spec });
const byok = (config?: object) => anMk8s({ addOns: { byok: { location: "//location/gcp-us-east1", config } } });
const lightstep = { endpoint: "traces.invalid:443" };

async function withSecret() {
  const fixture = await aControlPlane();
  fixture.simulator.put("secret", TOKEN_SECRET);
  return fixture;
}

describe("the simulated Control Plane's rules", () => {
  it.each(Object.keys(PROVIDERS) as (keyof typeof PROVIDERS)[])(
    "take a cluster on %s, and take it back as read",
    async (key) => {
      const { send, statusOf } = await withSecret();
      expect(await send("POST", "mk8s", on(key))).toMatchObject({ status: 201 });
      const { body } = await send("GET", "mk8s/demo");
      expect(await statusOf("PUT", "mk8s/demo", body)).toBe(200);
      expect((await send("GET", "mk8s/demo")).body).toEqual({ ...body, version: 2 });
    },
  );

  it.each<[path: string, ObjectKind, sent: { name: string }, stored: unknown]>([
    ["description", "gvc", aGvc({}), "demo"],
    ["spec", "gvc", aGvc({}), { endpointNamingFormat: "org" }],
    [
      "spec.env",
      "gvc",
      aGvc({ env: [{ name: "B" }, { name: "A", value: "" }] }),
      [{ name: "A", value: "" }, { name: "B" }],
    ],
    [
      "spec.keda",
      "gvc",
      aGvc({ keda: { secrets: [LINK, `${ORG}/secret/token`] } }),
      { enabled: false, secrets: [`${ORG}/secret/token`] },
    ],
    [
      "spec.loadBalancer",
      "gvc",
      aGvc({ loadBalancer: { multiZone: {} } }),
      { trustedProxies: 0, multiZone: { enabled: false } },
    ],
    [
      "spec.tracing",
      "gvc",
      aGvc({ tracing: { sampling: 1.234, lightstep } }),
      { sampling: 1.23, lightstep, provider: { lightstep } },
    ],
    ["spec.tracing.lightstep", "gvc", aGvc({ tracing: { sampling: 1, provider: { lightstep } } }), lightstep],
    ["spec.firewall", "mk8s", anMk8s(), [{ sourceCIDR: "0.0.0.0/0", description: "Default allow-all rule" }]],
    [
      "spec.provider.generic.networking",
      "mk8s",
      anMk8s(),
      { serviceNetwork: "10.43.0.0/16", podNetwork: "10.42.0.0/16" },
    ],
    ["spec.provider.aws.autoscaler.expander", "mk8s", on("aws"), ["most-pods"]],
    ["spec.provider.aws.nodePools.0.instanceTypes", "mk8s", on("aws"), ["t3", "m5"]],
    ["spec.provider.aws.preInstallScript", "mk8s", on("aws", { preInstallScript: "#!/bin/sh\n" }), "#!/bin/sh"],
    ["spec.provider.azure.nodePools.0.zones", "mk8s", on("azure"), [1, 2]],
    ["spec.provider.triton.loadBalancer", "mk8s", on("triton"), { gateway: {} }],
    ["spec.addOns.byok.config.redis.storage", "mk8s", byok(), "8Gi"],
    ["spec.addOns.byok.config", "mk8s", byok({ middlebox: {} }), { middlebox: { ingressReplicas: 0 } }],
  ])("normalise %s", async (path, kind, sent, stored) => {
    const { simulator } = await withSecret();
    expect(simulator.put(kind, sent)).toHaveProperty(path, stored);
  });

  it("keep numbers in tags, turn booleans into text and drop nulls", async () => {
    const { simulator } = await aControlPlane();
    expect(simulator.put("gvc", { name: "demo", tags: { a: 1, b: true, c: null } }).tags).toEqual({ a: 1, b: "true" });
  });

  it.each<[message: string, ObjectKind, sent: { name: string; [field: string]: unknown }]>([
    ['"name" is invalid', "gvc", { name: "Bad" }],
    ['"spec.colour" is not allowed', "gvc", aGvc({ colour: "red" })],
    ['"spec.domain" is not allowed to be empty', "gvc", aGvc({ domain: "" })],
    ["must be a link to a secret", "gvc", aGvc({ pullSecretLinks: ["token"] })],
    ["must be a link to a secret", "gvc", aGvc({ pullSecretLinks: ["/org/other/secret/token"] })],
    ["whose type is not one of", "gvc", aGvc({ pullSecretLinks: [LINK] })],
    ["does not exist", "gvc", aGvc({ staticPlacement: { locationLinks: ["//location/nowhere"] } })],
    ["is reserved", "gvc", aGvc({ env: [{ name: "CPLN_ORG" }] })],
    ["exactly one of", "mk8s", anMk8s({ provider: { generic: GENERIC, aws: AWS } })],
    ['"spec.version" must be one of', "mk8s", anMk8s({ version: "1.99.0" })],
    ['"spec.addOns.dashboard" must be of type object', "mk8s", anMk8s({ addOns: { dashboard: true } })],
    ['"spec.provider.hetzner.image" is required', "mk8s", on("hetzner", { image: undefined })],
    ["must not exceed maxSize", "mk8s", on("hetzner", pool({ serverType: "a", minSize: 2 }))],
    ["same name", "mk8s", on("hetzner", { dedicatedServerNodePools: [{ name: "web" }] })],
    ['"provider" must be [byok]', "location", { name: "mine", provider: "aws" }],
    ['"data" must be of type string', "secret", { name: "pull", type: "docker", data: {} }],
    ['"data.password" is required', "secret", { name: "login", type: "userpass", data: { username: "a" } }],
  ])("refuse: %s", async (message, kind, sent) => {
    const { simulator } = await withSecret();
    expect(() => simulator.put(kind, sent)).toThrow(message);
  });

  it.each<[message: string, ObjectKind, name: string, patch: object]>([
    ['"name" cannot', "mk8s", "demo", { name: "other" }],
    ["cannot be lowered", "mk8s", "demo", { spec: { version: "1.31.13" } }],
    ['"spec.provider" cannot', "mk8s", "demo", { spec: { "$replace/provider": { aws: AWS } } }],
    ['generic.location" cannot', "mk8s", "demo", { spec: { provider: { generic: { location: "gcp-us-east1" } } } }],
    ['byok.location" cannot', "mk8s", "demo", { spec: { addOns: { byok: { location: "//location/aws-us-east-2" } } } }],
    ['"type" cannot', "secret", "token", { type: "gcp", data: "{}" }],
    ['"region" cannot', "location", "gcp-us-east1", { region: "other" }],
  ])("refuse a change: %s", async (message, kind, name, patch) => {
    const { simulator } = await withSecret();
    simulator.put("mk8s", byok());
    expect(() => simulator.patch(kind, name, patch)).toThrow(message);
  });
});
