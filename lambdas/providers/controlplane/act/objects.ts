import { RISKS } from "../../../../schemas/api/plan.ts";
import { MARK_TAG } from "../../../../schemas/kinds/controlplane/fields.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { ownerChanged } from "../../../engine/toolkit/ownership.ts";
import type { Item } from "../../../vendors/controlplane/client.ts";
import { isRefusal, unless } from "../../../vendors/http.ts";
import { noting } from "../../../vendors/unanswered.ts";
import { overlay } from "../compare.ts";
import { droppedPools, isEnvelope, riskOf, schemaOf, serverUrlOf } from "../kinds.ts";
import type { Body, InputOf } from "../model.ts";
import { envelopePatch, isProtected, markOn } from "../tags.ts";
import { find, readOwn, retryingConflicts, type Session, specOf, titleOf, waiting } from "./session.ts";

const SENT = "sent";
/** What used an object lets go of it some time after it is gone itself. */
const LINK_PATIENCE_SECONDS = 600;
/** An object shows no sign of its deletion, and the reply that accepted it may have been a proxy's. */
const REPEAT_DELETE_SECONDS = 300;

export async function create(session: Session): Promise<ActResult> {
  const { subject, context, attempt } = session;
  const { api, kind, target } = subject;
  if (attempt.checkpoint === SENT) return await awaitReady(session);
  // An earlier attempt may have created it and never heard the reply.
  if ((await find(subject)) === undefined) {
    const spec = specOf(subject);
    const { wanted } = await subject.compare(spec, undefined);
    await noting(
      (askedAt) => context.remember((memo) => ({ ...memo, askedAt })),
      { before: target.memo?.askedAt, now: context.clock.now() },
      () => retryingConflicts(api.create(kind.wire, { ...subject.envelopeOf(spec), ...kind.createFields(wanted) })),
    );
  }
  const live = await readOwn(subject);
  await context.remember((memo) => ({ ...memo, id: live.id }));
  return await readiness(session, live);
}

export async function awaitAnswer({ subject, attempt }: Session): Promise<ActResult> {
  return subject.isInDoubt && !(await subject.read()) ? waiting(attempt, "not there so far") : DONE;
}

export async function awaitReady(session: Session): Promise<ActResult> {
  return await readiness(session, await readOwn(session.subject));
}

async function readiness({ subject, attempt }: Session, live: Item): Promise<ActResult> {
  if (subject.kind.wire !== "mk8s") return DONE;
  if (serverUrlOf(live) === undefined) return waiting(attempt, "starting the control plane", SENT);
  const { ready, message } = await subject.api.readiness(live.name);
  return ready ? DONE : waiting(attempt, message ?? "not ready", SENT);
}

export async function update(session: Session, { risk, drops, hasWorkloads }: InputOf<"update">): Promise<ActResult> {
  const { subject, attempt } = session;
  const { api, kind } = subject;
  if (attempt.checkpoint === SENT) return await awaitReady(session);
  const live = await readOwn(subject);
  const { wanted, liveBody, differences } = await subject.compare(specOf(subject), live);

  // Someone may have added a pool since the plan was made. Undoing more than was planned is for the next plan.
  const riskNow = riskOf(differences, (difference) => kind.disrupts(difference, hasWorkloads));
  const isAsPlanned =
    RISKS.indexOf(riskNow) <= RISKS.indexOf(risk) &&
    droppedPools(differences).every((pool) => drops.includes(pool)) &&
    !differences.some(({ fixed }) => fixed);
  if (differences.length === 0 || !isAsPlanned) return DONE;

  const changesBody = !differences.every(isEnvelope);
  const fields = changesBody ? kind.patchFields(overlay(schemaOf(kind), liveBody, wanted) as Body) : {};
  await retryingConflicts(api.patch(kind.wire, live, { ...envelopePatch(differences.filter(isEnvelope)), ...fields }));
  return changesBody && kind.wire === "mk8s" ? waiting(attempt, "accepted by Control Plane", SENT) : DONE;
}

export async function mark({ subject, context }: Session, { id, seen }: InputOf<"mark">): Promise<ActResult> {
  const live = await subject.read();
  if (live?.id !== id || ![seen, subject.mark].includes(markOn(live))) throw ownerChanged(titleOf(subject));
  if (markOn(live) === seen) {
    await retryingConflicts(subject.api.patch(subject.kind.wire, live, { tags: { [MARK_TAG]: subject.mark } }));
  }
  await context.remember((memo) => ({ ...memo, id }));
  return DONE;
}

export async function unmark({ subject }: Session): Promise<ActResult> {
  const live = await subject.read();
  if (subject.owns(live))
    await retryingConflicts(subject.api.patch(subject.kind.wire, live, { tags: { [MARK_TAG]: null } }));
  return DONE;
}

export async function remove(session: Session, { id, children }: InputOf<"delete">): Promise<ActResult> {
  const { subject, context, attempt } = session;
  const { api, kind, target } = subject;
  const live = await subject.read();
  if (live?.id !== id) {
    await context.remember((memo) => ({ ...memo, id: undefined, deleting: undefined, doomed: undefined }));
    return DONE;
  }
  const isRepeat = attempt.checkpoint === SENT && attempt.elapsedSeconds > REPEAT_DELETE_SECONDS;
  if (target.memo?.deleting && !isRepeat) return waiting(attempt, "deleting", attempt.checkpoint);
  if (markOn(live) !== subject.mark) throw ownerChanged(titleOf(subject));

  // A child or a protection that has come since the approval is for the next plan.
  const present = kind.wire === "gvc" ? await api.childrenOf(live.name) : [];
  if (isProtected(live) || present.some((child) => !children.includes(child))) return DONE;
  if (isRepeat) {
    await unless([400, 409], api.delete(subject.path));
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
async function deleteOrEmpty({ subject: { api, path } }: Session, children: string[]): Promise<boolean> {
  try {
    return await api.delete(path);
  } catch (error) {
    const isAboutChildren = isRefusal(error, [400, 409], /with \d+:.*(workload|volume ?set|identit|not empty)/i);
    if (children.length === 0 || !isAboutChildren) throw error;
    for (const child of children) await api.delete(`${path}/${child}`);
    return false;
  }
}
