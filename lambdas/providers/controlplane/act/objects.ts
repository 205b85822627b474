import { RISKS } from "../../../../schemas/api/plan.ts";
import { MARK_TAG } from "../../../../schemas/kinds/controlplane/fields.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { ownerChanged } from "../../../engine/toolkit/ownership.ts";
import type { CplnObject } from "../../../vendors/controlplane/client.ts";
import { isRefusal, unless } from "../../../vendors/http.ts";
import { sendRecordedCreate } from "../../../vendors/pending-creates.ts";
import { overlay } from "../compare.ts";
import { apiServerUrl, assessRisk, droppedPools, isEnvelope, specSchemaFor } from "../kinds.ts";
import type { Body, CplnInputFor } from "../model.ts";
import { envelopePatch, isProtected, markOn } from "../tags.ts";
import { type CplnSession, displayName, find, readOwn, retryingConflicts, specToApply, waiting } from "./session.ts";

const SENT = "sent";
/** An object cannot be deleted for some time after the last object that linked to it is gone. */
const LINK_PATIENCE_SECONDS = 600;
/** A deletion is sent again after this: the object does not show it, and a proxy may have faked the acceptance. */
const REPEAT_DELETE_SECONDS = 300;

export async function create(session: CplnSession): Promise<ActResult> {
  const { resource, context, attempt } = session;
  const { api, kind, target } = resource;
  if (attempt.checkpoint === SENT) return await awaitReady(session);
  // An earlier attempt may have created it and never heard the reply.
  if ((await find(resource)) === undefined) {
    const spec = specToApply(resource);
    const { wanted } = await resource.compare(spec, undefined);
    await sendRecordedCreate(
      (askedAt) => context.remember((memo) => ({ ...memo, askedAt })),
      { before: target.memo?.askedAt, now: context.clock.now() },
      () => retryingConflicts(api.create(kind.wire, { ...resource.envelope(spec), ...kind.createFields(wanted) })),
    );
  }
  const live = await readOwn(resource);
  await context.remember((memo) => ({ ...memo, id: live.id }));
  return await readiness(session, live);
}

export async function awaitAnswer({ resource, attempt }: CplnSession): Promise<ActResult> {
  return resource.isCreatePending && !(await resource.read()) ? waiting(attempt, "not there so far") : DONE;
}

export async function awaitReady(session: CplnSession): Promise<ActResult> {
  return await readiness(session, await readOwn(session.resource));
}

async function readiness({ resource, attempt }: CplnSession, live: CplnObject): Promise<ActResult> {
  if (resource.kind.wire !== "mk8s") return DONE;
  if (apiServerUrl(live) === undefined) return waiting(attempt, "starting the control plane", SENT);
  const { ready, message } = await resource.api.readiness(live.name);
  return ready ? DONE : waiting(attempt, message ?? "not ready", SENT);
}

export async function update(
  session: CplnSession,
  { risk, drops, hasWorkloads }: CplnInputFor<"update">,
): Promise<ActResult> {
  const { resource, attempt } = session;
  const { api, kind } = resource;
  if (attempt.checkpoint === SENT) return await awaitReady(session);
  const live = await readOwn(resource);
  const { wanted, liveBody, differences } = await resource.compare(specToApply(resource), live);

  // Someone may have added a pool since the plan was made. A change that now does more is skipped and planned again.
  const riskNow = assessRisk(differences, (difference) => kind.disrupts(difference, hasWorkloads));
  const isAsPlanned =
    RISKS.indexOf(riskNow) <= RISKS.indexOf(risk) &&
    droppedPools(differences).every((pool) => drops.includes(pool)) &&
    !differences.some(({ fixed }) => fixed);
  if (differences.length === 0 || !isAsPlanned) return DONE;

  const changesBody = !differences.every(isEnvelope);
  const fields = changesBody ? kind.patchFields(overlay(specSchemaFor(kind), liveBody, wanted) as Body) : {};
  await retryingConflicts(api.patch(kind.wire, live, { ...envelopePatch(differences.filter(isEnvelope)), ...fields }));
  return changesBody && kind.wire === "mk8s" ? waiting(attempt, "accepted by Control Plane", SENT) : DONE;
}

export async function mark({ resource, context }: CplnSession, { id, seen }: CplnInputFor<"mark">): Promise<ActResult> {
  const live = await resource.read();
  if (live?.id !== id || ![seen, resource.mark].includes(markOn(live))) throw ownerChanged(displayName(resource));
  if (markOn(live) === seen) {
    await retryingConflicts(resource.api.patch(resource.kind.wire, live, { tags: { [MARK_TAG]: resource.mark } }));
  }
  await context.remember((memo) => ({ ...memo, id }));
  return DONE;
}

export async function unmark({ resource }: CplnSession): Promise<ActResult> {
  const live = await resource.read();
  if (resource.owns(live))
    await retryingConflicts(resource.api.patch(resource.kind.wire, live, { tags: { [MARK_TAG]: null } }));
  return DONE;
}

export async function remove(session: CplnSession, { id, children }: CplnInputFor<"delete">): Promise<ActResult> {
  const { resource, context, attempt } = session;
  const { api, kind, target } = resource;
  const live = await resource.read();
  if (live?.id !== id) {
    await context.remember((memo) => ({ ...memo, id: undefined, deleting: undefined, doomed: undefined }));
    return DONE;
  }
  const isRepeat = attempt.checkpoint === SENT && attempt.elapsedSeconds > REPEAT_DELETE_SECONDS;
  if (target.memo?.deleting && !isRepeat) return waiting(attempt, "deleting", attempt.checkpoint);
  if (markOn(live) !== resource.mark) throw ownerChanged(displayName(resource));

  // A child or a protection tag that was added after the approval needs a new plan.
  const present = kind.wire === "gvc" ? await api.listChildren(live.name) : [];
  if (isProtected(live) || present.some((child) => !children.includes(child))) return DONE;
  if (isRepeat) {
    await unless([400, 409], api.delete(resource.path));
    return waiting(attempt, "deleting", SENT);
  }
  const isAccepted = await retryingConflicts(deleteOrEmpty(session, present), LINK_PATIENCE_SECONDS);
  // A 404 may be wrong, so the request is repeated for as long as the object shows.
  if (!isAccepted) return waiting(attempt, present.length > 0 ? "deleting what is in it" : "deleting");
  await context.remember((memo) => ({ ...memo, deleting: true }));
  return waiting(attempt, "deleting", SENT);
}

/**
 * Whether a GVC takes its children along or has to be emptied first is not documented. It is emptied only if the refusal
 * speaks of them, or it could lose its data and still stay.
 */
async function deleteOrEmpty({ resource: { api, path } }: CplnSession, children: string[]): Promise<boolean> {
  try {
    return await api.delete(path);
  } catch (error) {
    const isAboutChildren = isRefusal(error, [400, 409], /with \d+:.*(workload|volume ?set|identit|not empty)/i);
    if (children.length === 0 || !isAboutChildren) throw error;
    for (const child of children) await api.delete(`${path}/${child}`);
    return false;
  }
}
