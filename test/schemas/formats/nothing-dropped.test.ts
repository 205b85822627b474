import { describe, expect, it } from "vitest";
import { readFiles } from "../../../schemas/formats/index.ts";
import { DOKS, K0SCTL, read } from "./reading.ts";

const CONFIG = "apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nmetadata: { name: k0s }\n";
const NAMED = `${K0SCTL}metadata: { name: other }\n`;

describe("a resource that would go missing, and then be pruned,", () => {
  it.for(["Mk8sCluster", "mk8s-cluster", "cluster", "DigitalOceanCluster", "secrets-store", "list"])(
    "is refused as a cpln manifest of the kind %s",
    (kind) => {
      expect(read(`kind: ${kind}\nname: shop\n`)).toMatchObject({ warnings: [], problems: [{ line: 1 }] });
    },
  );

  it.for([
    DOKS.replace("slipway/v1", "slipway/v2"),
    DOKS.replace("slipway/v1", "slipwya/v1"),
    DOKS.replace("slipway/v1", "slipwya/v1").replace("Cluster", "Clustr"),
    DOKS.replace("slipway/v1", "v1").replace("Cluster", "Clustr"),
    NAMED.replace("k0sctl.", "k0sclt."),
    CONFIG.replace("v1beta1", "v1beta"),
    CONFIG.replace("k0sproject", "k0sprojcet"),
    CONFIG.replace("ClusterConfig", "ClusterConfg"),
  ])("is not taken for a manifest of a k0sctl cluster (%#)", (text) => {
    const beside = [K0SCTL, text].map((each, at) => ({ file: `${at}.yaml`, bytes: Buffer.from(each) }));
    expect(readFiles(beside, {}).problems).toContainEqual(expect.objectContaining({ file: "1.yaml" }));
    expect(read(`${K0SCTL}---\n${text}`).problems).toMatchObject([{ line: 9 }]);
  });

  it.for([
    "cluster.x-k8s.io/v1beta1\nkind: Cluster",
    "helm.k0sproject.io/v1beta1\nkind: Chart",
    "k0smotron.io/v1beta1\nkind: Cluster",
    "infrastructure.cluster.x-k8s.io/v1beta1\nkind: K3sCluster",
  ])("is not seen in %s", (head) => {
    expect(read(`${K0SCTL}---\napiVersion: ${head}\nmetadata: { name: a }\n`).problems).toEqual([]);
  });
});

it("warns of an unset variable on a line that only looks like a comment", () => {
  const files = "    files:\n    - dst: /etc/motd\n      data: |\n        # Welcome to $SITE\n    # $COMMENT\n";
  expect(read(K0SCTL + files).warnings).toMatchObject([{ line: 11, message: expect.stringContaining("SITE") }]);
});
