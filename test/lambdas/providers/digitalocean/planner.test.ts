import { describe, expect, it } from "vitest";
import { digitalOceanProvider } from "../../../../lambdas/providers/digitalocean/provider.ts";
import { KINDS } from "../../../../schemas/kinds/registry.ts";
import { actionsOf, approvalOf, refusalsOf, stagesOf } from "../plan-notation.ts";

const NOW = 1_000_000;
const MINUTE = 60_000;
const [SMALL, LARGE] = ["s-2vcpu-4gb", "s-4vcpu-8gb"];
const VPC = "11111111-1111-4111-8111-111111111111";
const SUBNET = "22222222-2222-4222-8222-222222222222";
/** The temporary name of the pool that takes over from `web`. */
const SUCCESSOR = "web-993210";

const nodes = (count: number, state = "running") => Array(count).fill({ name: "n", status: { state } });

function livePool(name: string, { count = 2, ...fields }: { count?: number; [field: string]: unknown } = {}) {
  return { id: `p-${name}`, name, size: SMALL, count, tags: ["k8s"], taints: [], nodes: nodes(count), ...fields };
}

const CLUSTER = {
  id: "c1",
  name: "shop",
  region: "fra1",
  version: "1.33.5-do.0",
  endpoint: "https://shop.invalid",
  surge_upgrade: true,
  tags: ["k8s", "slipway:s1:r1"],
  node_pools: [livePool("web")],
  status: { state: "running" },
};
const WEB = { name: "web", size: SMALL, nodeCount: 2 };
const CATALOG = {
  regions: ["fra1", "ams3"],
  versions: ["1.35.1-do.0", "1.34.4-do.0", "1.34.1-do.0", "1.33.5-do.0"],
  sizes: [SMALL, LARGE, "c-2"],
  prices: [
    { slug: SMALL, price_monthly: 24, regions: ["fra1", "ams3"] },
    { slug: LARGE, price_monthly: 48, regions: ["fra1", "ams3"] },
    { slug: "c-2", price_monthly: 42, regions: ["ams3"] },
  ],
  dropletLimit: 10,
  dropletsInUse: 2,
};
const NOTHING_ASSOCIATED = { load_balancers: [], volumes: [], volume_snapshots: [] };
const KUBECONFIG = { source: "c1", issuedAt: NOW - MINUTE, expiresAt: NOW + 59 * MINUTE };

/** How a row differs from a converged cluster with one pool. */
interface Scenario {
  spec?: object;
  web?: object;
  /** Null if there is none. */
  cluster?: object | null;
  pools?: object[];
  facts?: object;
  network?: object;
  memo?: object;
  kubeconfig?: object | null;
  intent?: "apply" | "delete" | "orphan";
  claim?: "adopt" | "take-over";
}

const provider = digitalOceanProvider({ apiUrl: "http://127.0.0.1:1" });

function planOf({ intent = "apply", claim, ...row }: Scenario) {
  const written = { region: "fra1", version: "1.33", nodePools: [{ ...WEB, ...row.web }], ...row.spec };
  const spec = KINDS.DigitalOceanCluster.spec.parse(written);
  const target = {
    name: "shop",
    mark: { serviceId: "s1", resourceId: "r1" },
    goal: intent === "apply" ? { intent, spec, claim } : { intent, lastSpec: spec },
    memo: { format: 1, accountId: "a1", ...row.memo },
    kubeconfig: row.kubeconfig === null || row.cluster === null ? undefined : { ...KUBECONFIG, ...row.kubeconfig },
  };
  const facts = {
    accountId: "a1",
    cluster:
      row.cluster === null ? undefined : { ...CLUSTER, node_pools: row.pools ?? CLUSTER.node_pools, ...row.cluster },
    catalog: CATALOG,
    upgrades: ["1.34.4-do.0"],
    associated: NOTHING_ASSOCIATED,
    network: row.network ?? {},
    ...row.facts,
  };
  return provider.plan(target as never, facts as never, NOW);
}

const NEW = { cluster: null };
const inState = (state: string) => ({ cluster: { status: { state } } });
const namesake = (fields: object) => ({ ...NEW, facts: { namesake: { ...CLUSTER, tags: ["k8s"], ...fields } } });
const ANOTHERS = { tags: ["k8s", "slipway:s2:r2"] };
const firewall = (...allowedAddresses: string[]) => ({ controlPlaneFirewall: { enabled: true, allowedAddresses } });
const taint = (effect: string) => ({ taints: [{ key: "tier", value: "batch", effect }] });
const AUTOSCALED = { autoScale: true, minNodes: 1, maxNodes: 5 };
const autoscaledPool = (count: number) => livePool("web", { count, auto_scale: true, min_nodes: 1, max_nodes: 5 });
const withVolumes = (...ids: string[]) => ({
  associated: { ...NOTHING_ASSOCIATED, volumes: ids.map((id) => ({ id, name: `data-${id}` })) },
});
const TWIN = { duplicates: [{ ...CLUSTER, id: "c2" }] };
const RANGES = { clusterSubnet: "10.10.0.0/16", serviceSubnet: "10.20.0.0/20" };
const REPLACEMENT = ["replace:c1:#! (replaces)", "create", `kubeconfig:${KUBECONFIG.issuedAt}`];
const RENEWAL = `kubeconfig:${KUBECONFIG.issuedAt} (upkeep)`;

describe("the stages of a plan", () => {
  it.each<[string, Scenario, string[]]>([
    ["a converged cluster", {}, []],
    ["a new cluster", NEW, ["create", "kubeconfig:first"]],
    [
      "a new cluster with a registry",
      { ...NEW, spec: { registryIntegration: true } },
      ["create", "kubeconfig:first", "registry:true"],
    ],
    [
      "a cluster that is provisioning",
      { ...inState("provisioning"), kubeconfig: null },
      ["await:c1", "kubeconfig:first (upkeep)"],
    ],
    ["a kubeconfig at half its life", { kubeconfig: { expiresAt: NOW + MINUTE } }, [RENEWAL]],
    ["a new life for the kubeconfig", { spec: { kubeconfigExpireSeconds: 3600 } }, [RENEWAL]],

    ["a safe setting", { spec: { autoUpgrade: true } }, ["settings:#"]],
    ["high availability turned on", { spec: { ha: true } }, ["settings:#"]],
    ["a setting that the spec leaves to DigitalOcean", { cluster: { ha: true, routing_agent: { enabled: true } } }, []],
    ["a setting with a default of Slipway's", { cluster: { auto_upgrade: true } }, ["settings:#"]],
    ["a tag added by hand", { cluster: { tags: [...CLUSTER.tags, "extra"] } }, ["settings:#"]],
    ["Terraform's tag", { cluster: { tags: [...CLUSTER.tags, "terraform:default-node-pool"] } }, []],
    ["a firewall", { spec: firewall("203.0.113.7") }, ["settings:disruptive:#~"]],
    [
      "the same firewall, spelt with /32",
      {
        spec: firewall("203.0.113.7"),
        cluster: { control_plane_firewall: { enabled: true, allowed_addresses: ["203.0.113.7/32"] } },
      },
      [],
    ],
    [
      "single sign-on turned off",
      { spec: { sso: { enabled: false } }, cluster: { sso: { enabled: true } } },
      ["settings:disruptive:#~"],
    ],
    ["an add-on turned on", { spec: { routingAgent: { enabled: true } } }, ["settings:#"]],
    [
      "an add-on turned off",
      { spec: { routingAgent: { enabled: false } }, cluster: { routing_agent: { enabled: true } } },
      ["settings:disruptive:#~"],
    ],
    [
      "an add-on that displaces another",
      { spec: { amdGpuDraDriver: { enabled: true } }, cluster: { amd_gpu_device_plugin: { enabled: true } } },
      ["settings:disruptive:#~"],
    ],
    ["the registry connected", { spec: { registryIntegration: true } }, ["registry:true"]],
    ["the registry disconnected", { cluster: { registry_enabled: true } }, ["registry:false~"]],

    ["a version below the live one", { spec: { version: "1.32" } }, []],
    ["the next minor", { spec: { version: "1.34" } }, ["upgrade:1.34.4-do.0~"]],
    [
      "two minors, through the newest patch",
      { spec: { version: "1.35" } },
      ["upgrade:1.34.4-do.0~", "upgrade:1.35.1-do.0~"],
    ],
    ["latest, for the first time", { spec: { version: "latest" } }, ["upgrade:1.34.4-do.0~", "upgrade:1.35.1-do.0~"]],
    ["latest, once resolved", { spec: { version: "latest" }, memo: { latest: "1.33.5-do.0" } }, []],
    ["DigitalOcean's own upgrade", inState("upgrading"), []],
    [
      "a change during DigitalOcean's own upgrade",
      { ...inState("upgrading"), spec: { autoUpgrade: true } },
      ["await:c1", "settings:#"],
    ],
    ["an upgrade that Slipway began", { ...inState("upgrading"), memo: { upgrading: true } }, ["await:c1"]],

    ["a new pool", { spec: { nodePools: [WEB, { ...WEB, name: "jobs" }] } }, ["add-pool:jobs:#"]],
    ["more nodes", { web: { nodeCount: 3 } }, ["pool:p-web:safe:#"]],
    ["fewer nodes", { web: { nodeCount: 1 } }, ["pool:p-web:disruptive:#~"]],
    ["a label", { web: { labels: { tier: "web" } } }, ["pool:p-web:safe:#"]],
    ["a taint that evicts nothing", { web: taint("NoSchedule") }, ["pool:p-web:safe:#"]],
    ["a taint that evicts", { web: taint("NoExecute") }, ["pool:p-web:disruptive:#~"]],
    ["the autoscaler's count", { web: AUTOSCALED, pools: [autoscaledPool(4)] }, []],
    [
      "a maximum below the autoscaler's count",
      { web: { ...AUTOSCALED, maxNodes: 3 }, pools: [autoscaledPool(4)] },
      ["pool:p-web:disruptive:#~"],
    ],
    ["a pool that the spec lacks", { pools: [livePool("web"), livePool("jobs")] }, ["drop-pool:p-jobs!"]],
    ["another tool's pool", { spec: { externalNodePools: ["jobs"] }, pools: [livePool("web"), livePool("jobs")] }, []],
    [
      "a second pool of the same name",
      { pools: [livePool("web"), livePool("web", { id: "p-2" })] },
      ["drop-pool:p-2!"],
    ],
    ["a renamed pool", { web: { name: "front" } }, ["add-pool:front:#", "drop-pool:p-web!"]],
    ["nodes that DigitalOcean is replacing", { pools: [livePool("web", { nodes: nodes(2, "provisioning") })] }, []],
    [
      "nodes that Slipway asked for",
      { pools: [livePool("web", { nodes: nodes(2, "provisioning") })], memo: { awaitedPools: ["web"] } },
      ["await-pool:p-web"],
    ],
    [
      "a new size",
      { web: { size: LARGE } },
      [`add-pool:${SUCCESSOR}:#~`, "retire-pool:p-web~", `rename-pool:${SUCCESSOR}:safe:#`],
    ],
    [
      "a new size and fewer nodes",
      { web: { size: LARGE, nodeCount: 1 } },
      [`add-pool:${SUCCESSOR}:#~`, "retire-pool:p-web~", `rename-pool:${SUCCESSOR}:disruptive:#~`],
    ],
    [
      "a swap whose successor runs",
      { web: { size: LARGE }, pools: [livePool("web"), livePool(SUCCESSOR, { size: LARGE })] },
      ["retire-pool:p-web~", `rename-pool:${SUCCESSOR}:safe:#`],
    ],
    [
      "a swap that is undone half-way",
      { pools: [livePool("web"), livePool(SUCCESSOR, { size: LARGE })] },
      [`retire-pool:p-${SUCCESSOR}~`],
    ],
    [
      "everything at once: settings, the upgrade, and then growth before shrinking",
      {
        spec: {
          autoUpgrade: true,
          version: "1.34",
          nodePools: [
            { ...WEB, nodeCount: 1 },
            { ...WEB, name: "new" },
          ],
        },
        pools: [livePool("web"), livePool("old")],
        kubeconfig: { source: "c0" },
      },
      [RENEWAL, "settings:#", "upgrade:1.34.4-do.0~", "add-pool:new:#", "pool:p-web:disruptive:#~", "drop-pool:p-old!"],
    ],

    ["another region", { spec: { region: "ams3" } }, REPLACEMENT],
    ["high availability turned off", { spec: { ha: false }, cluster: { ha: true } }, REPLACEMENT],
    ["another VPC", { spec: { vpcUuid: VPC }, network: { vpc: { region: "fra1" } } }, REPLACEMENT],
    ["other ranges", { spec: RANGES, network: { vpcs: [] } }, REPLACEMENT],
    [
      "a replacement, while the old kubeconfig is due",
      { spec: { region: "ams3" }, kubeconfig: { source: "c0" } },
      [`kubeconfig:${KUBECONFIG.issuedAt}:outgoing (upkeep)`, ...REPLACEMENT],
    ],
    [
      "a replacement that fits the limit only without the old nodes",
      { spec: { region: "ams3" }, web: { nodeCount: 10 } },
      REPLACEMENT,
    ],
    ["an apply while the cluster is being deleted", inState("deleting"), ["gone:c1", ...REPLACEMENT.slice(1)]],
    ["a duplicate from a late create", { facts: TWIN }, ["delete:c2!"]],

    ["an adoption", { ...namesake({}), claim: "adopt" }, ["mark:c1 (adopts)", "kubeconfig:first (upkeep)"]],
    ["a take-over", { cluster: ANOTHERS, claim: "take-over" }, ["mark:c1 (adopts)"]],
    ["an adoption of what is managed already", { claim: "adopt" }, []],

    ["a deletion", { intent: "delete" }, ["delete:c1!"]],
    [
      "a deletion with its volumes",
      { intent: "delete", spec: { destroyAllAssociatedResources: true }, facts: withVolumes("v1") },
      ["delete:c1:#!"],
    ],
    ["a deletion under way", { intent: "delete", ...inState("deleting") }, ["gone:c1"]],
    ["a deletion of what is gone", { intent: "delete", ...NEW }, []],
    [
      "a deletion soon after an unanswered create",
      { intent: "delete", ...NEW, memo: { askedAt: NOW - 4 * MINUTE } },
      ["await-answer"],
    ],
    [
      "a deletion long after an unanswered create",
      { intent: "delete", ...NEW, memo: { askedAt: NOW - 6 * MINUTE } },
      [],
    ],
    ["an orphaning", { intent: "orphan" }, ["unmark"]],
    ["an orphaning, which deletes no duplicate", { intent: "orphan", facts: TWIN }, ["unmark"]],
    ["an orphaning of another's cluster", { intent: "orphan", cluster: ANOTHERS }, []],
  ])("%s", (_, scenario, stages) => {
    const plan = planOf(scenario);
    expect(refusalsOf(plan)).toEqual([]);
    expect(stagesOf(plan)).toEqual(stages);
  });
});

describe("a plan is refused", () => {
  const ISOLATED = { vpcUuid: VPC, isolatedWorkers: true };
  const IN_FRA = { vpc: { region: "fra1" } };

  it.each<[string, Scenario, RegExp]>([
    ["an unknown region", { ...NEW, spec: { region: "fra9" } }, /^spec.region: fra9 is not a region/],
    ["a version that is not on offer", { ...NEW, spec: { version: "1.29" } }, /^spec.version: 1.29 is not on offer/],
    ["an upgrade to such a version", { spec: { version: "1.40" } }, /^spec.version: 1.40 is not on offer/],
    [
      "an upgrade that is not offered to this cluster",
      { spec: { version: "1.34" }, facts: { upgrades: [] } },
      /no way from 1.33.5-do.0 to 1.34.4-do.0/,
    ],
    [
      "an upgrade that would skip a minor",
      { spec: { version: "1.35" }, facts: { upgrades: ["1.35.1-do.0"], catalog: { ...CATALOG, versions: [] } } },
      /no way from 1.33.5-do.0 to 1.35.1-do.0/,
    ],
    ["an unknown size", { ...NEW, web: { size: "s-huge" } }, /^spec.nodePools\[0\].size: s-huge is not a node size/],
    ["a swap to a size of another region", { web: { size: "c-2" } }, /c-2 is not available in fra1/],
    [
      "GPU partitions without AMD GPUs",
      { ...NEW, web: { gpuPartitionMode: "AMD_PARTITION_MODE_SPX_NPS1" } },
      /gpuPartitionMode: .* has no AMD GPUs/,
    ],
    ["a new cluster over the Droplet limit", { ...NEW, web: { nodeCount: 9 } }, /room for 9 more Droplets.* leaves 8/],
    ["growth over the limit", { web: { nodeCount: 11 } }, /room for 9 more Droplets/],
    ["an autoscaler's maximum over the limit", { web: { ...AUTOSCALED, maxNodes: 11 } }, /room for 9 more Droplets/],
    [
      "a swap with no room for both pools",
      { web: { size: LARGE }, facts: { catalog: { ...CATALOG, dropletLimit: 3 } } },
      /room for 2 more Droplets/,
    ],

    [
      "a VPC that does not exist",
      { ...NEW, spec: { vpcUuid: VPC }, network: { vpc: {} } },
      /^spec.vpcUuid: The account has no VPC/,
    ],
    [
      "a VPC in another region",
      { ...NEW, spec: { vpcUuid: VPC }, network: { vpc: { region: "ams3" } } },
      /^spec.vpcUuid: .* is in ams3/,
    ],
    [
      "a subnet of another VPC",
      { ...NEW, spec: { vpcUuid: VPC, workerSubnetUuid: SUBNET }, network: { ...IN_FRA, subnetIds: [] } },
      /^spec.workerSubnetUuid: The VPC has no subnet/,
    ],
    [
      "isolated workers without a gateway",
      { ...NEW, spec: ISOLATED, network: { ...IN_FRA, vpcsWithNatGateway: [] } },
      /no active NAT gateway/,
    ],
    [
      "a public range",
      { ...NEW, spec: { ...RANGES, clusterSubnet: "198.18.0.0/16" } },
      /^spec.clusterSubnet: .* is not a private range/,
    ],
    [
      "ranges that overlap each other",
      { ...NEW, spec: { ...RANGES, serviceSubnet: "10.10.16.0/20" } },
      /^spec.serviceSubnet: .* of spec.clusterSubnet/,
    ],
    [
      "a range that a VPC has",
      { ...NEW, spec: RANGES, network: { vpcs: [{ name: "main", ip_range: "10.10.1.0/24" }] } },
      /overlaps 10.10.1.0\/24 of VPC main/,
    ],
    [
      "a range that a cluster has",
      { ...NEW, spec: RANGES, network: { clusterRanges: [{ range: "10.20.0.0/16", by: "cluster blog" }] } },
      /^spec.serviceSubnet: .* of cluster blog/,
    ],
    [
      "a private address in a new cluster's firewall",
      { ...NEW, spec: firewall("10.0.0.1") },
      /allowedAddresses\[0\]: 10.0.0.1 is private/,
    ],
    [
      "a private address added to a firewall",
      { spec: firewall("203.0.113.7", "10.0.0.1") },
      /allowedAddresses\[1\]: 10.0.0.1 is private/,
    ],

    ["a replacement in an unknown region", { spec: { region: "fra9" } }, /^spec.region: fra9 is not a region/],
    ["a replacement in a VPC that cannot be read", { spec: { vpcUuid: VPC } }, /^spec.vpcUuid: cannot be checked/],
    [
      "a replacement in a subnet that cannot be read",
      { spec: { vpcUuid: VPC, workerSubnetUuid: SUBNET }, network: IN_FRA },
      /^spec.workerSubnetUuid: cannot be checked/,
    ],
    ["a replacement with ranges that cannot be compared", { spec: RANGES }, /^spec.clusterSubnet: cannot be checked/],
    [
      "a replacement whose gateway cannot be read",
      { spec: ISOLATED, network: IN_FRA },
      /^spec.isolatedWorkers: cannot be checked/,
    ],
    [
      "a replacement under a name that is taken",
      { spec: { region: "ams3" }, facts: { namesake: { ...CLUSTER, id: "c2" } } },
      /another cluster named shop/,
    ],
    ["a cluster in error", inState("error"), /reports the cluster as error/],

    ["a cluster of that name that Slipway did not make", namesake({}), /which Slipway did not make/],
    ["an adoption of another service's cluster", { ...namesake(ANOTHERS), claim: "adopt" }, /which slipway:s2:r2 owns/],
    [
      "an adoption in another region",
      { ...namesake({ region: "ams3" }), claim: "adopt" },
      /a cluster named shop in ams3/,
    ],
    [
      "an adoption of what is being deleted",
      { ...namesake({ status: { state: "deleting" } }), claim: "adopt" },
      /Someone is deleting/,
    ],
    ["a cluster that has lost its tag", { cluster: { tags: ["k8s"] } }, /has lost its ownership tag/],
    ["a deletion of what was taken over", { intent: "delete", cluster: ANOTHERS }, /taken over by slipway:s2:r2/],
  ])("for %s", (_, scenario, refusal) => {
    expect(refusalsOf(planOf(scenario))).toEqual([expect.stringMatching(refusal)]);
  });
});

describe("an approval", () => {
  const deleting = (...volumes: string[]): Scenario => ({
    intent: "delete",
    spec: { destroyAllAssociatedResources: true },
    facts: withVolumes(...volumes),
  });

  it.each<[string, Scenario, Scenario]>([
    ["a replacement for another reason", { spec: { region: "ams3" } }, { spec: { ha: false }, cluster: { ha: true } }],
    ["one more volume", deleting("v1"), deleting("v1", "v2")],
    [
      "another pool of the same name",
      { web: { name: "front" } },
      { web: { name: "front" }, pools: [livePool("web", { id: "p-2" })] },
    ],
  ])("does not cover %s", (_, approved, later) => {
    expect(approvalOf(planOf(later))).not.toEqual(approvalOf(planOf(approved)));
  });

  it("still covers the same volumes in another order", () => {
    expect(approvalOf(planOf(deleting("v2", "v1")))).toEqual(approvalOf(planOf(deleting("v1", "v2"))));
  });
});

describe("what a plan says", () => {
  it.each<[string, Scenario, RegExp]>([
    ["an upgrade", { spec: { version: "1.34" } }, /cannot be undone/],
    ["a cluster ahead of its spec", { spec: { version: "1.32" } }, /runs 1.33.5-do.0, ahead of spec.version 1.32/],
    ["high availability", { spec: { ha: true } }, /cannot be turned off again/],
    ["a firewall that lets everyone in", { spec: firewall("0.0.0.0/0") }, /open to everyone/],
    [
      "a dropped label",
      { pools: [livePool("web", { labels: { tier: "web" } })] },
      /keep the labels that it drops: tier/,
    ],
    ["a volume that stays", { intent: "delete", facts: withVolumes("v1") }, /data-v1 \(v1\) stays, and keeps billing/],
    [
      "a setting that a replacement loses",
      { spec: { region: "ams3" }, cluster: { ha: true } },
      /what the spec leaves out: ha\./,
    ],
    [
      "prices that cannot be read",
      { ...NEW, facts: { catalog: { ...CATALOG, prices: undefined } } },
      /lacks the sizes:read scope/,
    ],
  ])("warns of %s", (_, scenario, warning) => {
    expect(planOf(scenario).warnings).toContainEqual(expect.stringMatching(warning));
  });

  it.each<[string, Scenario, number[], number[]]>([
    ["a new cluster", NEW, [0, 0], [48, 48]],
    ["a new size", { web: { size: LARGE } }, [48, 48], [96, 96]],
    ["autoscaling", { web: AUTOSCALED }, [48, 48], [24, 120]],
    [
      "a deletion, by the nodes that exist",
      { intent: "delete", pools: [autoscaledPool(4)], memo: { prices: { [SMALL]: 24 } } },
      [96, 96],
      [0, 0],
    ],
  ])("prices %s", (_, scenario, before, after) => {
    const range = ([least, most]: number[]) => ({ least, most });
    expect(planOf(scenario).monthlyCost).toEqual({ before: range(before), after: range(after) });
  });

  it.each<[string, Scenario, unknown]>([
    ["running", {}, undefined],
    ["upgrading", inState("upgrading"), undefined],
    ["in an unknown state", inState("melting"), expect.stringContaining("cluster as melting")],
    [
      "with a node in an unknown state",
      { pools: [livePool("web", { nodes: nodes(2, "lost") })] },
      expect.stringContaining("node n as lost"),
    ],
  ])("judges the health of a cluster that is %s", (_, scenario, degraded) => {
    expect(planOf(scenario).degraded).toEqual(degraded);
  });

  it("gives the successor of an autoscaling pool as many nodes as run now", () => {
    const [addition] = actionsOf(planOf({ web: { ...AUTOSCALED, size: LARGE }, pools: [autoscaledPool(4)] }));
    expect(addition.summary).toContain(`Add 4 × ${LARGE}`);
  });
});
