import type { Claim } from "../../../schemas/api/bodies.ts";
import type { Reason } from "../../../schemas/api/reason.ts";
import { relationsOf } from "../../../schemas/kinds/dependencies.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { type Resource, refOf } from "../../../schemas/kinds/resource.ts";
import { desiredOf, withoutOneTimeFields } from "../desired.ts";
import { startRun } from "../dispatch.ts";
import { ConflictError, PreconditionFailedError } from "../errors.ts";
import { refuseLockOut } from "../guards/approvals.ts";
import { newOperationId } from "../ids.ts";
import type { Ports } from "../ports.ts";
import {
  type Desired,
  isProtected,
  isSameRequest,
  newResource,
  type OperationRecord,
  type ResourceRecord,
} from "../records.ts";
import { holdOn, holdOnSet, leaveToRollout, pendingMembers, type RolloutHold } from "../rollouts/holds.ts";
import { openChangesIn, refuseIfCyclic, refuseIfInUse } from "../rules/dependencies.ts";
import { refuseIfPlanOutdated } from "../rules/review.ts";
import { storeInlineSecrets } from "../secrets.ts";
import { stateOf } from "../state.ts";
import { withoutStaleAnnouncement } from "../sweep/expiry.ts";
import { type Acceptance, accept, existing, newOperation } from "./accept.ts";
import { checkReferences, checkUpdate } from "./validate.ts";

export interface Submission {
  requestedBy: string;
  reason?: Reason | undefined;
  preview: boolean;
  claim?: Claim | undefined;
  isProbe?: boolean;
  skipsWindow?: boolean | undefined;
  restore?: Desired["restore"];
  /** The set that a resource joins, or that it must be in to be deleted. Without one, it stays where it is. */
  set?: string | undefined;
  /** Of the reviewed preview, which the change must match. */
  fingerprint?: string | undefined;
  /** The resources that the caller is about to apply or delete too. */
  alongWith?: string[] | undefined;
  /** The rollouts that it may go ahead of. */
  overrides?: string[] | undefined;
  /** The caller's condition on the stored resource, from `If-Match` and `If-None-Match`. */
  expects(stored: ResourceRecord | undefined): boolean;
}

export async function submitResource(
  ports: Ports,
  resource: Resource,
  submission: Submission,
): Promise<OperationRecord> {
  const { store, vault } = ports;
  const { claim, restore, overrides } = submission;
  const ref = refOf(resource);
  const stored = await store.resources.get(ref);
  if (!submission.preview) await refuseLockOut(ports, resource, submission.requestedBy);
  await checkReferences(ports, resource, submission);
  await checkReplaces(ports, stored, resource, submission);
  await refuseIfCyclic(store, ref, relationsOf(resource), stored);

  const revision = await store.documents.put(await storeInlineSecrets(vault, resource));
  const desired = { ...desiredOf(resource, revision), claim, restore };
  // Rollouts do not hold a restore back: it is for an emergency, and has an approval of its own.
  const hold = restore ? undefined : holdOn(await pendingMembers(ports, overrides), ref, stored, revision);
  if (submission.preview) return startPreview(ports, ref, stored, desired, submission, hold);
  if (hold) throw hold.refusal;
  return accept(ports, ref, async (current) => {
    await checkReplaces(ports, current, resource, submission);
    return decide(ports, ref, current, desired, submission);
  });
}

export async function submitDeletion(
  ports: Ports,
  ref: Ref,
  intent: "delete" | "orphan",
  submission: Submission,
): Promise<OperationRecord> {
  const { store } = ports;
  const { set, overrides, alongWith = [] } = submission;
  const isPruning = intent === "delete" && set !== undefined;
  const hold = isPruning ? await holdOnSet(ports, set, overrides) : undefined;
  if (submission.preview) {
    const stored = existing(await store.resources.get(ref), ref);
    return startPreview(ports, ref, stored, await removalOf(ports, stored, intent, submission), submission, hold);
  }
  if (hold) throw hold.refusal;
  return accept(ports, ref, async (current) => {
    const desired = await removalOf(ports, existing(current, ref), intent, submission);
    const after = isPruning ? await openChangesIn(store, set, [formatRef(ref), ...alongWith]) : undefined;
    return decide(ports, ref, current, { ...desired, after }, submission);
  });
}

export async function submitProbe(ports: Ports, ref: Ref, requestedBy: string): Promise<OperationRecord> {
  const stored = existing(await ports.store.resources.get(ref), ref);
  const submission = { requestedBy, preview: true, isProbe: true, expects: () => true };
  return startPreview(ports, ref, stored, { ...withoutOneTimeFields(stored.desired), intent: "apply" }, submission);
}

/** Checked before anything is stored, and again against the very record that is replaced. */
async function checkReplaces(
  ports: Ports,
  stored: ResourceRecord | undefined,
  resource: Resource,
  { expects, restore }: Submission,
): Promise<void> {
  if (!expects(stored)) throw new PreconditionFailedError(formatRef(refOf(resource)));
  // A restore may be onto other machines altogether.
  if (!restore) await checkUpdate(ports, stored, resource);
}

/** What removing the resource asks for. Throws if it may not be removed. */
async function removalOf(
  { store }: Ports,
  stored: ResourceRecord,
  intent: "delete" | "orphan",
  { expects, set, alongWith = [] }: Submission,
): Promise<Desired> {
  const ref = formatRef(stored);
  if (!expects(stored)) throw new PreconditionFailedError(ref);
  // Pruning goes by a listing, and a member may have moved to another set since.
  if (set !== undefined && stored.desired.set !== set) {
    const remedy = "Plan again, to see the set as it is now.";
    throw new ConflictError("NotInSet", `${ref} is not a member of set ${set}.`, { remedy });
  }
  const isNothingLeft = intent === "orphan" && stored.status.failure?.code === "Vanished";
  if (isProtected(stored.desired) && !isNothingLeft) {
    const remedy = "Set policy.protect to false, apply and approve that change, then delete again.";
    throw new ConflictError("Protected", `${ref} is protected from deletion.`, { remedy });
  }
  if (intent === "delete") await refuseIfInUse(store, stored, alongWith);
  return { ...withoutOneTimeFields(stored.desired), intent };
}

/** The record as the submission leaves it. */
async function decide(
  { store, clock }: Ports,
  ref: Ref,
  stored: ResourceRecord | undefined,
  wanted: Desired,
  { requestedBy, reason, fingerprint, set, skipsWindow }: Submission,
): Promise<Acceptance> {
  const terms = { fingerprint, skipsWindow, submittedBy: [requestedBy], plannedAt: clock.now() };
  const desired = { ...wanted, ...terms, set: set ?? stored?.desired.set };
  // A request that is sent again finds the generation that it made itself.
  if (fingerprint !== undefined && !(stored && isSameRequest(stored.desired, desired))) {
    refuseIfPlanOutdated(await store.serviceId(), subjectOf(ref, stored), desired, fingerprint);
  }
  const resource = stored ? withDesired(stored, desired) : newResource(ref, desired, clock.now());
  return { resource, type: desired.intent, requestedBy, reason };
}

async function startPreview(
  ports: Ports,
  ref: Ref,
  stored: ResourceRecord | undefined,
  desired: Desired,
  submission: Submission,
  hold?: RolloutHold,
): Promise<OperationRecord> {
  if (hold && !hold.isSame) throw hold.refusal;
  const { alongWith, overrides, isProbe } = submission;
  const now = ports.clock.now();
  const asSubmitted = newOperation(newOperationId(now), now, await decide(ports, ref, stored, desired, submission));
  const operation = { ...asSubmitted, preview: true, resource: subjectOf(ref, stored), alongWith, overrides, isProbe };
  if (hold) return leaveToRollout(ports, operation, hold);
  await ports.store.operations.update(operation.id, () => operation);
  await startRun(ports, operation.id);
  return operation;
}

function subjectOf(ref: Ref, stored: ResourceRecord | undefined): OperationRecord["resource"] {
  return { ...ref, uid: stored?.uid ?? "", generation: stored?.generation ?? 0 };
}

/** A pipeline may send the same request many times, each under another name. */
const MOST_SUBMITTERS = 50;

/** Asking for the same again is no new generation, and so keeps any approval that it has. */
export function withDesired(stored: ResourceRecord, desired: Desired): ResourceRecord {
  const { intent, revision, set } = stored.desired;
  const isRestoring = (stored.desired.restore && !stateOf(stored).isConverged) || undefined;
  const previous = { intent, revision, set, isRestoring, isProtected: isProtected(stored.desired) };
  const { after, plannedAt, skipsWindow } = desired;
  const submitters = new Set([stored.desired, desired].flatMap(({ submittedBy = [] }) => submittedBy));
  const submittedBy = [...submitters].slice(0, MOST_SUBMITTERS);
  const next = isSameRequest(stored.desired, desired)
    ? { ...stored, desired: { ...stored.desired, after, plannedAt, skipsWindow, submittedBy } }
    : withoutStaleAnnouncement({ ...stored, desired: { ...desired, previous }, generation: stored.generation + 1 });
  return { ...next, setbacks: undefined };
}
