import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { CPLN_TOKEN } from "../../../../local/simulators/controlplane/index.ts";
import { DAY } from "../../../support/clock.ts";
import { anMk8s, cplnWrites, given } from "../../../support/controlplane.ts";
import { startWorld } from "../../../support/world.ts";

const REF = "mk8s/edge";
const WITH_KEY = { kubeconfigServiceAccount: "kubectl" };

async function worldWithAccount() {
  const world = await startWorld();
  world.controlPlane.createServiceAccount("kubectl");
  return {
    ...world,
    keys: (account = "kubectl") => world.controlPlane.keysOf(account).map(({ key }) => key),
    token: async () => parse(await world.api.kubeconfig(REF)).users[0].user.token,
  };
}

describe("an mk8s kubeconfig", () => {
  it("says what to add when the spec names no service account", async () => {
    const world = await startWorld();
    await given(world, anMk8s());
    expect((await world.api.status(REF)).phase).toBe("Ready");
    const { body } = await world.api.request("GET", `/v1/kubeconfigs/${REF}`);
    expect(body).toMatchObject({ status: 404, remedy: expect.stringContaining("spec.kubeconfigServiceAccount") });
  });

  it("has a key that is minted once, and revoked on deletion (pitfall: keys pile up)", async () => {
    const world = await worldWithAccount();
    await given(world, anMk8s(WITH_KEY));
    await world.api.apply(anMk8s(WITH_KEY));
    await world.sweep();
    expect([world.keys(), cplnWrites(world)]).toEqual([[await world.token()], []]);
    const kubeconfig = await world.api.kubeconfig(REF);
    expect(kubeconfig).not.toContain(CPLN_TOKEN);
    expect(atob(parse(kubeconfig).clusters[0].cluster["certificate-authority-data"])).toContain("BEGIN CERTIFICATE");
    expect(world.everythingButSecrets()).not.toContain(await world.token());
    await world.api.delete(REF);
    expect(world.keys()).toEqual([]);
  });

  it("is renewed at half its life, and its last key stays until the next renewal", async () => {
    const world = await worldWithAccount();
    await given(world, anMk8s(WITH_KEY, { policy: { drift: "ignore" } }));
    const tokens = [await world.token()];
    for (const days of [3, 1, 4]) {
      world.clock.advance(days * DAY);
      await world.sweep();
      tokens.push(await world.token());
    }
    expect([new Set(tokens).size, world.keys()]).toEqual([3, tokens.slice(2)]);
  });

  it("leaves no key whose reply was lost, and touches nobody else's", async () => {
    const world = await worldWithAccount();
    await given(world, anMk8s(WITH_KEY, { name: "other" }));
    const [others] = world.keys();
    world.controlPlane.failNext({ path: /-addKey$/, when: "after", with: "drop" });
    await given(world, anMk8s(WITH_KEY));
    expect([world.controlPlane.mintedKeys().length, world.keys()]).toEqual([3, [others, await world.token()]]);
  });

  it("is issued again when its key is revoked by hand", async () => {
    const world = await worldWithAccount();
    await given(world, anMk8s(WITH_KEY));
    world.controlPlane.patch("serviceaccount", "kubectl", {
      "$drop/keys": [world.controlPlane.keysOf("kubectl")[0]!.name],
    });
    await world.sweep();
    expect(world.keys()).toEqual([await world.token()]);
  });

  it("follows the spec to another account, or to none", async () => {
    const world = await worldWithAccount();
    world.controlPlane.createServiceAccount("narrower");
    await given(world, anMk8s(WITH_KEY));
    await given(world, anMk8s({ kubeconfigServiceAccount: "narrower" }));
    expect([world.keys(), world.keys("narrower")]).toEqual([[], [await world.token()]]);
    await given(world, anMk8s());
    expect([world.keys("narrower"), await world.storage.vault.list("kubeconfigs/")]).toEqual([[], []]);
  });

  it("stays with its account while a change that names another has failed", async () => {
    const world = await worldWithAccount();
    world.controlPlane.createServiceAccount("narrower");
    await given(world, anMk8s(WITH_KEY));
    const token = await world.token();
    await world.api.apply(anMk8s({ kubeconfigServiceAccount: "narrower", version: "1.99.0" }));
    await world.sweep();
    expect([world.controlPlane.mintedKeys(), world.keys()]).toEqual([[token], [token]]);
  });

  it("has its key revoked when the cluster is forgotten", async () => {
    const world = await worldWithAccount();
    await given(world, anMk8s(WITH_KEY));
    await world.api.requestDeletion(REF, "?orphan=true");
    expect([world.keys(), world.controlPlane.get("mk8s", "edge")!.tags]).toEqual([[], {}]);
  });

  it.each([
    ["slipway", "Slipway's own service account"],
    ["nobody", "has no service account nobody"],
  ])("is refused for the account %s, before anything is made", async (kubeconfigServiceAccount, message) => {
    const world = await startWorld();
    expect((await world.api.apply(anMk8s({ kubeconfigServiceAccount }))).failure!.message).toContain(message);
    expect(cplnWrites(world)).toEqual([]);
  });
});
