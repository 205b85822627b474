import { messageOf, SlipwayError } from "../../engine/errors.ts";
import type { Inspection, ObservedCondition, Provider } from "../../engine/provider.ts";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";
import { type ClusterKind, inside } from "../../vendors/kubernetes/entrance.ts";
import { nodesReady, readNodes } from "./nodes.ts";
import { systemPodsReady } from "./system-pods.ts";
import { UPGRADE_CHECKS, upgradeIn } from "./upgrade.ts";

const API = "ApiReachable";

/** Judges a cluster by what its own API says, and asks it what an upgrade would run into. */
export function withHealth(provider: Provider, { enter, ports }: ClusterKind): Provider {
  /** A cluster that cannot be asked is a finding, and fails no operation. */
  const ask = <T>(
    { name, mark, plan, context }: Inspection,
    work: (api: Kubernetes, now: number) => Promise<T>,
    otherwise: (error: SlipwayError) => T,
  ): Promise<T> =>
    inside(enter({ name, mark, memo: plan.memo }, context), (api) => work(api, context.clock.now())).catch(
      (error: unknown) => {
        if (error instanceof SlipwayError) return otherwise(error);
        ports.log.error("A cluster could not be entered", { cluster: name, error: context.redact(messageOf(error)) });
        const remedy = `Look for ${name} in the service's logs.`;
        return otherwise(new SlipwayError("NotEntered", "The service could not enter the cluster.", { remedy }));
      },
    );

  return {
    ...provider,
    inspect: (inspection) =>
      ask(
        inspection,
        (api, now) => readHealth(api, inspection, now),
        (error) => unreached(error, inspection.everTrue.includes(API)),
      ),

    async foresee(inspection) {
      const version = upgradeIn(inspection.plan);
      if (version === undefined) return [];
      const [warnings, open]: [string[], string[]] = [[], Object.keys(UPGRADE_CHECKS)];
      const checkAll = async (api: Kubernetes, now: number): Promise<string[]> => {
        for (const check of Object.values(UPGRADE_CHECKS)) {
          const warning = await check(api, version, now);
          if (warning) warnings.push(warning);
          open.shift();
        }
        return warnings;
      };
      return await ask(inspection, checkAll, ({ message }) => [
        ...warnings,
        `Before the upgrade, the cluster could not be asked about: ${open.join(", ")}. ${message}`,
      ]);
    },
  };
}

async function readHealth(api: Kubernetes, { plan, everTrue }: Inspection, now: number): Promise<ObservedCondition[]> {
  const nodes = await readNodes(api, now);
  const reachable = { type: API, status: "True", reason: "Reached", message: "It answers" } as const;
  const needsNodes = plan.needsNodes === true && everTrue.includes("NodesReady");
  return [reachable, nodesReady(nodes, needsNodes), await systemPodsReady(api, nodes, now)];
}

/** A firewall may be meant to keep the service out, so only an API that it has reached before counts as lost. */
function unreached({ name, message, remedy }: SlipwayError, wasReached: boolean): ObservedCondition[] {
  const isLost = wasReached && name !== "NoKubeconfig";
  const unknown = { status: "Unknown", reason: "ApiNotReached", message: "The API was not reached" } as const;
  return [
    { type: API, status: isLost ? "False" : "Unknown", reason: name, message: `${message} ${remedy}` },
    { type: "NodesReady", ...unknown },
    { type: "SystemPodsReady", ...unknown },
  ];
}
