import { NOTICE } from "../../../schemas/api/access.ts";
import { workerOf } from "../../../schemas/kinds/dependencies.ts";
import { MAIN_WORKER } from "../../../schemas/workers.ts";
import type { AccessRequest } from "../access/ports.ts";
import { ask } from "../access/questions.ts";
import { SECOND } from "../clock.ts";
import type { Ports } from "../ports.ts";
import { renderKubeconfig } from "../toolkit/kubeconfig.ts";

/** API Gateway gives up after 29 seconds, and says nothing of why. */
const PATIENCE = 26 * SECOND;

const IRREVOCABLE =
  "The service cannot reach this cluster, so this credential is the provider's. It works for an hour, and cannot be revoked.";

/** It has the stored kubeconfig's address and names, and a token of the person's own. */
export async function personalKubeconfig(ports: Ports, request: AccessRequest): Promise<string> {
  const { cluster, role, namespace } = request;
  const signal = AbortSignal.timeout(PATIENCE);
  const { names, ...address } = await ask(ports, MAIN_WORKER, { topic: "address", input: cluster }, signal);
  const { token, via } = await ask(
    ports,
    workerOf(cluster.kind, undefined),
    { topic: "token", input: request },
    signal,
  );
  const user = role === "admin" && !namespace ? names.user : [names.cluster, role, namespace].filter(Boolean).join("-");
  const kubeconfig = renderKubeconfig({ ...address, names: { ...names, user }, namespace, user: { token } });
  return via === "vendor" ? `${NOTICE}${IRREVOCABLE}\n${kubeconfig}` : kubeconfig;
}

export function storedKubeconfig(ports: Ports, input: Pick<AccessRequest, "cluster" | "person">): Promise<string> {
  return ask(ports, MAIN_WORKER, { topic: "breakGlass", input }, AbortSignal.timeout(PATIENCE));
}
