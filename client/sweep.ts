import { setTimeout as sleep } from "node:timers/promises";
import type { ResourceSummary } from "../schemas/api/bodies.ts";
import { MOST_SWEPT } from "../schemas/api/control.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import { refOf } from "../schemas/kinds/resource.ts";
import { listSome } from "../schemas/values/words.ts";
import { ClientError } from "./errors.ts";
import { interruptible, stillBusy } from "./interruption.ts";
import type { ClientContext } from "./io.ts";
import { refString } from "./refs.ts";

const POLL_MS = { loopback: 100, remote: 2000 };
/** The longest that a step can run. */
const GIVE_UP_MS = 15 * 60_000;
const EXPIRES_SOON_MS = 24 * 3_600_000;

export interface StartedOperation extends Ref {
  id: string;
}

/** Whether the sweep's check is enough. One with work to follow or retry, or about to expire, needs an operation. */
export function isSweepable({ status: { phase, isBusy, expiresAt } }: ResourceSummary): boolean {
  if (isBusy || (expiresAt && Date.parse(expiresAt) < Date.now() + EXPIRES_SOON_MS)) return false;
  return phase === "Ready" || phase === "Drifted" || phase === "Degraded";
}

/** Has the sweep check the resources, and waits until it has. Gives the operations that it started. */
export function sweep(client: ClientContext, resources: ResourceSummary[]): Promise<StartedOperation[]> {
  const { api } = client;
  const waiting = new Map(resources.map((resource) => [refString(resource), resource.status]));

  async function poll(signal: AbortSignal): Promise<StartedOperation[]> {
    for (const refs = [...waiting.keys()]; refs.length > 0; ) {
      await api.call("requestSweep", { body: { resources: refs.splice(0, MOST_SWEPT) } });
    }
    const started: StartedOperation[] = [];
    for (let lastChange = Date.now(); waiting.size > 0; ) {
      if (Date.now() - lastChange > GIVE_UP_MS) throw notChecked([...waiting.keys()]);
      await sleep(api.isLocal ? POLL_MS.loopback : POLL_MS.remote, undefined, { signal });
      const present = new Map((await api.list("listResources")).map((resource) => [refString(resource), resource]));
      for (const [name, before] of waiting) {
        const resource = present.get(name);
        const { checkedAt, operationId: id } = resource?.status ?? {};
        if (resource && checkedAt === before.checkedAt && id === before.operationId) continue;
        waiting.delete(name);
        lastChange = Date.now();
        if (resource && id && id !== before.operationId) started.push({ ...refOf(resource), id });
      }
    }
    return started;
  }
  return interruptible(client, poll, () => stillBusy([...waiting.keys()]));
}

function notChecked(refs: string[]): ClientError {
  const remedy = `See the service's logs, or try it alone: slipway reconcile ${refs[0]}`;
  return new ClientError("NotChecked", `The sweep has not checked ${listSome(refs, 1)}.`, remedy);
}
