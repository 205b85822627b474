import { describe, expect, it } from "vitest";
import { withRecentWrites } from "../../../lambdas/aws/recent-secrets.ts";
import type { Vault } from "../../../lambdas/engine/ports.ts";
import { MINUTE } from "../../support/clock.ts";
import { aSecret } from "../../support/controlplane.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

const SUCCEEDED = { state: "Succeeded" };

/** A service whose secret store hides a new secret from its first `reads`, and lists only what it began with. */
async function startLagging(reads: number) {
  const world = await startWorld();
  const { storage, clock } = world;
  const { vault } = storage;
  const hidden = new Map<string, number>();
  const isHidden = (name: string) => hidden.set(name, (hidden.get(name) ?? 0) - 1).get(name)! >= 0;
  const writing = (write: "put" | "create") => async (name: string, value: string) => {
    if (!(await vault.has(name))) hidden.set(name, reads);
    await vault[write](name, value);
  };
  await vault.put("secrets/old", "value");
  const lagging: Vault = {
    get: async (name) => (isHidden(name) ? undefined : vault.get(name)),
    has: async (name) => !isHidden(name) && vault.has(name),
    put: writing("put"),
    create: writing("create"),
    delete: async (name) => (isHidden(name) ? undefined : vault.delete(name)),
    list: async (prefix) => (prefix === "secrets/" ? ["old"] : []),
  };
  await world.restart({ ...storage, vault: withRecentWrites(lagging, storage.table, storage.blobs, clock) });
  return { ...world, catchUp: () => hidden.clear() };
}

describe("a secret that does not show yet", () => {
  it("is waited for, whether it is inline or named", async () => {
    const { api, controlPlane } = await startLagging(3);
    expect(await api.apply(aSecret({ data: { payload: "inline" } }))).toMatchObject(SUCCEEDED);
    await api.ok("PUT", "/v1/secrets/new", { value: "named" });
    expect(await api.apply(aSecret({ data: { payload: { secretRef: "new" } } }))).toMatchObject(SUCCEEDED);
    expect(controlPlane.get("secret", "token")!.data.payload).toBe("named");
  });

  it("is listed, and can be deleted", async () => {
    const { api, storage } = await startLagging(3);
    await api.ok("PUT", "/v1/secrets/new", { value: "named" });
    expect((await api.ok("GET", "/v1/secrets")).items).toEqual([{ name: "new" }, { name: "old" }]);
    for (const name of ["new", "old"]) await api.ok("DELETE", `/v1/secrets/${name}`);
    expect([(await api.ok("GET", "/v1/secrets")).items, await storage.vault.list("secrets/")]).toEqual([[], []]);
  });

  it("does not cost a cluster its kubeconfig, and counts as gone only after minutes", async () => {
    const { api, storage, clock, catchUp } = await startLagging(100);
    const { resource } = await api.apply(aDoksCluster());
    expect(await api.request("GET", "/v1/kubeconfigs/doks/staging")).toMatchObject({ status: 503 });
    catchUp();
    expect(await api.kubeconfig("doks/staging")).toContain("token");

    await storage.vault.delete(`kubeconfigs/${resource.uid}`);
    clock.advance(6 * MINUTE);
    await expect(api.kubeconfig("doks/staging")).rejects.toThrow("gone from the secret store");
  });
});

it("stores a spec's many inline secrets side by side", async () => {
  const world = await startWorld();
  const { vault } = world.storage;
  let [busy, most] = [0, 0];
  const counted =
    <Rest extends unknown[], T>(call: (...rest: Rest) => Promise<T>) =>
    async (...rest: Rest) => {
      most = Math.max(most, ++busy);
      return call(...rest).finally(() => busy--);
    };
  await world.restart({
    ...world.storage,
    vault: { ...vault, create: counted(vault.create), has: counted(vault.has) },
  });
  const names = Array.from({ length: 40 }, (_, index) => `key-${index}`);
  const send = (secretFor: (name: string) => unknown) => {
    most = 0;
    const data = Object.fromEntries(names.map((name) => [name, secretFor(name)]));
    return world.api.request(
      "PUT",
      "/v1/resources/cpln-secret/token?dryRun=true",
      aSecret({ type: "dictionary", data }),
    );
  };
  expect([(await send((secretRef) => ({ secretRef }))).body.problems.length, most > 1]).toEqual([40, true]);
  expect([(await send(String)).status, most > 1]).toEqual([202, true]);
});
