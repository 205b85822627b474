import { expect, it } from "vitest";
import { hideSecrets } from "../../../../schemas/kinds/resource.ts";
import { at, CURRENT, clusterOn } from "../../../support/k0s.ts";
import { startWorld } from "../../../support/world.ts";

const CHART = { apiVersion: "helm.k0sproject.io/v1beta1", kind: "Chart", metadata: { name: "db" } };

it.each([{ values: "password: made-up" }, { repository: { password: "made-up" } }])(
  "takes a Chart with %j only as a secret, and hides one that was stored as an object",
  async (spec) => {
    const world = await startWorld({ hosts: 1 });
    const cluster = clusterOn(world, ["single"], { manifests: [{ ...CHART, spec }] });
    const { body } = await world.api.request("PUT", "/v1/resources/k0s/edge", cluster);
    expect(body.problems).toMatchObject([
      { field: "spec.manifests[0]", message: expect.stringContaining("every viewer") },
    ]);
    expect(JSON.stringify(hideSecrets(cluster))).not.toContain("made-up");
  },
);

it("does not take the tag of a pinned image in a chart's values for a password", async () => {
  const world = await startWorld({ hosts: 1 });
  const values = `image: example/kubectl:${CURRENT.replace(/\+.*/, "")}@sha256:abc\n`;
  const config = { extensions: { helm: { charts: [{ name: "db", chartname: "a/db", values }] } } };
  const { plan } = await world.api.preview(clusterOn(world, ["single"], at(CURRENT, config)));
  expect(JSON.stringify(plan)).toContain(`k0s ${CURRENT}`);
});
