import { describe, expect, it } from "vitest";
import { resourceIn } from "../reading.ts";
import { CLUSTER, GVC, K0S, problemsOf, program, warningsOf } from "./programs.ts";

const SCALING = "autoScale: true, minNodes: 1, maxNodes: 9";
const NET = "  net: { type: a:B, properties: { keep: false }, options: { protect: true } }\n";
const KEPT = "  kept: { type: a:B, options: { retainOnDelete: true } }\n";

/** The options are on line 9. */
const cluster = (options: string, text = CLUSTER) => `${text}    options: { ${options} }\n${NET}${KEPT}`;

/** The options are on line 12. */
const pool = (options: string, scale = "") => `${CLUSTER}  jobs:
    type: digitalocean:KubernetesNodePool
    properties: { clusterId: "@{main.id}", name: jobs, size: c-2, nodeCount: 2, ${scale} }
    options: { ${options} }
`;

describe("an option", () => {
  it.for([
    ["protect: true", true, 0],
    ['parent: "@{net}"', true, 0],
    ['parent: "@{net}", protect: false', false, 0],
    ["retainOnDelete: true", true, 1],
    ['parent: "@{kept}"', true, 0],
    ['retainOnDelete: "@{net.keep}"', false, 0],
    ["import: abc, version: 4.0.0, retainOnDelete: false", false, 2],
    ["deleteBeforeReplace: true, aliases: [urn], additionalSecretOutputs: [kubeConfigs], ignoreChanges: []", false, 0],
  ] as const)("such as %s is honoured, with protect %s", ([options, protect, warnings]) => {
    expect(resourceIn(program(cluster(options))).policy).toEqual({ protect, drift: "repair" });
    expect(warningsOf(cluster(options)).filter((warning) => warning.startsWith("9:"))).toHaveLength(warnings);
  });

  it.for([
    cluster("ignoreChanges: [nodePool.nodeCount]", CLUSTER.replace("nodeCount: 2", `nodeCount: 2, ${SCALING}`)),
    pool("ignoreChanges: [nodeCount]", SCALING),
    pool('deletedWith: "@{main}", protect: false'),
  ])("that says what Slipway does anyway passes in silence (%#)", (text) => {
    expect(resourceIn(program(text)).policy.drift).toBe("repair");
    expect(warningsOf(text).filter((warning) => !warning.includes("is skipped"))).toEqual([]);
  });

  it.for([
    [cluster("ignoreChanges: [version]"), 9],
    [cluster("ignoreChanges: [nodePool.nodeCount]"), 9],
    [cluster("ignoreChanges: nodePool"), 9],
    [cluster("additionalSecretOutputs: [endpoint]"), 9],
    [cluster("aliases: [urn]", CLUSTER.replace("name: shop", "")), 9],
    [cluster("customTimeouts: { create: 1h }"), 9],
    [cluster('deletedWith: "@{net}"'), 9],
    [cluster("hideDiffs: [tags]"), 9],
    [cluster("replaceOnChanges: [tags]"), 9],
    [cluster('replaceWith: ["@{net}"]'), 9],
    [cluster("replacementTrigger: 2"), 9],
    [cluster('provider: "@{net}"'), 9],
    [pool("ignoreChanges: [nodeCount]"), 12],
    [pool("ignoreChanges: [nodeCount, labels]", SCALING), 12],
    [pool("protect: true"), 12],
    [pool("retainOnDelete: true"), 12],
    [pool("deleteBeforeReplace: true"), 12],
    [pool('parent: "@{net}"') + NET, 13],
    [`${pool('provider: "@{other}"')}  other: { type: "pulumi:providers:digitalocean" }`, 12],
    [`${GVC}  p: { type: "pulumi:providers:cpln", defaultProvider: true, options: { envVarMappings: { A: B } } }`, 6],
    [`${GVC}config: { cpln:endpoint: "http://127.0.0.1:1" }`, 6],
    [`${CLUSTER}config: { digitalocean:apiEndpoint: "http://127.0.0.1:1" }`, 9],
  ] as const)("that cannot be honoured refuses the program (%#)", ([text, line]) => {
    expect(problemsOf(text)).toEqual([expect.stringMatching(`^${line}: cannot be honoured`)]);
  });
});

describe("a slip that would drop a resource or a setting", () => {
  const typed = (text: string, token: string) => text.replace(/type: \S+/, `type: ${token}`);

  it.for([
    [typed(CLUSTER, "digitalocen:KubernetesCluster"), "digitalocean:KubernetesCluster"],
    [typed(CLUSTER, "digitalocen:index/kubernetesCluster:KubernetesCluster"), "digitalocean:KubernetesCluster"],
    [typed(CLUSTER, "do:KubernetesCluster"), "digitalocean:KubernetesCluster"],
    [typed(CLUSTER, "digitalocean:Doks"), "digitalocean:KubernetesCluster"],
    [typed(CLUSTER, "digitalocean.KubernetesCluster"), "digitalocean:KubernetesCluster"],
    [pool("").replace("ocean:KubernetesNode", "ocaen:KubernetesNode"), "digitalocean:KubernetesNodePool"],
    [pool("").replace("KubernetesNodePool", "NodePool"), "digitalocean:KubernetesNodePool"],
    [typed(K0S, "kos:Cluster"), "k0s:Cluster"],
    [typed(K0S, "k0sctl:K0sCluster"), "k0s:Cluster"],
    [typed(GVC, "clpn:Gvc"), "cpln:Gvc"],
    [typed(GVC, "cpln.Gvc"), "cpln:Gvc"],
    [typed(GVC, "controlplane:Gvc"), "cpln:Gvc"],
    [typed(GVC, "cpn:Secret"), "cpln:Secret"],
    [typed(GVC, "controlplane:Secret"), "cpln:Secret"],
    [typed(GVC, "controlplane:CustomLocation"), "cpln:CustomLocation"],
    [typed(GVC, "cpln:Mk8sCluster"), "cpln:Mk8s"],
    [typed(GVC, "cpln:ControlPlaneSecret"), "cpln:Secret"],
    [`${GVC}  p: { type: "pulumi:providers:clpn", defaultProvider: true }`, "pulumi:providers:cpln"],
    [`${GVC}  p: { type: "pulumi:provider:cpln", defaultProvider: true }`, "pulumi:providers:cpln"],
    [`${GVC}config: { cpln:orgg: acme }`, "org"],
    [`${K0S}config: { k0s:noDrian: true }`, "noDrain"],
  ])("is refused (%#)", ([text, meant]) => {
    expect(problemsOf(text!)).toEqual([expect.stringContaining(`Did you mean "${meant}"?`)]);
  });

  it.for([
    "eks:Cluster",
    "civo:KubernetesCluster",
    "azure:containerservice:KubernetesCluster",
    "digitalocean:DatabaseCluster",
    "kubernetes:core/v1:Secret",
    "cpln:Workload",
    "pulumi:providers:aws",
  ])("is not seen in %s", (token) => {
    expect(problemsOf(`${CLUSTER}  other: { type: "${token}", properties: { name: a } }`)).toEqual([]);
  });

  it("is not made by an empty get", () => {
    expect(resourceIn(`${CLUSTER}    get:\n`).kind).toBe("DigitalOceanCluster");
  });
});
