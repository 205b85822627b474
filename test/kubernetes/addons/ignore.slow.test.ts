import { expect, it } from "vitest";
import { pathOf, worldWithCluster } from "../../support/kubernetes/index.ts";
import { aConfigMap } from "../../support/kubernetes/manifests.ts";
import { anAddOn, aSecret, converge, decoded, expectHidden, REF } from "./support.ts";

it("leaves an add-on's ignored fields to others, and still repairs the rest", async () => {
  const { world, cluster } = await worldWithCluster();
  const ignore = ["ConfigMap.site.data.colour", "Secret.*.stringData.token"];
  const objects = (size: string, token: string) => [
    aConfigMap("site", { colour: "blue", size }),
    aSecret("key", { token }),
  ];
  const addOn = (size: string, token: string, paths = ignore) =>
    anAddOn(objects(size, token), {}, { policy: { ignore: paths } });
  const [site, key] = objects("", "").map(pathOf) as [string, string];
  await converge(world, addOn("s", "first-token"));

  await cluster.patch(site, { data: { colour: "red" } });
  cluster.apis.requests.length = 0;
  await world.sweep();
  expect(cluster.apis.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
  expect((await world.api.status(REF)).phase).toBe("Ready");

  await cluster.patch(site, { data: { size: "xl" } });
  await world.sweep();
  expect((await cluster.get(site)).data).toEqual({ colour: "red", size: "s" });
  await converge(world, addOn("m", "second-token"));
  expect([(await cluster.get(site)).data, decoded(await cluster.get(key), "token")]).toEqual([
    { colour: "red", size: "m" },
    "first-token",
  ]);
  expectHidden(world.everythingButSecrets(), "first-token");

  const { failure } = await world.api.preview(addOn("m", "second-token", ["ConfigMap.site.data.color"]));
  expect(failure?.problems).toMatchObject([
    { field: "policy.ignore[0]", message: expect.stringContaining("data.color") },
  ]);
});

it("goes on repairing while a revision that ignores a field of a new object awaits approval", async () => {
  const { world, cluster } = await worldWithCluster();
  const site = aConfigMap("site", { size: "s" });
  await converge(world, anAddOn([site], {}, { policy: { protect: true } }));
  const next = anAddOn([site, aConfigMap("new", { a: "1" })], {}, { policy: { ignore: ["ConfigMap.new.data.a"] } });
  expect((await world.api.apply(next)).state).toBe("AwaitingApproval");
  await cluster.patch(pathOf(site), { data: { size: "xl" } });
  await world.sweep();
  expect((await cluster.get(pathOf(site))).data).toEqual({ size: "s" });
});
