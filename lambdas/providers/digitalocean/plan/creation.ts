import { isIgnored } from "../../../../schemas/kinds/ignore.ts";
import { inOrder } from "../../../engine/toolkit/draft.ts";
import type { Cluster } from "../../../vendors/digitalocean/wire.ts";
import { isCreatePending } from "../../../vendors/pending-creates.ts";
import type { DoksFacts, DoksMemo, DoksTarget } from "../model.ts";
import { describePool, toPoolSpec } from "../pools.ts";
import { declaredSettings, type NamedSpec } from "../settings.ts";
import { resolve } from "../versions.ts";
import { catalogProblems } from "./checks.ts";
import { costChange } from "./cost.ts";
import { action, catalogIn, type DoksDraft, kubeconfigAction } from "./draft.ts";
import { networkProblems, uncheckedProblems } from "./network.ts";
import { registryAction } from "./settings.ts";

/**
 * From its create on, a cluster takes four requests, so this uses 192 of the 250 that a minute allows. Started all at
 * once, each would wait behind all the others at every request, and none would finish before the end.
 */
const PACE = { atOnce: 20, everySeconds: 1.25 };

/** `outgoing` is a cluster that will be gone by then. */
export function planCreation(target: DoksTarget, spec: NamedSpec, facts: DoksFacts, outgoing?: Cluster): DoksDraft {
  const catalog = catalogIn(facts);
  const { network } = facts;
  if (network === undefined) throw new Error("The plan needs the network, which was not read.");
  const { nodePools, region, name } = spec;
  const oldPools = outgoing?.node_pools ?? [];
  const version = resolve(spec.version, catalog.versions);
  const refusals = [
    ...catalogProblems(spec, catalog, oldPools.flatMap(({ nodes }) => nodes).length),
    ...networkProblems(spec, network),
    ...(outgoing && outgoing.status.state !== "deleting" ? uncheckedProblems(spec, network, outgoing) : []),
  ];
  if (version === undefined || refusals.length > 0) return { refusals };

  const creation = action("create", `Create cluster ${name} in ${region}`, { do: "create", version }, "safe", [
    { field: "version", to: version },
    ...declaredSettings(spec),
    ...nodePools.map((pool) => ({ field: `nodePools.${pool.name}`, to: describePool(pool) })),
  ]);
  return inOrder(costChange(oldPools.map(toPoolSpec), nodePools, catalog), {
    stages: [
      // To a replacement, a wait would be downtime.
      [outgoing ? creation : { ...creation, pace: { key: `digitalocean/${facts.accountId}`, ...PACE } }],
      [kubeconfigAction(target, "Store the kubeconfig")],
      spec.registryIntegration ? [registryAction(true)] : [],
    ],
    // A replacement may never be approved, so it must not raise the existing cluster's least version.
    memo: {
      ...(spec.version === "latest" && !outgoing && { latest: version }),
      // It is a step of its own, after the cluster has come to exist.
      ...(spec.registryIntegration && isIgnored(target.ignored, "registryIntegration") && { connectsRegistry: true }),
      awaitedPools: nodePools.map((pool) => pool.name),
    },
  });
}

// A create may take effect long after its request timed out.

/** The memo's record of the creates that may still take effect. */
export function pendingCreates({ memo }: DoksTarget, { cluster }: DoksFacts, now: number): Partial<DoksMemo> {
  const askedAt = memo?.askedAt ?? (memo?.unanswered ? now : undefined);
  const pools = Object.entries(memo?.poolsAskedAt ?? {}).filter(
    ([name, at]) => isCreatePending(at, now) && !cluster?.node_pools.some((pool) => pool.name === name),
  );
  return {
    clusterId: cluster?.id ?? (isCreatePending(askedAt, now) ? memo?.clusterId : undefined),
    askedAt: cluster === undefined || cluster.status.state === "provisioning" ? askedAt : undefined,
    askedTwice: memo?.askedTwice,
    poolsAskedAt: pools.length > 0 ? Object.fromEntries(pools) : undefined,
  };
}

/** Holds up a deletion while a create may still take effect, or its cluster would be left unmanaged. */
export function awaitAnswer(target: DoksTarget, facts: DoksFacts, now: number): DoksDraft {
  if (!isCreatePending(pendingCreates(target, facts, now).askedAt, now)) return {};
  const summary = "Wait for the cluster that DigitalOcean was asked for, in case it appears";
  return { stages: [[action("await-answer", summary, { do: "await-answer" })]] };
}

export function removeDuplicates({ goal }: DoksTarget, { duplicates = [] }: DoksFacts): DoksDraft {
  if (goal.intent === "orphan") return {};
  const deletions = duplicates.map(({ id, name, node_pools }) =>
    action(
      `delete:${id}`,
      `Delete the second cluster ${name} (${id}), which a request made long after it had timed out`,
      { do: "delete", clusterId: id, vpcId: undefined, along: undefined },
      "destructive",
      node_pools.map((pool) => ({ field: `nodePools.${pool.name}`, from: describePool(toPoolSpec(pool)) })),
    ),
  );
  return { stages: deletions.length > 0 ? [deletions] : [] };
}
