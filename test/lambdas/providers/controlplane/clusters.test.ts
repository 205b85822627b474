import { describe, expect, it } from "vitest";
import { changesOf, risksOf, summariesOf } from "../../../support/api.ts";
import { expectViolation } from "../../../support/contracts/verify.ts";
import { aLocation, anMk8s, cplnWrites, example, generic, given } from "../../../support/controlplane.ts";
import { startWorld } from "../../../support/world.ts";

const REF = "mk8s/edge";
const role = { roleArn: "arn:aws:iam::123456789012:role/add-on" };
const TOGGLES = "dashboard headlamp awsWorkloadIdentity localPathStorage sysbox nodeLocalDns kata".split(" ");
const ADD_ONS = {
  ...Object.fromEntries(TOGGLES.map((name) => [name, {}])),
  awsECR: {},
  awsEFS: role,
  awsELB: role,
  azureWorkloadIdentity: { tenantId: "11111111-1111-4111-8111-111111111111" },
  azureACR: { clientId: "client" },
  nvidia: { taintGPUNodes: true },
  kubevirt: { scratchSpaceStorageClass: "fast" },
  metrics: { kubeState: true, apiserver: false, scrapeAnnotated: { includeNamespaces: "^web$" } },
  logs: { auditEnabled: true, excludeNamespaces: "^kube" },
  registryMirror: { mirrors: [{ registry: "docker.io", mirrors: ["https://mirror.example.com"] }] },
};

async function worldWith(spec: object = {}, options?: object) {
  const world = await startWorld({ controlPlane: options });
  await given(world, anMk8s(spec));
  return { ...world, live: () => world.controlPlane.get("mk8s", "edge")! };
}

describe("an mk8s cluster", () => {
  it.each([
    ["false", false],
    ["error", true],
  ])("is Ready only once it says so, if until then it answers %s", async (notReady, statusRaisesVersion) => {
    const { api, live } = await worldWith({}, { quirks: { notReady, statusRaisesVersion } });
    expect(await api.status(REF)).toMatchObject({ phase: "Ready", outputs: { serverUrl: live().status.serverUrl } });
    expect(live().status.serverUrl).toMatch(/^https:/);
  });

  it("keeps its add-ons, empty ones too, through an unrelated update (pitfalls: they vanish)", async () => {
    const world = await worldWith({ addOns: ADD_ONS });
    await given(world, anMk8s({ addOns: ADD_ONS, version: "1.35.3" }));
    expect(world.live().spec).toMatchObject({ version: "1.35.3", addOns: ADD_ONS });
    expect((await world.api.status(REF)).outputs.addOns).toMatchObject({ dashboard: { url: expect.any(String) } });
  });

  it("loses an add-on that the spec drops, in one form of PATCH (pitfalls: never converges)", async () => {
    const world = await worldWith({ addOns: { dashboard: {}, sysbox: {} } });
    const operation = await world.api.apply(anMk8s({ addOns: { sysbox: {} } }));
    expect([operation.state, risksOf(operation), world.live().spec.addOns]).toEqual([
      "Succeeded",
      ["disruptive"],
      { sysbox: {} },
    ]);
    expect(world.controlPlane.writes().map(({ requestBody }) => Object.keys(requestBody))).toEqual([
      ["id", "version", "$replace/spec"],
    ]);
  });

  it("is warned of when its API server is open to everyone", async () => {
    const { api } = await startWorld();
    const warningsOf = async (spec: object) => (await api.preview(anMk8s(spec))).plan!.warnings.join();
    expect(await warningsOf({})).toContain("open to everyone");
    expect(await warningsOf({ firewall: [{ sourceCIDR: "::/0" }] })).toContain("open to everyone");
    expect(await warningsOf({ firewall: [{ sourceCIDR: "203.0.113.0/24" }] })).toBe("");
  });

  it("takes a version that is newer than Slipway, and refuses an older one than it has", async () => {
    const world = await worldWith();
    world.controlPlane.publishVersion("1.35.20");
    const { plan } = await given(world, anMk8s({ version: "1.35.20" }));
    expect(plan!.warnings.join()).toContain("cannot be undone");
    expect((await world.api.apply(anMk8s())).failure!.message).toContain("cannot go down");
    expect(cplnWrites(world)).toEqual([]);
  });

  it("has its pools matched by name, and loses one only with approval (pitfall: a replaced pool)", async () => {
    const world = await worldWith(generic({ nodePools: [{ name: "a" }, { name: "b" }] }));
    const edited = await world.api.preview(
      anMk8s(generic({ nodePools: [{ name: "b", labels: { x: "y" } }, { name: "a" }] })),
    );
    expect([risksOf(edited), changesOf(edited)]).toEqual([
      ["safe"],
      [{ field: "provider.generic.nodePools.b.labels.x", to: "y" }],
    ]);
    const awaiting = await world.api.apply(anMk8s(generic({ nodePools: [{ name: "a" }] })));
    expect([awaiting.message, cplnWrites(world)]).toEqual([expect.stringContaining("remove its pool b"), []]);
    await world.api.approve(awaiting);
    expect(world.live().spec.provider.generic.nodePools).toMatchObject([{ name: "a" }]);
  });

  it("sees a new order of its role chain (pitfall: roles are assumed out of order)", async () => {
    const world = await startWorld();
    const cluster = example("mk8s/aws");
    const { aws } = cluster.spec.provider;
    aws.deployRoleChain = ["a", "b"].map((name) => ({ roleArn: `arn:aws:iam::123456789012:role/${name}` }));
    await given(world, cluster);
    aws.deployRoleChain.reverse();
    await given(world, cluster);
    expect(world.controlPlane.get("mk8s", "on-aws")!.spec.provider.aws.deployRoleChain).toEqual(aws.deployRoleChain);
  });

  it.each([
    ["provider.generic.location", generic({ location: "gcp-us-east1" })],
    ["provider.generic.networking.podNetwork", generic({ networking: { podNetwork: "172.16.0.0/15" } })],
    ["provider", { provider: { ephemeral: { location: "aws-eu-central-1" } } }],
  ])("is replaced for a new %s, with approval, unless it is protected", async (field, spec) => {
    const world = await worldWith();
    const { id } = world.live();
    expect((await world.api.apply(anMk8s(spec, { policy: { protect: true } }))).failure).toMatchObject({
      code: "Protected",
    });
    await world.api.follow(await world.api.cancel("mk8s/edge"));
    const awaiting = await world.api.apply(anMk8s(spec));
    expect([awaiting.message.endsWith(`its ${field}`), cplnWrites(world)]).toEqual([true, []]);
    expect(await world.api.approve(awaiting)).toMatchObject({ state: "Succeeded" });
    expect(world.live()).toMatchObject({ spec, id: expect.not.stringMatching(id) });
  });

  it("keeps the fields that Slipway does not know (pitfall: fields fall out of step)", async () => {
    expectViolation(/colour|mesh/);
    const world = await worldWith();
    world.controlPlane.plant("mk8s", "edge", "spec.provider.generic.nodePools.0.colour", "blue");
    world.controlPlane.plant("mk8s", "edge", "spec.mesh", { mode: "strict" });
    expect(summariesOf(await world.api.preview(anMk8s()))).toEqual([]);
    await given(world, anMk8s(generic({ nodePools: [{ name: "new" }, { name: "general" }] })));
    expect(world.live().spec).toMatchObject({
      mesh: { mode: "strict" },
      ...generic({ nodePools: [{}, { colour: "blue" }] }),
    });
  });

  it("does not lose a pool that someone adds during an update (pitfall: parallel updates)", async () => {
    const world = await worldWith();
    world.controlPlane.intercept = ({ method }) => {
      if (method !== "PATCH") return;
      world.controlPlane.intercept = undefined;
      world.controlPlane.patch("mk8s", "edge", {
        spec: { provider: { generic: { "$append/nodePools": [{ name: "theirs" }] } } },
      });
    };
    expect(await world.api.apply(anMk8s({ addOns: { sysbox: {} } }))).toMatchObject({ state: "AwaitingApproval" });
    expect(world.live().spec.provider.generic.nodePools).toHaveLength(2);
  });

  it("leaves the server its byok settings, and keeps the passwords of the spec's own secret", async () => {
    const world = await startWorld();
    await given(world, aLocation());
    await given(world, anMk8s({ addOns: { byok: { location: "home" } } }));
    const config = () => world.controlPlane.get("mk8s", "edge")!.spec.addOns.byok.config;
    const defaults = config();
    await given(world, anMk8s({ addOns: { byok: { location: "//location/home", ignoreUpdates: true } } }));
    expect(config()).toEqual(defaults);
    await given(world, anMk8s({ addOns: { byok: { location: "home", config: defaults } } }));

    for (const password of ["first-marker-password", "second-marker-password"]) {
      const monitoring = {
        remoteWrite: [
          { url: `https://web:${password}@metrics.example.com`, basic_auth: { username: "web", password } },
        ],
      };
      await given(world, anMk8s({ addOns: { byok: { location: "home", config: { monitoring } } } }));
      expect(config().monitoring).toMatchObject(monitoring);
    }
    const imported = JSON.stringify(await world.api.ok("POST", "/v1/queries/import/mk8s", {}));
    expect(imported + world.everythingButSecrets()).not.toContain("marker-password");
  });

  it("gives a join script for a pool, and stores it nowhere", async () => {
    const world = await worldWith();
    const join = (input: object) => world.api.request("POST", "/v1/queries/join/mk8s", { resource: "edge", ...input });
    const { script } = (await join({ pool: "general" })).body;
    await join({ pool: "general", format: "cloud-init" });
    expect(cplnWrites(world)).toEqual(["POST mk8s/edge/-join", "POST mk8s/edge/-cloudinit"]);
    expect(script).toBe(world.controlPlane.writes()[0]!.responseBody.script);
    expect(world.everythingButSecrets()).not.toContain(JSON.stringify(script).slice(1, -1));
    expect((await join({ pool: "generl" })).body).toMatchObject({ status: 404, remedy: 'Did you mean "general"?' });
  });
});
