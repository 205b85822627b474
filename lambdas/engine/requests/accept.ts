import type { Reason } from "../../../schemas/api/reason.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { dispatch } from "../dispatch.ts";
import { NotFoundError } from "../errors.ts";
import { newOperationId } from "../ids.ts";
import type { Ports, Store } from "../ports.ts";
import {
  appliedCredential,
  entryOf,
  isSubmission,
  type OperationRecord,
  type OperationType,
  type QueueEntry,
  type ResourceRecord,
} from "../records.ts";

export interface Acceptance {
  /** The resource as it is to be stored, apart from its queue. */
  resource: ResourceRecord;
  type: OperationType;
  requestedBy: string;
  /** Without one, another try at a generation has the reason that the generation was submitted with. */
  reason?: Reason | undefined;
  upkeepOnly?: boolean | undefined;
  scale?: OperationRecord["scale"];
  cancel?: QueueEntry["cancel"];
}

type Decide<Result> = (current: ResourceRecord | undefined) => Result | Promise<Result>;

export function newOperation(
  id: string,
  now: number,
  { resource, type, requestedBy, reason, upkeepOnly, scale }: Acceptance,
): OperationRecord {
  const { kind, name, uid, generation } = resource;
  const desired =
    type === "apply" ? resource.desired : { ...resource.desired, credential: appliedCredential(resource) };
  const subject = { kind, name, uid, generation };
  return {
    id,
    type,
    preview: false,
    upkeepOnly,
    scale,
    resource: subject,
    desired,
    requestedBy,
    reason,
    createdAt: now,
    steps: [],
  };
}

/**
 * Queues an operation. The write to the resource is the moment of acceptance: the operation is stored before it, and
 * whatever fails after it, the sweep finds the queue. Returns undefined if `decide` wants none.
 */
export function accept(ports: Ports, ref: Ref, decide: Decide<Acceptance>): Promise<OperationRecord>;
export function accept(
  ports: Ports,
  ref: Ref,
  decide: Decide<Acceptance | undefined>,
): Promise<OperationRecord | undefined>;
export async function accept(
  ports: Ports,
  ref: Ref,
  decide: Decide<Acceptance | undefined>,
): Promise<OperationRecord | undefined> {
  const { store, clock, log } = ports;
  const id = newOperationId(clock.now());
  let operation: OperationRecord | undefined;
  let wanted = true;
  // Only a definite refusal may remove the operation: after any other error it might have been accepted.
  const discard = async (): Promise<void> => {
    if (operation) await store.operations.update(id, () => undefined);
  };

  const resource = await store.resources.update(ref, async (current) => {
    if (operation && (await hasLanded(store, current, id))) return current;
    let acceptance: Acceptance | undefined;
    try {
      acceptance = await decide(current);
    } finally {
      if (acceptance === undefined) await discard();
    }
    wanted = acceptance !== undefined;
    if (acceptance === undefined) return current;
    acceptance = withReason(current, acceptance);
    const next = newOperation(id, clock.now(), acceptance);
    operation = await store.operations.update(id, () => next);
    return withQueued(acceptance.resource, { id, type: acceptance.type, cancel: acceptance.cancel });
  });

  if (resource) await dispatch(ports, resource);
  if (!wanted || operation === undefined) return undefined;
  const { type, requestedBy, reason } = operation;
  log.info("Operation accepted", {
    resource: formatRef(ref),
    operationId: id,
    type,
    requestedBy,
    reason: reason?.message,
    commit: reason?.commit,
  });
  return operation;
}

/** The newest request takes the one place in the queue, but a scaling and an apply both have to run. */
function withQueued(resource: ResourceRecord, entry: QueueEntry): ResourceRecord {
  if (entry.type === "scale" && resource.queued?.type === "apply") return { ...resource, deferred: entry };
  return { ...resource, queued: entry, deferred: entry.type === "apply" ? waitingScale(resource) : undefined };
}

export function waitingScale({ queued, deferred }: ResourceRecord): QueueEntry | undefined {
  return queued?.type === "scale" ? queued : deferred;
}

function withReason(current: ResourceRecord | undefined, acceptance: Acceptance): Acceptance {
  const { resource, type, reason } = acceptance;
  if (!isSubmission(type)) return acceptance;
  if (resource.generation === current?.generation) return { ...acceptance, reason: reason ?? resource.desired.reason };
  return { ...acceptance, resource: { ...resource, desired: { ...resource.desired, reason } } };
}

/**
 * A write whose reply was lost is sent again, and is refused if someone has written since. By then its operation may
 * even have ended. One that was replaced in the queue has done nothing, so it may as well be accepted anew.
 */
async function hasLanded(store: Store, resource: ResourceRecord | undefined, id: string): Promise<boolean> {
  if (entryOf(resource, id)) return true;
  return (await store.operations.get(id))?.run !== undefined;
}

export function existing(resource: ResourceRecord | undefined, ref: Ref): ResourceRecord {
  if (resource) return resource;
  throw noSuchResource(ref);
}

export function noSuchResource(ref: Ref): NotFoundError {
  return new NotFoundError(`There is no ${formatRef(ref)}.`, "See what there is with: slipway get");
}
