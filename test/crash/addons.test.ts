import { expect, it } from "vitest";
import { anAddOn, converge } from "../kubernetes/addons/support.ts";
import { cutAtEveryWrite } from "../support/crash.ts";
import { addCluster } from "../support/kubernetes/index.ts";
import { aConfigMap } from "../support/kubernetes/manifests.ts";

it("a cluster's deletion leaves no record of its add-ons", async () => {
  await cutAtEveryWrite({
    isLong: true,
    async arrange(world) {
      await addCluster(world);
      await converge(world, anAddOn([aConfigMap("site")]));
      return world.api.requestDeletion("doks/staging");
    },
    request: ({ api }, waiting) => api.submitApproval(waiting),
    verify: async ({ api }, cut) => expect(await api.list(), cut).toEqual([]),
  });
});
