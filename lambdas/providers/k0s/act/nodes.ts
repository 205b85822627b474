import * as z from "zod";
import { type K0sOptions, optionsSchema } from "../../../../schemas/kinds/k0s/options.ts";
import { asTransient } from "../../../engine/errors.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import type { Kubernetes } from "../../../vendors/kubernetes/client.ts";
import { ApiRefusal } from "../../../vendors/kubernetes/errors.ts";
import { podSchema, podTrouble } from "../../../vendors/kubernetes/pods.ts";
import { MANAGED } from "../host/nodes.ts";
import type { LabelInput } from "../input.ts";
import type { HostRecord } from "../memo.ts";
import type { HostSession } from "./session.ts";

const CONFLICT_PATIENCE_SECONDS = 60;

const taintedSchema = z.object({
  metadata: z.object({ resourceVersion: z.string() }),
  spec: z.object({ taints: z.array(z.looseObject({ key: z.string(), effect: z.string() })).default([]) }),
});

export const nodePath = (name: string): string => `/api/v1/nodes/${encodeURIComponent(name)}`;

export function optionsOf({ spec }: HostSession): K0sOptions {
  return spec?.options ?? optionsSchema.parse({});
}

export async function taint(session: HostSession, via: HostRecord, node: string): Promise<void> {
  const { taint: keyAndValue, effect } = optionsOf(session).evictTaint;
  await session.apis.use(via, (api) => changeNode(api, node, [`${keyAndValue}:${effect}`]));
}

export async function untaint(session: HostSession, via: HostRecord, node: string): Promise<void> {
  const { taint: keyAndValue, effect } = optionsOf(session).evictTaint;
  await session.apis.use(via, (api) => changeNode(api, node, [`${keyAndValue.replace(/=.*/, "")}:${effect}-`]));
}

export function uncordon({ apis }: HostSession, via: HostRecord, node: string): Promise<void> {
  return apis.use(via, (api) => api.patch(nodePath(node), { spec: { unschedulable: null } }));
}

/** One write, so the annotation always tells what the Node has from its spec. */
export async function label(
  { apis, host }: HostSession,
  { via, node, labels, taints, managed }: LabelInput,
): Promise<ActResult> {
  const entries = labels.map((change) => (change.includes("=") ? change.split("=") : [change.slice(0, -1), null]));
  const metadata = { labels: Object.fromEntries(entries), annotations: { [MANAGED]: JSON.stringify(managed) } };
  await apis.use(host(via), (api) => changeNode(api, node, taints, metadata));
  return DONE;
}

/** A patch replaces the whole list of taints, so it holds only if no one has written the Node since it was read. */
async function changeNode(api: Kubernetes, node: string, changes: string[], metadata: object = {}): Promise<void> {
  if (changes.length === 0) return await api.patch(nodePath(node), { metadata });
  const live = await api.send("GET", nodePath(node), taintedSchema);
  const taints = changes.reduce((rest, change) => {
    const [, key = "", value, effect = "", removes] = /^([^=:]*)(?:=([^:]*))?:(\w*)(-?)$/.exec(change) ?? [];
    const others = rest.filter((other) => other.key !== key || other.effect !== effect);
    return removes ? others : [...others, { key, value: value || undefined, effect }];
  }, live.spec.taints);
  await api.patch(nodePath(node), { metadata: { ...metadata, ...live.metadata }, spec: { taints } }).catch((error) => {
    throw error instanceof ApiRefusal && error.status === 409 ? asTransient(error, CONFLICT_PATIENCE_SECONDS) : error;
  });
}

/** The pods that ought to run and do not, in the whole cluster. */
export function unreadyPods({ apis }: HostSession, via: HostRecord): Promise<number> {
  const query = { fieldSelector: "status.phase!=Succeeded,status.phase!=Failed" };
  return apis.use(via, async (api) => {
    let count = 0;
    for await (const pod of api.list("/api/v1/pods", podSchema, { query, seconds: 30 })) if (podTrouble(pod)) count++;
    return count;
  });
}
