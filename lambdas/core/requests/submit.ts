import type { Claim } from "../../../schemas/api.ts";
import { relationsOf } from "../../../schemas/dependencies.ts";
import { formatRef, type Ref } from "../../../schemas/kinds.ts";
import { type Resource, refOf } from "../../../schemas/resource.ts";
import { obstaclesToApplying, openChangesIn, refuseIfInUse } from "../dependencies.ts";
import { desiredOf, standingPart } from "../desired.ts";
import { startRun } from "../dispatch.ts";
import { ConflictError, PreconditionFailedError } from "../errors.ts";
import { withoutStaleNotice } from "../expiry.ts";
import { newOperationId, randomId } from "../ids.ts";
import type { Ports } from "../ports.ts";
import {
  asksTheSame,
  type Desired,
  isProtected,
  type OperationRecord,
  type ResourceRecord,
  type Restore,
} from "../records.ts";
import { refuseIfOutdated } from "../review.ts";
import { type Hold, holdOn, holdOnSet, leaveToRollout, unsentMembers } from "../rollouts/holds.ts";
import { stashSecrets } from "../secrets.ts";
import { refuseIfOutsideSet } from "../sets.ts";
import { stateOf } from "../state.ts";
import { accept, type Decision, existing, newOperation } from "./accept.ts";
import { checkReferences, checkUpdate } from "./admit.ts";

export interface Submission {
  requestedBy: string;
  preview: boolean;
  claim?: Claim | undefined;
  restore?: Restore | undefined;
  /** The set that a resource joins, or that it must be in to be deleted. Without one, it stays where it is. */
  set?: string | undefined;
  /** Of the preview to hold the change to. */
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
  const ref = refOf(resource);
  const admit = async (stored: ResourceRecord | undefined): Promise<void> => {
    if (!submission.expects(stored)) throw new PreconditionFailedError(formatRef(ref));
    // A restore may be onto other machines altogether.
    if (!submission.restore) await checkUpdate(ports, stored, resource);
  };
  // Checked before anything is stored, and again against the very record that is replaced.
  await checkReferences(ports, resource, submission);
  const before = await ports.store.resources.get(ref);
  await admit(before);
  // Only for its refusal of a cycle: the operation waits for the rest.
  await obstaclesToApplying(ports.store, ref, relationsOf(resource));

  const revision = await ports.store.documents.put(await stashSecrets(ports.vault, resource));
  const desired = { ...desiredOf(resource, revision), claim: submission.claim, restore: submission.restore };
  // A restore is for an emergency, and has an approval of its own.
  const hold = submission.restore
    ? undefined
    : holdOn(await unsentMembers(ports, submission.overrides), ref, before, revision);
  return submit(ports, ref, { ...submission, hold }, async (stored) => {
    await admit(stored);
    return { ...desired, set: submission.set ?? stored?.desired.set };
  });
}

export async function submitDeletion(
  ports: Ports,
  ref: Ref,
  intent: "delete" | "orphan",
  submission: Submission,
): Promise<OperationRecord> {
  const { set, overrides, alongWith = [] } = submission;
  const pruned = intent === "delete" ? set : undefined;
  const hold = pruned === undefined ? undefined : await holdOnSet(ports, pruned, overrides);
  return submit(ports, ref, { ...submission, hold }, async (stored) => {
    const { desired } = existing(stored, ref);
    if (!submission.expects(stored)) throw new PreconditionFailedError(formatRef(ref));
    refuseIfOutsideSet(existing(stored, ref), set);
    const isNothingLeft = intent === "orphan" && stored?.status.failure?.code === "Vanished";
    if (isProtected(desired) && !isNothingLeft) {
      throw new ConflictError("Protected", `${formatRef(ref)} is protected from deletion.`, {
        remedy: "Set policy.protect to false, apply and approve that change, then delete again.",
      });
    }
    if (intent === "delete") await refuseIfInUse(ports.store, ref, alongWith);
    // A preview comes before the changes that the pruning will wait for.
    const after =
      pruned === undefined || submission.preview
        ? undefined
        : await openChangesIn(ports.store, pruned, [formatRef(ref), ...alongWith]);
    return { ...standingPart(desired), intent, after };
  });
}

export function submitProbe(ports: Ports, ref: Ref, requestedBy: string): Promise<OperationRecord> {
  const submission = { requestedBy, preview: true, isProbe: true, expects: () => true };
  return submit(ports, ref, submission, async (stored) => ({
    ...standingPart(existing(stored, ref).desired),
    intent: "apply",
  }));
}

async function submit(
  ports: Ports,
  ref: Ref,
  {
    requestedBy,
    preview,
    fingerprint,
    alongWith,
    overrides,
    isProbe,
    hold,
  }: Submission & { isProbe?: boolean; hold?: Hold | undefined },
  want: (stored: ResourceRecord | undefined) => Promise<Desired>,
): Promise<OperationRecord> {
  const { store, clock } = ports;
  const decide = async (stored: ResourceRecord | undefined): Promise<Decision> => {
    const desired = { ...(await want(stored)), fingerprint };
    // A request that is sent again finds the generation that it made itself.
    if (fingerprint !== undefined && !(stored && asksTheSame(stored.desired, desired))) {
      refuseIfOutdated(await store.serviceId(), subjectOf(ref, stored), desired, fingerprint);
    }
    const resource = stored ? withDesired(stored, desired) : newResource(ref, desired, clock.now());
    return { resource, type: desired.intent, requestedBy };
  };
  if (hold && !(preview && hold.isSame)) throw hold.refusal;
  if (!preview) return accept(ports, ref, decide);

  const stored = await store.resources.get(ref);
  const operation: OperationRecord = {
    ...newOperation(newOperationId(clock.now()), clock.now(), await decide(stored)),
    preview: true,
    resource: subjectOf(ref, stored),
    alongWith,
    overrides,
    isProbe,
  };
  if (hold) return leaveToRollout(ports, operation, hold);
  await store.operations.update(operation.id, () => operation);
  await startRun(ports, operation.id);
  return operation;
}

function subjectOf(ref: Ref, stored: ResourceRecord | undefined): OperationRecord["resource"] {
  return { ...ref, uid: stored?.uid ?? "", generation: stored?.generation ?? 0 };
}

/** Asking for the same again is no new generation, and so keeps any approval that it has. */
export function withDesired(stored: ResourceRecord, desired: Desired): ResourceRecord {
  const { intent, revision, set } = stored.desired;
  const isRestoring = (stored.desired.restore && !stateOf(stored).isConverged) || undefined;
  const previous = { intent, revision, set, isRestoring, isProtected: isProtected(stored.desired) };
  const next = asksTheSame(stored.desired, desired)
    ? { ...stored, desired: { ...stored.desired, after: desired.after } }
    : withoutStaleNotice({ ...stored, desired: { ...desired, previous }, generation: stored.generation + 1 });
  return { ...next, setbacks: undefined };
}

export function newResource({ kind, name }: Ref, desired: Desired, now: number): ResourceRecord {
  const status = { phase: "Pending", generation: 0, message: "Accepted" } as const;
  return { kind, name, uid: randomId(), createdAt: now, generation: 1, desired, status, outputs: {} };
}
