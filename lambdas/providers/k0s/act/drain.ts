import * as z from "zod";
import type { K0sOptions } from "../../../../schemas/kinds/k0s/options.ts";
import { secondsIn } from "../../../../schemas/values/duration.ts";
import { listSome } from "../../../../schemas/values/words.ts";
import { SECOND } from "../../../engine/clock.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import type { Kubernetes } from "../../../vendors/kubernetes/client.ts";
import { ApiBusy, ApiRefusal } from "../../../vendors/kubernetes/errors.ts";
import type { HostRecord } from "../memo.ts";
import { nodePath, optionsOf } from "./nodes.ts";
import type { HostSession } from "./session.ts";

/** For a timeout of 0. It is less than the action's own. */
const UNLIMITED_SECONDS = 8 * 60;

/** `newest` is by the cluster's clock. A later pod tolerates the cordon, and would come back as often as it went. */
export const drainSchema = z.object({ startedAt: z.number(), newest: z.string() });
type Drain = z.infer<typeof drainSchema>;

const podSchema = z.object({
  metadata: z.object({
    name: z.string(),
    namespace: z.string(),
    creationTimestamp: z.string(),
    deletionTimestamp: z.string().optional(),
    annotations: z.object({ "kubernetes.io/config.mirror": z.string().optional() }).optional(),
    ownerReferences: z.array(z.object({ kind: z.string(), controller: z.boolean().optional() })).default([]),
  }),
  spec: z.object({ volumes: z.array(z.object({ emptyDir: z.object({}).optional() })).default([]) }),
  status: z.object({ phase: z.string().optional() }),
});
type Pod = z.infer<typeof podSchema>;
type Options = K0sOptions["drain"];

/** One round of cordoning and evicting. It returns nothing once the node is empty, and else what the next one needs. */
export function drain(
  session: HostSession,
  via: HostRecord,
  node: string,
  begun: Drain | undefined,
): Promise<{ progress: Drain; note: string } | undefined> {
  const options = optionsOf(session).drain;
  const now = session.context.clock.now();
  return session.apis.use(via, async (api) => {
    if (!begun) await api.patch(nodePath(node), { spec: { unschedulable: true } });
    const query = { fieldSelector: `spec.nodeName=${node}`, labelSelector: options.podSelector };
    const pods: Pod[] = [];
    for await (const pod of api.list("/api/v1/pods", podSchema, { query })) {
      const isLater = begun !== undefined && pod.metadata.creationTimestamp > begun.newest;
      if (!isLater && !mayStay(pod, options, now)) pods.push(pod);
    }
    if (pods.length === 0) return undefined;

    const forbidden = pods.flatMap((pod) => whyForbidden(pod, options)?.replace(/^/, `${titleOf(pod)} `) ?? []);
    if (forbidden.length > 0) throw failure(node, forbidden, "Move those pods, or set that under spec.options.drain");
    const holdups = await Promise.all(pods.map(async (pod) => `${titleOf(pod)}: ${await evict(api, pod, options)}`));
    const newest = pods
      .map(({ metadata }) => metadata.creationTimestamp)
      .sort()
      .at(-1);
    const progress = begun ?? { startedAt: now, newest: newest ?? "" };
    if (now - progress.startedAt >= (secondsIn(options.timeout) || UNLIMITED_SECONDS) * SECOND)
      throw failure(node, holdups, "See which disruption budget or pod holds it up");
    return { progress, note: `draining: ${listSome(holdups, 1)}` };
  });
}

const titleOf = ({ metadata }: Pod): string => `pod ${metadata.namespace}/${metadata.name}`;
const hasEnded = ({ status }: Pod): boolean => status.phase === "Succeeded" || status.phase === "Failed";
const ownerOf = ({ metadata }: Pod): string | undefined =>
  metadata.ownerReferences.find((each) => each.controller)?.kind;

function mayStay(pod: Pod, { ignoreDaemonSets, skipWaitForDeleteTimeout = "0" }: Options, now: number): boolean {
  const { annotations, deletionTimestamp = "" } = pod.metadata;
  const patience = secondsIn(skipWaitForDeleteTimeout) * SECOND;
  return (
    annotations?.["kubernetes.io/config.mirror"] !== undefined ||
    (ignoreDaemonSets && ownerOf(pod) === "DaemonSet" && !hasEnded(pod)) ||
    (patience > 0 && now - Date.parse(deletionTimestamp) > patience)
  );
}

function whyForbidden(pod: Pod, { force, deleteEmptyDirData }: Options): string | undefined {
  if (hasEnded(pod)) return undefined;
  if (ownerOf(pod) === "DaemonSet") return "belongs to a DaemonSet, which needs ignoreDaemonSets";
  if (!deleteEmptyDirData && pod.spec.volumes.some(({ emptyDir }) => emptyDir))
    return "has an emptyDir volume, which needs deleteEmptyDirData";
  return force || ownerOf(pod) ? undefined : "would not be made again, which needs force";
}

/** Returns why the pod may still be there. The API server itself holds an eviction to the disruption budgets. */
async function evict(api: Kubernetes, { metadata }: Pod, { gracePeriod }: Options): Promise<string> {
  const { name, namespace, deletionTimestamp } = metadata;
  const deleteOptions = { gracePeriodSeconds: Math.ceil(secondsIn(gracePeriod)) };
  const body = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name, namespace }, deleteOptions };
  try {
    const path = `/api/v1/namespaces/${namespace}/pods/${name}/eviction`;
    if (!deletionTimestamp) await api.send("POST", path, z.unknown(), { body });
    return "it has yet to stop";
  } catch (error) {
    // A pod may just have gone, or be about to go with its namespace.
    if (error instanceof ApiBusy || error instanceof ApiRefusal) return error.words;
    throw error;
  }
}

function failure(node: string, reasons: string[], advice: string): SlipwayError {
  const message = `Node ${node} could not be drained, and stays cordoned: ${listSome(reasons, 3)}`;
  return new SlipwayError("DrainFailed", message, { remedy: `${advice}, then carry on with: slipway reconcile` });
}
