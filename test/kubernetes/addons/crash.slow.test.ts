import { expect, it } from "vitest";
import { cutAtEveryWrite, sortsOf } from "../../support/crash.ts";
import { addCluster, clusterClock, pathOf } from "../../support/kubernetes/index.ts";
import { aConfigMap, aWorkload } from "../../support/kubernetes/manifests.ts";
import { aJobHook } from "./charts.ts";
import { anAddOn, converge, REF } from "./support.ts";

const [site, old, web] = [aConfigMap("site", { colour: "red" }), aConfigMap("old"), aWorkload("web")];

/** As the CLI submits a rendered chart. */
async function asChart({ api }, objects: object[]) {
  const bundle = { format: 1, objects: objects.map((object) => ({ source: "template", object })) };
  const { upload } = await api.upload(Buffer.from(JSON.stringify(bundle)));
  return anAddOn([{ source: "chart", upload, chart: { inputs: upload, refs: [] } }]);
}

let cluster: Awaited<ReturnType<typeof addCluster>>;
const world = {
  get clock() {
    return clusterClock();
  },
};

it("an upgrade runs its hook once, and leaves nothing that has left the spec", async () => {
  const hook = JSON.parse(aJobHook("migrate", "pre-upgrade", { "helm.sh/hook-delete-policy": "hook-succeeded" }));
  const cuts = await cutAtEveryWrite({
    world,
    isLong: true,
    async arrange(world) {
      cluster = await addCluster(world);
      await converge(world, await asChart(world, [aConfigMap("site", { colour: "blue" }), old]));
      return asChart(world, [site, web, hook]);
    },
    request: ({ api }, addOn) => api.submit(addOn),
    async verify({ api }, cut) {
      expect((await api.status(REF)).phase, cut).toBe("Ready");
      const found = await Promise.all([site, web, old].map((object) => cluster.get(pathOf(object))));
      expect(found, cut).toMatchObject([{ data: site.data }, { kind: "Deployment" }, undefined]);
      expect(await cluster.list("/apis/batch/v1/namespaces/default/jobs"), cut).toEqual([]);
      const runs = cluster.apis
        .writes()
        .filter(({ method, path, status }) => status === 201 && method === "PATCH" && path.endsWith("/migrate"));
      expect(runs, cut).toHaveLength(1);
    },
  });
  expect(sortsOf(cuts)).toContain("cluster");
});

it("a deletion leaves nothing", async () => {
  const cuts = await cutAtEveryWrite({
    world,
    isLong: true,
    async arrange(world) {
      cluster = await addCluster(world);
      await converge(world, anAddOn([site, web]));
      return world.api.requestDeletion(REF);
    },
    request: ({ api }, waiting) => api.submitApproval(waiting),
    async verify({ api }, cut) {
      expect(
        (await api.list()).map(({ kind }) => kind),
        cut,
      ).toEqual(["DigitalOceanCluster"]);
      expect(await Promise.all([site, web].map((object) => cluster.get(pathOf(object)))), cut).toEqual([
        undefined,
        undefined,
      ]);
    },
  });
  expect(sortsOf(cuts)).toContain("cluster");
});
