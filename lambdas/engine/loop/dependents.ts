import { formatRef, KINDS } from "../../../schemas/kinds/registry.ts";
import { newOperationId } from "../ids.ts";
import type { Ports } from "../ports.ts";
import type { OperationRecord, ResourceRecord } from "../records.ts";
import { newOperation } from "../requests/accept.ts";
import { contentsOf } from "../rules/dependencies.ts";
import { stateOf } from "../state.ts";
import { Batcher } from "../sweep/batches.ts";

// What the end of an operation means for other resources.

/** Work on a resource may have changed its outputs, or emptied it. Those that build on it are checked at once. */
export async function checkDependents(ports: Ports, resource: ResourceRecord): Promise<void> {
  const { store, workflows } = ports;
  const batcher = new Batcher();
  for (const user of await store.resources.listBy(`uses/${formatRef(resource)}`, () => undefined)) {
    if (KINDS[user.kind].takesOutputsOf && stateOf(user).isCheckable) batcher.add(user);
  }
  if (batcher.size > 0) await workflows.startSweep({ rest: await batcher.finish(ports) });
}

/** Removes the records of what was in a cluster that has been deleted or orphaned. Their own runs lose their leases. */
export async function removeContents({ store, clock }: Ports, removal: OperationRecord): Promise<void> {
  const { type, requestedBy, resource: cluster } = removal;
  const message = `${type === "delete" ? "Deleted" : "Forgotten"} with ${formatRef(cluster)}`;
  for (const resource of await contentsOf(store, cluster)) {
    const now = clock.now();
    const operation = newOperation(newOperationId(now), now, { resource, type, requestedBy });
    const outcome = { state: "Succeeded", message, finishedAt: now } as const;
    // Whoever follows the resource's own deletion sees that succeed.
    const own = [resource.queued, resource.active].find((entry) => entry?.type === type);
    await store.operations.update(own?.id ?? operation.id, (stored = operation) => ({ ...stored, outcome }));
    await store.resources.update(resource, (current) => (current?.uid === resource.uid ? undefined : current));
  }
}
