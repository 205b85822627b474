import type { Page } from "../../../schemas/api/bodies.ts";
import type { HeldOperation, HeldWork } from "../../../schemas/api/held-work.ts";
import { iso } from "../clock.ts";
import { isOver } from "../pause.ts";
import type { Ports } from "../ports.ts";
import { isSubmission, type ResourceRecord } from "../records.ts";
import { stateOf } from "../state.ts";
import { expiryTimeOf } from "../sweep/expiry.ts";

/** Leaves out a resource with a pause of its own, and one whose record is damaged: nothing would be done to either. */
export async function listHeldWork(ports: Ports, cursor: string | undefined): Promise<Page<HeldWork>> {
  const { items, next } = await ports.store.resources.list({ cursor, onUnreadable: () => undefined });
  const free = items.filter(({ pause }) => pause === undefined || isOver(pause, ports.clock.now()));
  const held = await Promise.all(free.map((resource) => heldWorkOf(ports, resource)));
  return { items: held.filter((work) => work.operations.length > 0 || work.expiresAt || work.repairsTo), next };
}

async function heldWorkOf(ports: Ports, resource: ResourceRecord): Promise<HeldWork> {
  const { mayRepair, isConverged } = stateOf(resource);
  return {
    kind: resource.kind,
    name: resource.name,
    operations: await heldOperations(ports, resource),
    expiresAt: iso(expiryTimeOf(resource)),
    repairsTo: mayRepair && resource.applied ? (isConverged ? "newest" : "older") : undefined,
  };
}

async function heldOperations({ store }: Ports, resource: ResourceRecord): Promise<HeldOperation[]> {
  const { active, queued, deferred, status, setbacks, desired } = resource;
  const ids = [active, queued, deferred].flatMap((entry) => (entry && !entry.cancel ? entry.id : []));
  const isRetried = stateOf(resource).change === "waiting" && (setbacks?.change || status.blockedBy);
  const retried = isRetried ? status.operationId : undefined;

  const operations = await Promise.all([...ids, ...(retried ? [retried] : [])].map(store.operations.get));
  return operations.flatMap((operation) => {
    if (operation === undefined) return [];
    const { id, requestedBy } = operation;
    const isRetry = id === retried;
    const type = isRetry ? desired.intent : operation.type;
    const { approval, restore } = isRetry ? desired : operation.desired;
    const approvedBy = isSubmission(type) ? approval?.by : undefined;
    return { id, type: type === "apply" && restore ? "restore" : type, requestedBy, approvedBy, isRetry };
  });
}
