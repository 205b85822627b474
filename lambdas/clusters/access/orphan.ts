import { workerOf } from "../../../schemas/kinds/dependencies.ts";
import { count } from "../../../schemas/values/words.ts";
import { type Grant, markRevoked, prefixOf, readGrants } from "../../engine/access/records.ts";
import { removeIdentities } from "../../engine/access/remove.ts";
import { DONE, type PlannedAction, type Provider, type Target } from "../../engine/provider.ts";
import type { ClusterKind } from "../../vendors/kubernetes/entrance.ts";

const KEY = "revoke-access";
const SECONDS = 60;

const REVOKE: PlannedAction = {
  key: KEY,
  summary: "Revoke people's access",
  risk: "disruptive",
  changes: [],
  input: KEY,
  timeoutSeconds: SECONDS,
};

interface OrphanFacts {
  own: unknown;
  grants: Grant[];
}

/** Nothing could revoke or tidy the identities in a cluster that Slipway has forgotten, so they go first. */
export function revokingBeforeOrphaning(provider: Provider, { kind, ports }: ClusterKind): Provider {
  const grantsOf = async ({ name, mark }: Target): Promise<Grant[]> =>
    (await readGrants(ports.store, prefixOf({ kind, name }))).filter(
      ({ cluster, via, removedIn }) => cluster.uid === mark.resourceId && via === "token" && removedIn === undefined,
    );

  return {
    ...provider,

    async observe(targets, context) {
      const observations = await provider.observe(targets, context);
      return Promise.all(
        observations.map(async (observation, index) => {
          const target = targets[index];
          if (target?.goal.intent !== "orphan" || observation.presence === "unreadable") return observation;
          const grants = observation.presence === "present" ? await grantsOf(target) : [];
          return { ...observation, facts: { own: observation.facts, grants } satisfies OrphanFacts };
        }),
      );
    },

    plan(target, facts, now) {
      if (target.goal.intent !== "orphan") return provider.plan(target, facts, now);
      const { own, grants } = facts as OrphanFacts;
      const plan = provider.plan(target, own, now);
      if (grants.length === 0) return plan;
      if (grants.some(({ problem }) => !problem)) return { ...plan, stages: [{ actions: [REVOKE] }, ...plan.stages] };
      // A cluster is often orphaned because it cannot be reached, so that must not stop it.
      const warning = `${count(grants.length, "account")} in the namespace slipway-access will stay. ${grants[0]?.problem}`;
      return { ...plan, warnings: [...(plan.warnings ?? []), warning] };
    },

    actor(target, context) {
      const actor = provider.actor(target, context);
      return {
        close: () => actor.close?.(),
        async act(input, attempt) {
          if (input !== KEY) return actor.act(input, attempt);
          await markRevoked(ports.store, await grantsOf(target));
          const urgent = { prefix: prefixOf({ kind, name: target.name }), seconds: SECONDS };
          await removeIdentities(ports, { [kind]: provider }, { worker: workerOf(kind, undefined), urgent });
          return DONE;
        },
      };
    },
  };
}
