import * as z from "zod";
import { closed, saying } from "../../values/check.ts";
import { range } from "../../values/words.ts";
import type { Inventory, Starter } from "../definition.ts";
import { kubeconfigLifeSchema, like, matching } from "../fields.ts";
import { commonShape, cplnNameSchema, defaultsTo, lazily, text } from "./fields.ts";
import { controlPlaneKind, refOfLink } from "./kind.ts";
import { addOnsSchema } from "./mk8s-add-ons.ts";
import { providerSchema } from "./mk8s-providers.ts";

const ALLOW_ALL = [{ sourceCIDR: "0.0.0.0/0", description: "Default allow-all rule" }];

const specSchema = lazily(() => {
  const cidr = like(z.union([z.cidrv4(), z.cidrv6()]), "an address range", "203.0.113.7/32");
  const firewallRule = closed({
    sourceCIDR: cidr.describe("An address range, like 203.0.113.7/32."),
    description: text.optional(),
  });
  const firewall = defaultsTo(ALLOW_ALL, z.array(firewallRule).min(1));
  const version = matching(/^\d+\.\d+\.\d+$/, "is not a Kubernetes version", "Give all three numbers, as in 1.34.2.");
  return closed({
    ...commonShape,
    kubeconfigServiceAccount: cplnNameSchema
      .optional()
      .describe("The service account whose key goes in the kubeconfig. Without it there is no kubeconfig."),
    kubeconfigExpireSeconds: kubeconfigLifeSchema,
    version: version.describe("The Kubernetes version, with all three numbers. It can only go up."),
    firewall: firewall.describe("Who may reach the Kubernetes API. Without it, everyone may."),
    provider: providerSchema().describe("Where the nodes run: exactly one of these. Changing it replaces the cluster."),
    addOns: defaultsTo({}, addOnsSchema()).describe(
      "What Control Plane installs in the cluster. An empty mapping, {}, turns one on.",
    ),
  }).refine((spec) => spec.kubeconfigServiceAccount || !spec.kubeconfigExpireSeconds, {
    ...saying("needs kubeconfigServiceAccount", "Set both, or neither."),
    path: ["kubeconfigExpireSeconds"],
  });
});

export type Mk8sSpec = z.infer<ReturnType<typeof specSchema>>;

const starter: Starter = {
  summary: "A Control Plane managed Kubernetes cluster.",
  spec: (name) => `
  # It can only go up.
  version: 1.34.2
  # Who may reach the Kubernetes API. Put in your own addresses: without a firewall, everyone may.
  firewall:
    - sourceCIDR: 203.0.113.0/24
  # There is a kubeconfig only with this. Make it first: cpln serviceaccount create --name kubectl
  # kubeconfigServiceAccount: kubectl
  provider:
    # Machines of your own. Add each with: slipway join mk8s/${name} --pool general
    # In its place, aws, azure, gcp, hetzner and others have Control Plane make the machines.
    generic:
      # Where Control Plane runs the control plane.
      location: aws-eu-central-1
      nodePools:
        - name: general
  # addOns:
  #   headlamp: {}`,
};

export const mk8sCluster = controlPlaneKind("mk8s", specSchema, {
  title: "mk8s cluster",
  starter,
  inventory,
  scaling: {
    instead: "Change the pool's minSize and maxSize in its file and apply that, or add a machine with: slipway join",
  },
  versionField: ["version"],
  serves(spec) {
    const location = spec.addOns?.byok?.location;
    return location === undefined ? [] : [refOfLink("location", location) ?? ""];
  },
  isCluster: true,
  whyNoKubeconfig: ({ kubeconfigServiceAccount }) =>
    kubeconfigServiceAccount
      ? undefined
      : {
          message: "has no kubeconfig, because its spec names no service account",
          remedy:
            "Make a service account that may use only this cluster, and name it in spec.kubeconfigServiceAccount.",
        },
});

type Mk8sPool = { name: string; minSize?: number; maxSize?: number; count?: number } & Record<string, unknown>;

/** Each of Control Plane's providers has a word of its own for a node's size. */
const MK8S_SIZES = [
  "instanceTypes",
  "instanceType",
  "machineType",
  "serverType",
  "dropletSize",
  "size",
  "packageId",
  "flavor",
];

function poolsIn(provider: Mk8sSpec["provider"]): [provider: string, pool: Mk8sPool][] {
  return Object.entries(provider).flatMap(([name, settings]) =>
    Object.entries(settings ?? {})
      .flatMap(([field, pools]) => (/nodePools$/i.test(field) ? (pools as Mk8sPool[]) : []))
      .map((pool): [string, Mk8sPool] => [name, pool]),
  );
}

export function needsNodes({ provider = {} }: Partial<Mk8sSpec> = {}): boolean {
  return poolsIn(provider).some(([, { minSize, count }]) => (minSize ?? count ?? 0) > 0);
}

function inventory({ provider }: Mk8sSpec): Inventory {
  const rows = poolsIn(provider).map(([name, pool]): Inventory["rows"][number] => [
    pool.name,
    name,
    MK8S_SIZES.flatMap((field) => pool[field] ?? []).join(", ") || undefined,
    pool.maxSize === undefined ? pool.count?.toString() : range(pool.minSize, pool.maxSize),
  ]);
  return { title: "Node pools", columns: ["Pool", "Provider", "Size", "In the spec"], rows };
}
