import { formatRef } from "../../../schemas/kinds/registry.ts";
import { readableResources } from "../listing.ts";
import type { Ports } from "../ports.ts";
import { stateOf } from "../state.ts";
import { Batcher } from "../sweep/batches.ts";

/** With the longest names and callers, they are half of what a state may pass on. */
const BATCHES_PER_EXECUTION = 100;

/** Has the sweep check those of `refs` that are idle, now. It does not count as a tick of the schedule. */
export async function requestSweep(ports: Ports, refs: string[], requestedBy: string): Promise<void> {
  const wanted = new Set(refs);
  const batcher = new Batcher();
  for await (const resource of readableResources(ports)) {
    if (wanted.has(formatRef(resource)) && stateOf(resource).isCheckable) batcher.add(resource);
  }
  const batches = (await batcher.finish(ports.store)).map((batch) => ({ ...batch, requestedBy }));
  while (batches.length > 0) await ports.workflows.startSweep({ rest: batches.splice(0, BATCHES_PER_EXECUTION) });
}
