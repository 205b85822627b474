import { describe, expect, it } from "vitest";
import { serviceAccountKey } from "../../../../local/simulators/controlplane/index.ts";
import { changesOf, workOf } from "../../../support/api.ts";
import { aGvc, cplnWrites, given } from "../../../support/controlplane.ts";
import { startWorld } from "../../../support/world.ts";

const REF = "gvc/shop";
const [OHIO, OREGON] = ["aws-us-east-2", "aws-us-west-2"];
const at = (...locationLinks: string[]) => ({ staticPlacement: { locationLinks } });

async function worldWith(spec: object = {}, options?: object) {
  const world = await startWorld({ controlPlane: options });
  world.controlPlane.put("secret", { name: "registry", type: "docker", data: '{"auths":{}}' });
  world.controlPlane.put("secret", { name: "lightstep", type: "opaque", data: { payload: "x" } });
  await given(world, aGvc(spec));
  return { ...world, live: () => world.controlPlane.get("gvc", "shop")! };
}

describe("a GVC", () => {
  const EVERYTHING = {
    description: " The shop ",
    tags: { team: "web", tier: 1, billed: true },
    staticPlacement: {
      locationLinks: [OREGON, `//location/${OHIO}`, `/org/acme/location/${OREGON}`],
      locationOptions: [{ locationLink: OHIO, routingTier: 1, latencyOffsetMs: 5, latencyToleranceMs: 9 }],
      locationQuery: { spec: { terms: [{ tag: "cpln/country", value: "Germany" }] } },
    },
    pullSecretLinks: ["registry"],
    env: [{ name: "Z", value: "cpln://secret/lightstep" }, { name: "A" }, { name: "EMPTY", value: "" }],
    loadBalancer: {
      dedicated: true,
      multiZone: {},
      ipSet: "fixed",
      redirect: { class: { status5xx: "https://example.com/down" } },
    },
    tracing: {
      sampling: 12.3456,
      customTags: { app: { literal: { value: "shop" } } },
      provider: { lightstep: { endpoint: "ingest.example.com:443", credentials: "lightstep" } },
    },
    sidecar: {
      envoy: { http: [{ name: "cors", priority: 1 }], volumes: [{ uri: "cpln://secret/lightstep", path: "/etc/key" }] },
    },
    domain: "shop.example.com",
    keda: { secrets: ["lightstep"] },
  };

  it("is quiet whatever the server makes of its links, lists, tags and defaults (pitfalls: always differs)", async () => {
    const world = await worldWith(EVERYTHING);
    expect(world.live()).toMatchObject({
      description: "The shop",
      spec: {
        pullSecretLinks: ["/org/acme/secret/registry"],
        loadBalancer: { ipSet: "/org/acme/ipset/fixed" },
        tracing: { sampling: 12.35 },
      },
    });
    world.controlPlane.patch("gvc", "shop", { tags: { "cpln/deployTimestamp": "now" } });
    const { plan } = await world.api.apply(aGvc(EVERYTHING));
    expect([plan!.stages, plan!.warnings]).toEqual([[], [expect.stringContaining("spec.domain is deprecated")]]);
    const { items } = await world.api.ok("POST", "/v1/queries/import/gvc", { name: "shop" });
    expect(items[0].resource.spec.staticPlacement.locationLinks).toEqual([OHIO, OREGON]);
    expect(workOf(await world.api.preview(items[0].resource))).toEqual([]);
  });

  it("changes its kind of tracing, and can lose all that it had, in place (pitfall: an edit destroys it)", async () => {
    const world = await worldWith(EVERYTHING);
    const { id } = world.live();
    for (const provider of [{ otel: { endpoint: "otel.example.com:4317" } }, { controlplane: {} }]) {
      await given(world, aGvc({ tracing: { sampling: 1, provider }, loadBalancer: {} }));
      expect(world.live().spec.tracing).toEqual({ sampling: 1, provider });
    }
    expect(world.live()).toMatchObject({ id, description: "shop" });
    expect(Object.keys(world.live().tags)).toEqual(["slipway/owner"]);
    expect(Object.keys(world.live().spec).sort()).toEqual(["endpointNamingFormat", "loadBalancer", "tracing"]);
  });

  it("keeps the naming format that the server chose (pitfall: it plans a replacement)", async () => {
    const world = await worldWith();
    await given(world, aGvc(at(OHIO)));
    expect(world.live().spec.endpointNamingFormat).toBe("org");
  });

  it("has drift repaired, unless that would disturb workloads", async () => {
    const world = await worldWith(at(OHIO));
    const drift = () => world.controlPlane.patch("gvc", "shop", { spec: { env: [{ name: "A", value: "1" }] } });
    drift();
    await world.sweep();
    expect(world.live().spec.env).toBeUndefined();
    world.controlPlane.addChild("shop", "workload", "api");
    drift();
    await world.sweep();
    expect([(await world.api.status(REF)).phase, world.live().spec.env.length]).toEqual(["Drifted", 1]);
  });

  it("keeps a tag that is added between its read and its write, and anyone's protection", async () => {
    const world = await worldWith();
    world.controlPlane.intercept = ({ method }) => {
      if (method !== "PATCH") return;
      world.controlPlane.intercept = undefined;
      world.controlPlane.patch("gvc", "shop", { tags: { "cpln/protected": true } });
    };
    await world.api.apply(aGvc(at(OHIO)));
    expect(world.controlPlane.writes().map(({ status }) => status)).toEqual([409, 200]);
    expect((await world.api.delete(REF)).failure!.message).toContain("cpln/protected forbids");
    await given(world, aGvc({ tags: { "cpln/protected": false } }));
    expect(await world.api.delete(REF)).toMatchObject({ state: "Succeeded" });
  });

  it.each([
    ["it has been protected meanwhile", 503, { "cpln/protected": true }],
    ["something else holds it", 409, {}],
  ])("keeps its volume sets when its deletion is refused because %s", async (_why, status, tags) => {
    const world = await worldWith();
    world.controlPlane.addChild("shop", "volumeset", "data");
    world.controlPlane.intercept = ({ method }) => {
      if (method !== "DELETE") return undefined;
      world.controlPlane.patch("gvc", "shop", { tags });
      return { status };
    };
    expect(await world.api.delete(REF)).toMatchObject({ state: "Failed" });
    expect(new Set(cplnWrites(world))).toEqual(new Set(["DELETE gvc/shop"]));
  });

  it("gets a link to its own workload once that exists", async () => {
    const world = await worldWith({ aliasWorkloadLink: "api" });
    expect(await world.api.status(REF)).toMatchObject({
      phase: "Degraded",
      message: expect.stringContaining("waits for workload api"),
    });
    world.controlPlane.addChild("shop", "workload", "api");
    await world.sweep();
    expect([(await world.api.status(REF)).phase, world.live().spec.aliasWorkloadLink]).toEqual([
      "Ready",
      "/org/acme/gvc/shop/workload/api",
    ]);
    await given(world, aGvc({ aliasWorkloadLink: "mistyped" }));
    expect(world.live().spec.aliasWorkloadLink).toBe("/org/acme/gvc/shop/workload/api");
  });

  it.each(["cascades", "refused"])(
    "lists what goes with it, and asks again for more, if deletion %s",
    async (gvcWithChildren) => {
      const world = await worldWith({}, { pageSize: 1, quirks: { gvcWithChildren } });
      for (const name of ["api", "web"]) world.controlPlane.addChild("shop", "workload", name);
      const first = await world.api.requestDeletion(REF);
      expect(changesOf(first)).toEqual(["api", "web"].map((from) => ({ field: "workload", from })));
      world.controlPlane.addChild("shop", "volumeset", "data");
      const second = await world.api.approve(first);
      expect([second.plan!.warnings, cplnWrites(world)]).toEqual([
        [expect.stringContaining("data in its volume sets")],
        [],
      ]);
      expect(await world.api.approve(second)).toMatchObject({ state: "Succeeded" });
      expect(world.live()).toBeUndefined();
    },
  );
});

describe("ownership", () => {
  it("comes from adoption, which writes only the mark, on whichever page it is (pitfall: short lists)", async () => {
    const world = await startWorld({ controlPlane: { pageSize: 2 } });
    const tags = { "cpln/managedByTerraform": "true" };
    for (const name of ["aa", "bb", "shop"])
      world.controlPlane.put("gvc", { name, tags, spec: at(`//location/${OHIO}`) });
    const before = world.controlPlane.get("gvc", "shop")!;
    expect((await world.api.ok("POST", "/v1/queries/import/gvc", {})).items).toHaveLength(3);
    expect((await world.api.apply(aGvc())).failure!.remedy).toContain("--adopt");

    const { plan } = await world.api.apply(aGvc(at(OREGON)), "?claim=adopt");
    expect(plan!.warnings.join()).toContain("Terraform or Pulumi made it");
    await world.sweep();
    expect([(await world.api.status(REF)).phase, cplnWrites(world)]).toEqual(["Drifted", ["PATCH gvc/shop"]]);
    expect(world.controlPlane.get("gvc", "shop")).toMatchObject({ spec: before.spec, tags });
  });

  it("does not pass to something else of the same name", async () => {
    const world = await worldWith();
    world.controlPlane.remove("gvc", "shop");
    world.controlPlane.put("gvc", { name: "shop" });
    await world.sweep();
    expect((await world.api.status(REF)).message).toContain("no longer exists");
    await world.api.delete(REF);
    expect([world.live().name, cplnWrites(world)]).toEqual(["shop", []]);
  });

  it("is given up to a service that takes over", async () => {
    const first = await worldWith();
    const second = await startWorld({ env: { CPLN_ENDPOINT: first.controlPlane.url } });
    await second.api.apply(aGvc(), "?claim=take-over");
    expect((await first.api.apply(aGvc(at(OHIO)))).failure!.message).toContain("taken over");
    expect(await first.api.delete(REF)).toMatchObject({ state: "Failed" });
    expect(cplnWrites(first)).toEqual(["PATCH gvc/shop"]);
  });

  it("stays in its org, whose token alone can say that it is gone", async () => {
    const world = await worldWith();
    const labs = serviceAccountKey("labs", "slipway");
    world.controlPlane.addToken({ token: labs });
    await world.api.ok("PUT", "/v1/credentials/controlplane/labs", { value: labs });
    expect((await world.api.apply(aGvc({ credential: "labs" }))).failure).toMatchObject({ code: "WrongAccount" });
    await given(world, aGvc({ credential: "labs" }, { name: "trial" }));
    expect(world.controlPlane.inOrg("labs").list("gvc")).toMatchObject([{ name: "trial" }]);
  });
});

describe("a fault", () => {
  it.each([
    ["before", 429],
    ["before", 503],
    ["after", "drop"],
  ] as const)("%s a create's commit, of %s, leaves one GVC", async (when, fault) => {
    const world = await startWorld();
    world.controlPlane.failNext({ method: "POST", when, with: fault });
    expect(await world.api.apply(aGvc())).toMatchObject({ state: "Succeeded" });
    expect(world.controlPlane.writes().filter(({ committed }) => committed)).toHaveLength(1);
  });

  it("is not retried if it is a quota (pitfall: retrying 429 never helps)", async () => {
    const world = await startWorld();
    world.controlPlane.failNext({
      method: "POST",
      with: 429,
      body: { status: 429, message: "QUOTA of 3 GVCs reached" },
    });
    expect((await world.api.apply(aGvc())).failure).toMatchObject({ message: expect.stringContaining("QUOTA of 3") });
    expect(cplnWrites(world)).toEqual(["POST gvc"]);
  });
});
