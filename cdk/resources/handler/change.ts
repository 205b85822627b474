import type { ApiClient } from "../../../client/api.ts";
import { ApiError, ClientError, hasStatus } from "../../../client/errors.ts";
import { needsNoChange, planOf } from "../../../client/previews.ts";
import { refString } from "../../../client/refs.ts";
import { type ChangeRequest, sendChange, sendDryRun } from "../../../client/requests.ts";
import { isUnsuccessful } from "../../../client/track.ts";
import { isFinished, type Operation, type ResourceView } from "../../../schemas/api/bodies.ts";
import { actionsToApprove, needsSecondPerson } from "../../../schemas/api/plan.ts";
import type { Failure } from "../../../schemas/api/problem.ts";
import { relationsOf } from "../../../schemas/kinds/dependencies.ts";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { refOf } from "../../../schemas/kinds/resource.ts";
import { type Job, optionsOf, ownerOf, parseIdentity } from "./job.ts";
import { resourceIn, withUploads } from "./resource.ts";

// Each function here takes the job one step further, notes that in it, and says whether the work is done.

interface Change {
  request: ChangeRequest;
  stored: ResourceView | undefined;
  mayApprove: boolean;
  /** Otherwise it is done once the service has accepted it. */
  waits: boolean;
}

export async function advanceApply(api: ApiClient, job: Job): Promise<boolean> {
  const { ResourceProperties: properties, PhysicalResourceId } = job.request;
  const { claim, allowDestructive, wait } = optionsOf(job);
  const written = job.resource ?? resourceIn(properties);
  const stored = await api.findResource(refOf(written));
  const [ref, before] = [refString(written), parseIdentity(PhysicalResourceId)];
  job.identity ??= before?.ref === ref ? before : { ref, owner: ownerOf(job.request), isNew: !stored && !claim };

  const { owner } = job.identity;
  if (job.isRollback && stored?.metadata.set !== owner) return true;
  const needed = stored?.metadata.set === undefined ? "adopt" : "take-over";
  if (stored && stored.metadata.set !== owner && claim !== needed && claim !== "take-over") {
    const message = `Slipway manages it already${stored.metadata.set ? `, in set ${stored.metadata.set}` : ""}`;
    throw failure({ code: "AlreadyManaged", message, remedy: `Choose another name, or set claim to "${needed}".` });
  }

  job.resource ??= await withUploads(api, written, properties.Bundles);
  const { dependsOn = [], links = [] } = relationsOf(written) ?? {};
  const request = { type: "apply", ...refOf(written), body: job.resource, set: owner, claim } as const;
  return await advance(api, job, {
    request: { ...request, with: [...dependsOn, ...links] },
    stored,
    // To undo the adding of a pool is to destroy it, which no one has asked for.
    mayApprove: allowDestructive && !job.isRollback,
    waits: wait,
  });
}

export async function advanceRemoval(api: ApiClient, job: Job): Promise<boolean> {
  const identity = parseIdentity(job.request.PhysicalResourceId);
  const { onRemoval, onRollback, claim } = optionsOf(job);
  // What a rollback leaves stays managed, where people can see it and the next deploy finds it.
  if (!identity || (job.isRollback && !(identity.isNew && onRollback === "delete"))) return true;
  // Outside a rollback, this Delete may be the clean-up after another try, which has delivered the same resource.
  if (identity.isUnfinished && !job.isRollback) return true;
  const { kind, name, owner } = identity;
  const stored = await api.findResource({ kind, name });
  // A stack whose creation has failed may be deleted with no rollback, so what has just been adopted is never deleted.
  const orphan = !job.isRollback && (onRemoval === "orphan" || claim !== undefined);
  // The service does not forget what is protected, and that must not block the stack.
  if (stored?.metadata.set !== owner || (orphan && stored.policy.protect)) return true;
  const request = { type: "delete", kind, name, orphan, set: owner } as const;
  // The service itself may be the next to go, so a removal is always waited for.
  return await advance(api, job, { request, stored, mayApprove: !orphan, waits: true });
}

async function advance(api: ApiClient, job: Job, change: Change): Promise<boolean> {
  const follow = ({ id, message }: Operation): false => {
    Object.assign(job, { operationId: id, note: message });
    return false;
  };
  if (job.operationId === undefined) return follow(await sendDryRun(api, change.request));
  const operation = await api.call("getOperation", { id: job.operationId });
  const { state, preview, resource } = operation;
  if (!isFinished(operation)) return follow(operation);

  const { generation, operationId } = change.stored?.status ?? {};
  // An approval, for one, replaces the operation and not the request.
  if (state === "Superseded" && operationId && generation === resource.generation) {
    return follow({ ...operation, id: operationId });
  }
  if (isUnsuccessful(operation)) {
    const remedy = `See more with: slipway describe ${formatRef(resource)}`;
    throw failure(
      operation.failure ?? { code: state, message: `${operation.phase ?? state}. ${operation.message}`, remedy },
    );
  }
  if (preview ? needsNoChange(operation) : state === "Succeeded") return true;

  const { windowOpensAt } = planOf(operation);
  // CloudFormation waits an hour at most.
  if (change.waits && (windowOpensAt || state === "AwaitingWindow")) {
    const message = `This has to wait for a window${windowOpensAt ? `, which opens at ${windowOpensAt}` : ""}.`;
    throw failure({ code: "WindowClosed", message, remedy: "Deploy it then, or set wait to false." });
  }
  const destructive = actionsToApprove(planOf(operation));
  // Nor does it forget unasked what the settings guard, and that must not block the stack either.
  if (operation.type === "orphan" && destructive.length > 0) return true;
  const mayApprove = change.mayApprove && !needsSecondPerson(destructive);
  // A rollback that waited for approval would block those of the resource's add-ons, and every later deploy of them.
  if (destructive.length > 0 && !mayApprove && (change.waits || job.isRollback)) {
    const message = `This needs approval: ${destructive.map(({ summary }) => summary).join("; ")}`;
    const first = change.mayApprove ? "It takes a second person, so" : "Set allowDestructive to true, or";
    const remedy = `${first} set wait to false and have someone run: slipway approve`;
    throw failure({ code: "ApprovalNeeded", message, remedy });
  }
  try {
    let started = preview ? await sendChange(api, change.request, operation, false) : operation;
    if (mayApprove && destructive.length > 0) {
      const { kind, name, uid, generation } = started.resource;
      const body = { uid, generation, actions: destructive.map(({ key }) => key) };
      started = await api.call("approveChange", { kind, name, body });
    }
    return follow(started) || !change.waits;
  } catch (error) {
    // Another change came first, or this one did and its reply was lost.
    if (!hasStatus(error, 412) && !(error instanceof ApiError && error.code === "NothingToApprove")) throw error;
    job.operationId = undefined;
    return false;
  }
}

export function failure({ code, message, remedy, host, problems }: Failure): ClientError<string> {
  return new ClientError<string>(
    code,
    host && !message.includes(host) ? `${host}: ${message}` : message,
    remedy,
    problems,
  );
}
