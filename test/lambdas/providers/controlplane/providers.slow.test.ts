import { expect, it } from "vitest";
import { refOf, summariesOf, workOf } from "../../../support/api.ts";
import { example, given } from "../../../support/controlplane.ts";
import { startWorld } from "../../../support/world.ts";

const PROVIDERS =
  "aws azure digitalocean ephemeral gcp generic hetzner lambdalabs linode oblivus paperspace triton".split(" ");
const ID = "11111111-1111-4111-8111-111111111111";
const opaque = { type: "opaque", data: { payload: "x" } };
const SECRETS = {
  "azure-login": opaque,
  "gcp-key": { type: "gcp", data: '{"type":"service_account"}' },
  "triton-key": { type: "keypair", data: { secretKey: "x" } },
};

const script = { preInstallScript: "#!/bin/sh\necho hello\n" };
const auto = { ...script, autoscaler: { expander: ["random", "least-waste"], unneededTime: "5m" } };
const net = { ...auto, networking: { dnsForwarder: "192.0.2.53" } };
const spare = [{ name: "spare" }];

/** What each example leaves out: fields of the provider, then of its pool. Lists are out of order on purpose. */
const THE_REST = {
  aws: [
    {
      ...net,
      deployRoleChain: ["b", "a"].map((name) => ({
        roleArn: `arn:aws:iam::123456789012:role/${name}`,
        externalId: name,
        sessionNamePrefix: name,
      })),
      skipCreateRoles: true,
      awsTags: { team: "web" },
      keyPair: "ops",
      diskEncryptionKeyArn: `arn:aws:kms:eu-central-1:123456789012:key/${ID}`,
      securityGroupIds: ["sg-0b", "sg-0a", "sg-0b"],
      extraNodePolicies: ["arn:aws:iam::aws:policy/ReadOnlyAccess"],
    },
    {
      spotAllocationStrategy: "capacity-optimized",
      overrideImage: { exact: "ami-0a" },
      extraSecurityGroupIds: ["sg-0c"],
      cpuOptions: { nestedVirtualization: true },
    },
  ],
  azure: [
    { ...net, tags: { team: "web" } },
    { overrideImage: { reference: { publisher: "p", offer: "o", sku: "s", version: "1" } } },
  ],
  digitalocean: [
    { ...net, digitalOceanTags: ["b", "a"], extraSshKeys: example("mk8s/azure").spec.provider.azure.sshKeys },
    { overrideImage: "debian-12-x64" },
  ],
  ephemeral: [{}, { flavor: "ubuntu" }],
  gcp: [
    { ...net, labels: { team: "web" }, tags: ["b", "a"], metadata: { a: "b" } },
    {
      assignPublicIP: true,
      preemptible: true,
      localPersistentDisks: 1,
      overrideImage: { family: { project: "p", family: "f" } },
    },
  ],
  generic: [{ networking: net.networking }, {}],
  hetzner: [
    {
      ...net,
      firewallId: "7",
      sshKey: "ops",
      hetznerLabels: { a: "b" },
      floatingIPSelector: { a: "b" },
      dedicatedServerNodePools: spare,
    },
    { overrideImage: "debian-12" },
  ],
  lambdalabs: [{ ...auto, fileSystems: ["data"], unmanagedNodePools: spare }, {}],
  linode: [
    {
      ...net,
      firewallId: "7",
      authorizedUsers: ["b", "a"],
      authorizedKeys: example("mk8s/azure").spec.provider.azure.sshKeys,
    },
    { overrideImage: "linode/debian12" },
  ],
  oblivus: [{ ...auto, sshKeys: example("mk8s/azure").spec.provider.azure.sshKeys, unmanagedNodePools: spare }, {}],
  paperspace: [
    { ...auto, sharedDrives: ["data"], userIds: ["b", "a"], unmanagedNodePools: spare },
    { bootDiskSize: 100 },
  ],
  triton: [
    {
      ...net,
      firewallEnabled: true,
      sshKeys: example("mk8s/azure").spec.provider.azure.sshKeys,
      loadBalancer: {
        manual: {
          packageId: ID,
          imageId: ID,
          publicNetworkId: ID,
          privateNetworkIds: [ID],
          cnsInternalDomain: "in.example.com",
          cnsPublicDomain: "out.example.com",
          metadata: { a: "b" },
          tags: { a: "b" },
          logging: { nodePort: 30_514 },
        },
      },
    },
    { overrideImageId: ID, publicNetworkId: ID, privateNetworkIds: [ID], tritonTags: { a: "b" } },
  ],
};

it.each(PROVIDERS)("takes the %s example through its life (pitfall: misspelt wire keys)", async (name) => {
  const world = await startWorld();
  const { api, controlPlane } = world;
  const cluster = example(`mk8s/${name}`);
  const provider = cluster.spec.provider[name];
  const secret =
    provider.tokenSecretLink ??
    provider.sdkSecretLink ??
    provider.saKeyLink ??
    provider.connection?.privateKeySecretLink;
  if (secret) controlPlane.put("secret", { name: secret, ...(SECRETS[secret] ?? opaque) });
  const live = () => controlPlane.get("mk8s", `on-${name}`);

  await given(world, cluster);
  expect((await api.status(refOf(cluster))).outputs).toMatchObject({
    id: live().id,
    alias: live().alias,
    version: live().spec.version,
    selfLink: `/org/acme/mk8s/on-${name}`,
    serverUrl: live().status.serverUrl,
  });
  expect(summariesOf(await api.preview(cluster))).toEqual([]);

  const [fields, poolFields] = THE_REST[name];
  const dressing = { labels: { tier: "web" }, taints: [{ key: "a", value: "b", effect: "NoSchedule" }], maxPods: 100 };
  Object.assign(provider, fields);
  Object.assign(provider.nodePools[0], poolFields, dressing);
  await given(world, cluster);
  expect(Object.keys(live().spec.provider[name])).toEqual(expect.arrayContaining(Object.keys(fields)));
  expect(live().spec.provider[name].nodePools).toMatchObject([{ ...poolFields, ...dressing }]);

  const { items } = await api.ok("POST", "/v1/queries/import/mk8s", {});
  expect(workOf(await api.preview(items[0].resource))).toEqual([]);
  expect(await api.delete(refOf(cluster))).toMatchObject({ state: "Succeeded" });
  expect(live()).toBeUndefined();
});
