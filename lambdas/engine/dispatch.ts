import { formatRef } from "../../schemas/kinds/registry.ts";
import { messageOf } from "./errors.ts";
import { randomId } from "./ids.ts";
import { isPaused } from "./pause.ts";
import type { Ports } from "./ports.ts";
import type { ResourceRecord } from "./records.ts";

/** A second run of the same operation is harmless: only one can claim it. */
export function startRun({ workflows }: Ports, operationId: string): Promise<void> {
  return workflows.startReconcile({ operationId, runId: `${operationId}-${randomId(4)}` });
}

/** Starts the resource's operation that nobody is running, if it has one. A failure is left for the sweep. */
export async function dispatch(ports: Ports, resource: ResourceRecord): Promise<void> {
  const { active, queued } = resource;
  const due = active === undefined ? queued : active.lease.expiresAt <= ports.clock.now() ? active : undefined;
  if (due === undefined) return;
  try {
    // A cancelled operation may start during a pause, since it only records its cancellation.
    if (!due.cancel && (await isPaused(ports, resource))) return;
    await startRun(ports, due.id);
  } catch (error) {
    const fields = { resource: formatRef(resource), operationId: due.id, error: messageOf(error) };
    ports.log.error("An execution did not start; the next sweep will start it", fields);
  }
}
