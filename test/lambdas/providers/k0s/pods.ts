import type { World } from "../../../support/world.ts";

export const PODS = "/api/v1/namespaces/default/pods";

export interface PodOutline {
  node?: string;
  image?: string;
  /** The kind of its controller. */
  owner?: string;
  spec?: object;
  [metadata: string]: unknown;
}

/** Returns a function that tells whether the pod is still there. */
export function addPod({ fleet }: World, name: string, outline: PodOutline = {}): () => boolean {
  const { node = "host-2", image = "web", owner, spec, ...metadata } = outline;
  // Any object's UID keeps the garbage collector off, and no controller makes the pod again.
  const { uid } = fleet.kubernetes("GET", "/api/v1/namespaces/default").metadata;
  const ownerReferences = owner && [{ apiVersion: "apps/v1", kind: owner, name, uid, controller: true }];
  const pod = {
    metadata: { name, ownerReferences, ...metadata },
    spec: { nodeName: node, containers: [{ name, image }], ...spec },
  };
  fleet.kubernetes("POST", PODS, pod);
  return () => fleet.kubernetes("GET", `${PODS}/${name}`) !== undefined;
}
