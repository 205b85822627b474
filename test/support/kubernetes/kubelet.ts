import { unlessNotFound } from "../../../lambdas/vendors/kubernetes/client.ts";
import { readyCondition } from "../../../local/simulators/kubernetes/controllers/nodes.ts";
import { podStatus } from "../../../local/simulators/kubernetes/controllers/pods.ts";
import type { Admin } from "./admin.ts";

const NODES = ["jobs-1", "web-1", "web-2"];

/** Gives a real control plane the Nodes and the system pods that a simulated cluster has. */
export async function addNodes(admin: Admin, now: number) {
  const addNode = async (name: string) => {
    const status = { conditions: [readyCondition(true, now)] };
    await admin.create({ apiVersion: "v1", kind: "Node", metadata: { name }, status });
    // Admission taints a new Node, and the controller that would lift that is off.
    await admin.patch(`/api/v1/nodes/${name}`, { spec: { taints: null } });
  };
  const addPod = (name: string, nodeName: string) => {
    const metadata = { name: `${name}-${nodeName}`, namespace: "kube-system", labels: { "k8s-app": name } };
    return admin.create({
      apiVersion: "v1",
      kind: "Pod",
      metadata,
      spec: { nodeName, containers: [{ name, image: name }] },
    });
  };
  await Promise.all(NODES.map(addNode));
  await Promise.all([addPod("coredns", NODES[0]!), ...NODES.map((node) => addPod("kube-proxy", node))]);
}

/** One round of the scheduler's and the kubelets' work, by the simulator's rules. Nothing runs. */
export async function playKubelet(admin: Admin, now: number) {
  const tend = async ({ metadata, spec, status }) => {
    const path = `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;
    if (metadata.deletionTimestamp) return admin.send("DELETE", path, { body: { gracePeriodSeconds: 0 } });
    if (status.startTime) return;
    if (!spec.nodeName) {
      const terms = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
      const name = terms?.[0]?.matchFields?.[0]?.values[0] ?? NODES[0];
      await admin.send("POST", `${path}/binding`, { body: { metadata: { name: metadata.name }, target: { name } } });
    }
    await admin.patch(`${path}/status`, { status: podStatus(spec, now) });
  };
  await Promise.all((await admin.list("/api/v1/pods")).map((pod) => tend(pod).catch(unlessNotFound)));
}
