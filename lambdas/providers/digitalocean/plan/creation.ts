import { inOrder } from "../../../engine/toolkit/draft.ts";
import type { Cluster } from "../../../vendors/digitalocean/wire.ts";
import type { ClusterTarget, Facts } from "../model.ts";
import { boundsOf, describePool, poolSpecOf } from "../pools.ts";
import { declaredSettings, type NamedSpec } from "../settings.ts";
import { resolve } from "../versions.ts";
import { limitProblems, regionProblems, sizeProblems, versionProblem } from "./checks.ts";
import { costOf } from "./cost.ts";
import { action, catalogIn, type Draft, kubeconfigAction } from "./draft.ts";
import { networkProblems, uncheckedProblems } from "./network.ts";
import { registryAction } from "./settings.ts";

/** `outgoing` is a cluster that will be gone by then. */
export function planCreation(target: ClusterTarget, spec: NamedSpec, facts: Facts, outgoing?: Cluster): Draft {
  const catalog = catalogIn(facts);
  const { network } = facts;
  if (network === undefined) throw new Error("The plan needs the network, which was not read.");
  const { nodePools, region, name } = spec;
  const oldPools = outgoing?.node_pools ?? [];
  const version = resolve(spec.version, catalog.versions);
  const peak = nodePools.reduce((sum, pool) => sum + boundsOf(pool).most, 0);
  const refusals = [
    ...regionProblems(spec, catalog),
    ...networkProblems(spec, network),
    ...(outgoing && outgoing.status.state !== "deleting" ? uncheckedProblems(spec, network, outgoing) : []),
    ...(version ? [] : [versionProblem(spec.version, catalog.versions)]),
    ...sizeProblems(spec, nodePools, catalog),
    ...limitProblems(peak, catalog, oldPools.flatMap(({ nodes }) => nodes).length),
  ];
  if (version === undefined || refusals.length > 0) return { refusals };

  const creation = action("create", `Create cluster ${name} in ${region}`, { do: "create", version }, "safe", [
    { field: "version", to: version },
    ...declaredSettings(spec),
    ...nodePools.map((pool) => ({ field: `nodePools.${pool.name}`, to: describePool(pool) })),
  ]);
  return inOrder(costOf(oldPools.map(poolSpecOf), nodePools, catalog), {
    stages: [
      [creation],
      [kubeconfigAction(target, "Store the kubeconfig")],
      spec.registryIntegration ? [registryAction(true)] : [],
    ],
    // A replacement may never run, and must not raise the floor of the cluster that stays.
    memo: {
      ...(spec.version === "latest" && !outgoing && { latest: version }),
      awaitedPools: nodePools.map((pool) => pool.name),
    },
  });
}
