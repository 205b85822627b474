import { Kubernetes } from "../../../lambdas/vendors/kubernetes/client.ts";
import { unreachable } from "../../../lambdas/vendors/kubernetes/errors.ts";
import { callers, type Network } from "./network.ts";
import type { Witness } from "./witness.ts";

/** Has the network carry each request to a cluster's own API. Returns how to undo that. */
export function carryKubernetes(network: Network, witness: Witness): () => void {
  const { stream } = Kubernetes.prototype;
  Kubernetes.prototype.stream = async function (this: Kubernetes, ...request: Parameters<typeof stream>) {
    const [method, path, { query }] = request;
    const what = `${callers.getStore()!.invocation.name}: ${method} ${path}`;
    const lost = () => unreachable(this.access.server, "reset");
    if (network.isDown || network.strikes("cluster", `${what} does not arrive`)) throw lost();
    const reply = await network.carry(what, () => {
      if (method !== "GET" && !query?.dryRun) witness.onClusterWrite(method, path);
      // With no caller, what a tunnel does over SSH is part of this call, and is not carried again.
      return callers.run(undefined as never, () => stream.apply(this, request));
    });
    if (network.strikes("cluster", `${what} is not answered`)) throw lost();
    return reply;
  } as typeof stream;
  return () => {
    Kubernetes.prototype.stream = stream;
  };
}
