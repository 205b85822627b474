import { withDefaults } from "./api/admission.ts";
import { DEFAULT_ROLES } from "./api/rbac.ts";
import { builtIn } from "./kinds.ts";
import type { KubeObject } from "./objects.ts";
import type { ObjectStore } from "./store.ts";

const SYSTEM_WORKLOADS = { coredns: "Deployment", "kube-proxy": "DaemonSet" };

/** What a new cluster has. */
export function bootstrap(store: ObjectStore, systemUid?: string): void {
  const put = (kind: string, object: object): unknown =>
    store.put(kind, withDefaults(builtIn(kind), object as KubeObject));
  for (const name of ["default", "kube-node-lease", "kube-public", "kube-system"])
    put("Namespace", { metadata: { name, uid: name === "kube-system" ? systemUid : undefined } });
  for (const [name, rules] of Object.entries(DEFAULT_ROLES)) put("ClusterRole", { metadata: { name }, rules });
  for (const [name, kind] of Object.entries(SYSTEM_WORKLOADS)) {
    const labels = { "k8s-app": name };
    const template = { metadata: { labels }, spec: { containers: [{ name, image: name }] } };
    put(kind, {
      metadata: { name, namespace: "kube-system", generation: 1 },
      spec: { selector: { matchLabels: labels }, template },
    });
  }
}
