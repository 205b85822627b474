import type { Kind } from "../../../schemas/kinds/registry.ts";
import { SlipwayError } from "../../engine/errors.ts";
import type { Ports } from "../../engine/ports.ts";
import type { ObserveContext, Target } from "../../engine/provider.ts";
import { vaultName } from "../../engine/secrets.ts";
import { parseKubeconfig } from "../../engine/toolkit/kubeconfig.ts";
import { Kubernetes } from "./client.ts";

/** The one way into a cluster's API, as an administrator. Whoever enters closes the client. */
export type Entrance = (
  cluster: Pick<Target, "name" | "mark" | "memo">,
  context: ObserveContext,
) => Promise<Kubernetes>;

/** A provider has an entrance of its own if the stored kubeconfig is not its way in. */
export interface OwnEntrance {
  enter: Entrance;
}

/** What a feature needs in order to work inside the clusters of one kind. */
export interface ClusterKind {
  kind: Kind;
  enter: Entrance;
  ports: Ports;
}

export function storedEntrance({ vault }: Ports): Entrance {
  return async ({ name, mark }, context) => {
    const kubeconfig = await vault.get(vaultName.kubeconfig(mark.resourceId));
    if (kubeconfig === undefined) {
      throw new SlipwayError("NoKubeconfig", `The service has no credential for cluster ${name}.`, {
        remedy:
          "An mk8s cluster needs spec.kubeconfigServiceAccount. Otherwise, have one issued with: slipway reconcile",
      });
    }
    const access = parseKubeconfig(kubeconfig);
    for (const secret of Object.values(access.user)) context.conceal(secret);
    return new Kubernetes(access);
  };
}

export async function inside<T>(entering: Promise<Kubernetes>, work: (api: Kubernetes) => Promise<T>): Promise<T> {
  const api = await entering;
  return await work(api).finally(() => api.close());
}
