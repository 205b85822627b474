import { expect, it } from "vitest";
import { keepIgnored, parseIgnored } from "../../../schemas/kinds/ignore.ts";
import { checkResource } from "../../../schemas/kinds/resource.ts";
import { anAddOn } from "../../kubernetes/addons/support.ts";
import { aGvc, anMk8s, aSecret } from "../../support/controlplane.ts";
import { aConfigMap } from "../../support/kubernetes/manifests.ts";
import { aDoksCluster } from "../../support/specs.ts";

const RESOURCES = {
  doks: aDoksCluster(),
  mk8s: anMk8s(),
  gvc: aGvc(),
  secret: aSecret(),
  addon: anAddOn([aConfigMap("site")]),
  k0s: { ...aGvc(), kind: "K0sCluster", spec: { hosts: [{ role: "single", ssh: { address: "127.0.0.1" } }] } },
};

it.each([
  ["doks", "spec.nodePools.web.nodeCount", ""],
  ["doks", "nodePools[*].labels['example.com/a']", ""],
  ["doks", "spec.maintenancePolicy.day", ""],
  ["doks", "spec.verison", '"spec.verison" is not a field Did you mean "version"?'],
  ["doks", "spec.nodePools.wbe.nodeCount", "Use one of: web, jobs, *."],
  ["doks", "spec.nodePools[0].nodeCount", "not the name of an item"],
  ["doks", "spec.nodePools.web", "externalNodePools"],
  ["doks", "spec.nodePools.*.size", "only a new pool"],
  ["doks", "spec.nodePools.web.taints.a", "ignored whole"],
  ["doks", "spec.region", "only a replacement"],
  ["doks", "spec.credential", "only steers"],
  ["doks", "metadata.labels", "is not a field"],
  ["doks", "spec", "not the path"],
  ["doks", "version, tags", "not the path"],
  ["mk8s", "spec.provider.generic.nodePools.general.labels", ""],
  ["mk8s", "spec.provider.generic.location", "only a replacement"],
  ["mk8s", "spec.provider", "only a replacement"],
  ["gvc", "spec.env.RELEASE", ""],
  ["gvc", "spec.org", "only steers"],
  ["secret", "spec.data", ""],
  ["k0s", "spec.k0s.version", ""],
  ["k0s", "spec.hosts", "only spec.k0s.version"],
  ["addon", "ConfigMap.site.data.colour", ""],
  ["addon", "spec.chart.version", "not a field of one of the add-on's objects"],
  ["addon", "ConfigMap.*.metadata.labels", "one label"],
] as const)("a %s ignoring %s: %s", (kind, path, words) => {
  const checked = checkResource({ ...RESOURCES[kind], policy: { ignore: [path] } });
  const said = checked.ok ? [] : checked.problems.map((each) => [each.path, `${each.message} ${each.remedy}`]);
  expect(said).toEqual(words ? [[["policy", "ignore", 0], expect.stringContaining(words)]] : []);
});

const item = (name: string, n?: number) => ({ name, n });

it.each([
  ["a", { a: 1, b: 1 }, { a: 2, b: 2 }, { a: 2, b: 1 }],
  ["a", { a: 1 }, {}, {}],
  ["m.k", {}, { m: { k: 2, other: 2 } }, { m: { k: 2 } }],
  ["m.k", {}, { m: {} }, {}],
  [
    "l.*.n",
    { l: [item("a", 1), item("new", 1)] },
    { l: [item("old", 2), item("a", 2)] },
    { l: [item("a", 2), item("new", 1)] },
  ],
  ["l.b", { l: [item("a", 1)] }, { l: [item("a", 2), item("b", 2)] }, { l: [item("a", 1), item("b", 2)] }],
  ["m.l.*.n", {}, { m: { l: [item("a", 2)] } }, {}],
])("keeps %s of %j as in %j", (path, wanted, live, kept) => {
  expect(keepIgnored(wanted, live, [parseIgnored(path)])).toEqual(kept);
});
