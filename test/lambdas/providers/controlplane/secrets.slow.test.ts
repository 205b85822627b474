import { describe, expect, it } from "vitest";
import { CPLN_TOKEN } from "../../../../local/simulators/controlplane/index.ts";
import { risksOf } from "../../../support/api.ts";
import { aLocation, aSecret, cplnWrites, given } from "../../../support/controlplane.ts";
import { startWorld } from "../../../support/world.ts";

const REF = "cpln-secret/token";

describe("a secret", () => {
  it.each([
    ["opaque", { payload: "marker-payload", encoding: "plain" }],
    ["dictionary", { first: "marker-first", encoding: "marker-second" }],
    ["docker", '{"auths":{"marker-registry":{}}}'],
    ["userpass", { username: "marker-user", password: "marker-password" }],
    [
      "ecr",
      {
        accessKey: "AKIAMARKER0123456789",
        secretKey: "marker-key",
        repos: ["b", "a"].map((name) => `123456789012.dkr.ecr.eu-west-1.amazonaws.com/${name}`),
      },
    ],
  ])("of type %s arrives, is quiet, and is stored only in the secret store", async (type, data) => {
    const world = await startWorld();
    await given(world, aSecret({ type, data }));
    const sent = data.repos ? { ...data, repos: data.repos.toSorted() } : data;
    expect(world.controlPlane.get("secret", "token")).toMatchObject({ type, data: sent });
    await world.api.apply(aSecret({ type, data }));
    expect(cplnWrites(world)).toEqual([]);
    const imported = JSON.stringify(await world.api.ok("POST", "/v1/queries/import/cpln-secret", {}));
    expect(imported + world.everythingButSecrets()).not.toMatch(/marker/i);
  });

  it("follows the named secret that it is made from, and is repaired, with no value in a plan", async () => {
    const world = await startWorld();
    const payload = () => world.controlPlane.get("secret", "token")!.data.payload;
    await world.api.ok("PUT", "/v1/secrets/source", { value: "marker-one" });
    await given(world, aSecret({ data: { payload: { secretRef: "source" } } }));
    await world.api.ok("PUT", "/v1/secrets/source", { value: "marker-two" });
    await world.sweep();
    expect(payload()).toBe("marker-two");
    world.controlPlane.patch("secret", "token", { data: { payload: "marker-three" } });
    await world.sweep();
    expect(payload()).toBe("marker-two");
    expect(world.everythingButSecrets()).not.toContain("marker");
  });

  it("is adopted without its data, which is then neither revealed nor changed", async () => {
    const world = await startWorld({ controlPlane: { tokens: [{ token: CPLN_TOKEN, denied: ["reveal"] }] } });
    const blind = aSecret({ data: undefined, description: "Theirs" });
    expect((await world.api.apply(blind)).failure!.message).toContain("spec.data: is required");
    world.controlPlane.put("secret", { name: "token", type: "opaque", data: { payload: "theirs" } });
    await given(world, blind, "?claim=adopt");
    await given(world, blind);
    expect(world.controlPlane.get("secret", "token")).toMatchObject({
      description: "Theirs",
      data: { payload: "theirs" },
    });
  });

  it("of someone else's is not revealed to a preview", async () => {
    const { api, controlPlane } = await startWorld();
    controlPlane.put("secret", { name: "token", type: "opaque", data: { payload: "theirs" } });
    await api.follow(await api.ok("POST", `/v1/previews/${REF}?claim=adopt`, aSecret()));
    expect(controlPlane.requests.map(({ path }) => path)).toEqual(["/org/acme/secret/token"]);
  });

  it("is replaced for a new type, with approval", async () => {
    const world = await startWorld();
    await given(world, aSecret());
    const awaiting = await world.api.apply(aSecret({ type: "dictionary", data: { word: "replace" } }));
    expect(awaiting.state).toBe("AwaitingApproval");
    await world.api.approve(awaiting);
    expect([world.controlPlane.get("secret", "token")!.type, (await world.api.status(REF)).phase]).toEqual([
      "dictionary",
      "Ready",
    ]);
  });
});

describe("a location", () => {
  it("is made, turned off and deleted", async () => {
    const world = await startWorld();
    await given(world, aLocation());
    expect(risksOf(await given(world, aLocation({ enabled: false })))).toEqual(["disruptive"]);
    expect(world.controlPlane.get("location", "home")).toMatchObject({ provider: "byok", spec: { enabled: false } });
    await world.api.delete("location/home");
    expect(world.controlPlane.get("location", "home")).toBeUndefined();
  });

  it("that is built in can be adopted and turned off, but not deleted", async () => {
    const world = await startWorld();
    const [{ resource }] = (await world.api.ok("POST", "/v1/queries/import/location", { name: "aws-us-east-2" })).items;
    await given(world, resource, "?claim=adopt");
    await given(world, { ...resource, spec: { ...resource.spec, enabled: false } });
    expect(world.controlPlane.get("location", "aws-us-east-2")!.spec.enabled).toBe(false);
    expect((await world.api.delete("location/aws-us-east-2")).failure!.remedy).toContain("--orphan");
  });
});
