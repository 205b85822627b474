import * as z from "zod";
import type { Call, Kubernetes } from "../../../lambdas/vendors/kubernetes/client.ts";
import { readyCondition } from "../../../local/simulators/kubernetes/controllers/nodes.ts";
import { podStatus } from "../../../local/simulators/kubernetes/controllers/pods.ts";
import { BUILT_IN_TYPES } from "../../../local/simulators/kubernetes/kinds.ts";

const ANYTHING = z.any();
const MERGE = "application/merge-patch+json";

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string; [field: string]: unknown };
  [field: string]: unknown;
}

/** A custom kind's plural is taken to end in a plain s. */
export function pathOf({ apiVersion, kind, metadata: { name, namespace } }: Manifest) {
  const plural = BUILT_IN_TYPES.find((type) => type.kind === kind)?.plural ?? `${kind.toLowerCase()}s`;
  const scope = namespace ? `/namespaces/${namespace}` : "";
  return `/${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}${scope}/${plural}/${name}`;
}

/** Someone else who administers the cluster, as the field manager "colleague". A refusal throws, with its `status`. */
export function adminOf(api: Kubernetes, now: () => number) {
  const send = (method: string, path: string, call: Call = {}) => {
    const isManaged = ["POST", "PUT", "PATCH"].includes(method);
    const query = { ...(isManaged && { fieldManager: "colleague" }), ...call.query };
    return api.send(method, path, ANYTHING, { ...call, query });
  };
  const patch = (path: string, body: object) => send("PATCH", path, { body, type: MERGE });
  const list = async (path: string, query?: Call["query"]) => (await send("GET", path, { query })).items ?? [];

  return {
    send,
    patch,
    list,
    /** Undefined if there is none. */
    get: (path: string) => api.get(path, ANYTHING),
    create: (object: Manifest) => send("POST", pathOf(object).replace(/\/[^/]*$/, ""), { body: object }),
    apply: (object: Manifest, { manager = "colleague", dryRun = false } = {}) =>
      api.apply(pathOf(object), object, ANYTHING, { manager, dryRun }),
    delete: (path: string, uid?: string) => api.delete(path, uid),
    nodeNames: async (): Promise<string[]> => (await list("/api/v1/nodes")).map(({ metadata }) => metadata.name),

    setNodeReady: (name: string, isReady: boolean) =>
      patch(`/api/v1/nodes/${name}/status`, { status: { conditions: [readyCondition(isReady, now())] } }),

    /** Makes the pods whose names start like this behave as if they had that image, such as "crash", or "ok". */
    async setPods(namespace: string, prefix: string, image: string) {
      const path = `/api/v1/namespaces/${namespace}/pods`;
      for (const { metadata, spec } of await list(path)) {
        const containers = spec.containers.map(({ name }) => ({ name, image }));
        if (metadata.name.startsWith(prefix))
          await patch(`${path}/${metadata.name}/status`, { status: podStatus({ ...spec, containers }, now()) });
      }
    },
  };
}

export type Admin = ReturnType<typeof adminOf>;
