import { setTimeout as sleep } from "node:timers/promises";
import { CliError } from "../cli/errors.ts";
import type { ResourceSummary } from "../schemas/api/bodies.ts";
import { formatRef } from "../schemas/kinds/registry.ts";
import { refOf } from "../schemas/kinds/resource.ts";
import type { Api } from "./api.ts";
import { interruptible, stillBusy } from "./interruption.ts";
import type { Job } from "./track.ts";
import { isLoopback } from "./transport.ts";

const POLL_MS = { loopback: 100, remote: 2000 };
/** The longest that a step can run. */
const PATIENCE_MS = 15 * 60_000;
const LONGEST_NOTICE_MS = 24 * 3_600_000;

const nameOf = (resource: ResourceSummary): string => formatRef(refOf(resource));

/** The others have work to follow or retry, or may be about to expire. */
export function isSweepable({ status: { phase, isBusy, expiresAt } }: ResourceSummary): boolean {
  if (isBusy || (expiresAt && Date.parse(expiresAt) < Date.now() + LONGEST_NOTICE_MS)) return false;
  return phase === "Ready" || phase === "Drifted" || phase === "Degraded";
}

/** Has the sweep check them, and waits until it has. Returns the work that it has started, to be followed. */
export async function sweep(api: Api, resources: ResourceSummary[]): Promise<Job[]> {
  const waiting = new Map(resources.map((resource) => [nameOf(resource), resource.status]));
  const poll = async (signal: AbortSignal): Promise<Job[]> => {
    await api.control.sweep([...waiting.keys()]);
    const jobs: Job[] = [];
    for (let lastNews = Date.now(); waiting.size > 0; ) {
      if (Date.now() - lastNews > PATIENCE_MS) throw notChecked([...waiting.keys()]);
      await sleep(isLoopback(api.endpoint) ? POLL_MS.loopback : POLL_MS.remote, undefined, { signal });
      const present = new Map((await api.resources.list()).map((resource) => [nameOf(resource), resource]));
      for (const [name, before] of waiting) {
        const resource = present.get(name);
        const { checkedAt, operationId } = resource?.status ?? {};
        if (resource && checkedAt === before.checkedAt && operationId === before.operationId) continue;
        waiting.delete(name);
        lastNews = Date.now();
        if (resource && operationId && operationId !== before.operationId) {
          jobs.push({ ref: refOf(resource), start: () => api.operations.get(operationId) });
        }
      }
    }
    return jobs;
  };
  return await interruptible(poll, () => stillBusy([...waiting.keys()]));
}

function notChecked([first, ...others]: string[]): CliError {
  const message = `The sweep has not checked ${first}${others.length > 0 ? ` and ${others.length} more` : ""}.`;
  return new CliError("NotChecked", message, `See the service's logs, or try it alone: slipway reconcile ${first}`);
}
