import * as z from "zod";
import { CRD, typeOf } from "../../../../schemas/kinds/addon/objects.ts";
import { valueAt } from "../../../../schemas/values/path.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import { digestOf } from "../../../engine/ids.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { ApiRefusal } from "../../../vendors/kubernetes/errors.ts";
import { type Address, idOf, pathOf } from "../../../vendors/kubernetes/objects.ts";
import { conditionsSchema } from "../../../vendors/kubernetes/pods.ts";
import { ClusterView } from "../cluster-view.ts";
import { withoutReplicas } from "../difference.ts";
import { withIgnoredKept } from "../ignored.ts";
import { lifetimeOf, liveSchema, markOf, markOn } from "../live.ts";
import type { Entry, InputOf } from "../model.ts";
import { firstTrouble } from "../workloads.ts";
import { type AddOnSession, beingDeleted, readOwn, waiting, write } from "./session.ts";

export async function createNamespace({ api }: AddOnSession, { name }: InputOf<"namespace">): Promise<ActResult> {
  const body = { apiVersion: "v1", kind: "Namespace", metadata: { name } };
  if (await api.get(`/api/v1/namespaces/${name}`, liveSchema)) return DONE;
  await api.send("POST", "/api/v1/namespaces", z.unknown(), { body }).catch((error: unknown) => {
    if (!(error instanceof ApiRefusal && error.status === 409)) throw error;
  });
  return DONE;
}

/** A Job that deletes itself sooner may end between two looks. It is taken to have run, unless it is seen to fail. */
const SURE_TO_BE_SEEN_SECONDS = 60;

function noteRun({ context }: AddOnSession, jobs: Address[], ran: string | undefined): Promise<void> {
  const note = (entry: Entry): Entry => (jobs.some((job) => idOf(job) === idOf(entry)) ? { ...entry, ran } : entry);
  return context.remember((memo) => ({ ...memo, inventory: memo.inventory.map(note) }));
}

export async function applyObject(
  session: AddOnSession,
  { index, wasMarked, isAutoscaled }: InputOf<"apply">,
): Promise<ActResult> {
  const prepared = await session.prepare(index);
  const { address, object, written } = prepared;
  const live = await readOwn(session, prepared, wasMarked);
  if (live?.metadata.deletionTimestamp) return waiting(session, beingDeleted(live));
  const kept = withIgnoredKept(session.target, object, live);
  const applied = await write(session, { ...prepared, object: isAutoscaled ? withoutReplicas(kept) : kept });

  if ((lifetimeOf(object) ?? SURE_TO_BE_SEEN_SECONDS) < SURE_TO_BE_SEEN_SECONDS) {
    await noteRun(session, [address], digestOf(written.object));
  }
  if (typeOf(object) !== CRD) return DONE;
  const conditions = conditionsSchema.parse(valueAt(applied, ["status", "conditions"]));
  const established = conditions.find(({ type }) => type === "Established");
  return established?.status === "True" ? DONE : waiting(session, established?.message ?? "it is not served yet");
}

export async function awaitWorkloads(session: AddOnSession, { workloads }: InputOf<"await">): Promise<ActResult> {
  const view = await ClusterView.open(session.api, [markOf(session.target)]);
  // One that is missing is for the next plan. A Job may have deleted itself.
  const existing = await Promise.all(workloads.map(async (entry) => ((await view.marked(entry)) ? [entry] : [])));
  const trouble = await firstTrouble(view, existing.flat());
  if (trouble === undefined) return DONE;
  if (!trouble.isFinal) return waiting(session, trouble.message);
  await noteRun(session, existing.flat(), undefined);
  const remedy = "Mend the cause, delete the object with kubectl, and apply again.";
  throw new SlipwayError("WorkloadFailed", trouble.message, { remedy });
}

export async function deleteObject(session: AddOnSession, entry: Address): Promise<ActResult> {
  const { api, target } = session;
  const before = await api.get(pathOf(entry), liveSchema);
  if (before === undefined || markOn(before) !== markOf(target)) return DONE;
  if (!before.metadata.deletionTimestamp) await api.delete(pathOf(entry), before.metadata.uid);
  const after = await api.get(pathOf(entry), liveSchema);
  return after?.metadata.uid === before.metadata.uid ? waiting(session, beingDeleted(after)) : DONE;
}
