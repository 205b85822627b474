import * as z from "zod";
import { CRD, type KubernetesObject, titleOf, typeOf } from "../../../schemas/kinds/addon/objects.ts";
import { valueAt, withValueAt } from "../../../schemas/values/path.ts";
import { SlipwayError } from "../../engine/errors.ts";
import { digestOf } from "../../engine/ids.ts";
import { type ActContext, type ActResult, type Attempt, DONE } from "../../engine/provider.ts";
import { ownerChanged } from "../../engine/toolkit/ownership.ts";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";
import { ApiRefusal } from "../../vendors/kubernetes/errors.ts";
import { type Address, idOf, pathOf } from "../../vendors/kubernetes/objects.ts";
import { conditionsSchema, podSchema } from "../../vendors/kubernetes/pods.ts";
import { ClusterView } from "./cluster.ts";
import type { Written } from "./desired.ts";
import { send } from "./difference.ts";
import { type Live, liveSchema, MANAGER, markOf, markOn, NAME_ANNOTATION, OWNER_LABEL } from "./live.ts";
import type { AddOnTarget, Entry, InputOf, Memo } from "./model.ts";
import { firstTrouble, troubleOf } from "./workloads.ts";

export interface Prepared {
  written: Written;
  address: Address;
  /** As it is sent. */
  object: KubernetesObject;
}

export interface AddOnSession {
  api: Kubernetes;
  target: AddOnTarget;
  context: ActContext<Memo>;
  attempt: Attempt;
  prepare(index: number): Promise<Prepared>;
}

function waiting({ attempt }: AddOnSession, note: string, checkpoint?: string): ActResult {
  return { status: "waiting", retryAfterSeconds: attempt.elapsedSeconds < 20 ? 1 : 10, note, checkpoint };
}

export async function createNamespace({ api }: AddOnSession, { name }: InputOf<"namespace">): Promise<ActResult> {
  const body = { apiVersion: "v1", kind: "Namespace", metadata: { name } };
  if (await api.get(`/api/v1/namespaces/${name}`, liveSchema)) return DONE;
  await api.send("POST", "/api/v1/namespaces", z.unknown(), { body }).catch((error: unknown) => {
    if (!(error instanceof ApiRefusal && error.status === 409)) throw error;
  });
  return DONE;
}

/** Someone else may have made it since the plan. */
async function readOwn(
  { api, target }: AddOnSession,
  { address, written }: Prepared,
  wasMarked = false,
): Promise<Live | undefined> {
  const live = await api.get(pathOf(address), liveSchema);
  if (live === undefined || markOn(live) === markOf(target) || (wasMarked && markOn(live) === undefined)) return live;
  throw ownerChanged(written.title);
}

async function write(
  { api }: AddOnSession,
  { address, object, written }: Prepared,
  live: Live | undefined,
): Promise<Live> {
  return await send(api, address, object, live).catch((error: unknown) => {
    if (!(error instanceof ApiRefusal)) throw error;
    const message = `${written.title}, from ${written.source}, is refused by the cluster: ${error.words}`;
    throw new SlipwayError("ObjectRefused", message, {
      remedy: "Correct it there, or in the chart's values, and apply again.",
    });
  });
}

const beingDeleted = ({ metadata }: Live): string =>
  `it is being deleted${metadata.finalizers?.length ? `, and waits for ${metadata.finalizers.join(", ")}` : ""}`;

export async function applyObject(session: AddOnSession, { index, wasMarked }: InputOf<"apply">): Promise<ActResult> {
  const prepared = await session.prepare(index);
  const { address, object, written } = prepared;
  const live = await readOwn(session, prepared, wasMarked);
  if (live?.metadata.deletionTimestamp) return waiting(session, beingDeleted(live));
  const applied = await write(session, prepared, live);

  if (typeOf(object) === "Job.batch" && valueAt(object, ["spec", "ttlSecondsAfterFinished"]) !== undefined) {
    const ran = (entry: Entry): Entry =>
      idOf(entry) === idOf(address) ? { ...entry, ran: digestOf(written.object) } : entry;
    await session.context.remember((memo) => ({ ...memo, inventory: memo.inventory.map(ran) }));
  }
  if (typeOf(object) !== CRD) return DONE;
  const conditions = conditionsSchema.parse(valueAt(applied, ["status", "conditions"]));
  const established = conditions.find(({ type }) => type === "Established");
  return established?.status === "True" ? DONE : waiting(session, established?.message ?? "it is not served yet");
}

/** Tells one run of a hook's Job from an earlier one of the same name. */
const RUN_ANNOTATION = "slipway-hook-run";

export async function runHook(session: AddOnSession, { index, run, key }: InputOf<"hook">): Promise<ActResult> {
  const { api, attempt } = session;
  const found = await session.prepare(index);
  const prepared = { ...found, object: withValueAt(found.object, ["metadata", "annotations", RUN_ANNOTATION], run) };
  const { address, written } = prepared;
  const live = await readOwn(session, prepared);
  if (live?.metadata.deletionTimestamp) return waiting(session, beingDeleted(live));
  if (!["Job.batch", "Pod"].includes(typeOf(address))) {
    await write(session, prepared, live);
    return markDone(session, key);
  }

  const hasStarted = attempt.checkpoint !== undefined;
  if (live === undefined) {
    // Only a Job that has finished is deleted for its time to live, and it leaves no word of how.
    if (hasStarted && valueAt(prepared.object, ["spec", "ttlSecondsAfterFinished"]) !== undefined)
      return markDone(session, key);
    await write(session, prepared, undefined);
    return waiting(session, "it has been started", run);
  }
  const trouble = await troubleOf(api, address, live);
  // A run that failed in an earlier operation is tried again.
  if (live.metadata.annotations?.[RUN_ANNOTATION] !== run || (trouble?.isFinal && !hasStarted)) {
    await api.delete(pathOf(address), live.metadata.uid);
    return waiting(session, "its earlier run is being removed");
  }
  if (trouble?.isFinal) {
    if (written.hook?.deletedOn.includes("hook-failed")) await api.delete(pathOf(address), live.metadata.uid);
    const remedy = "Mend the cause, then run it again with: slipway reconcile";
    throw new SlipwayError("HookFailed", `The hook ${trouble.message}`, { remedy });
  }
  const isRunning = address.kind === "Pod" && podSchema.parse(live).status.phase !== "Succeeded";
  return trouble || isRunning ? waiting(session, trouble?.message ?? "it is running", run) : markDone(session, key);
}

async function markDone({ context }: AddOnSession, key: string): Promise<ActResult> {
  await context.remember((memo) => ({ ...memo, hooksDone: [...(memo.hooksDone ?? []), key] }));
  return DONE;
}

export async function removeHooks(
  session: AddOnSession,
  { indexes, key }: InputOf<"remove-hooks">,
): Promise<ActResult> {
  for (const index of indexes) await deleteObject(session, (await session.prepare(index)).address);
  return markDone(session, key);
}

export async function awaitWorkloads(session: AddOnSession, { workloads }: InputOf<"await">): Promise<ActResult> {
  const view = await ClusterView.open(session.api, [markOf(session.target)]);
  // One that is missing is for the next plan. A Job may have deleted itself.
  const existing = await Promise.all(workloads.map(async (entry) => ((await view.marked(entry)) ? [entry] : [])));
  const trouble = await firstTrouble(view, existing.flat());
  if (trouble === undefined) return DONE;
  if (!trouble.isFinal) return waiting(session, trouble.message);
  const remedy = "Mend the cause, delete the object with kubectl, and apply again.";
  throw new SlipwayError("WorkloadFailed", trouble.message, { remedy });
}

/** The managers whose fields become Slipway's, so that those which the spec drops are removed. */
const PREDECESSORS = ["helm", "kubectl", "kubectl-client-side-apply"];

export async function mark({ api, target }: AddOnSession, { entry, seen }: InputOf<"mark">): Promise<ActResult> {
  const live = await api.get(pathOf(entry), liveSchema);
  if (live === undefined || markOn(live) === markOf(target)) return DONE;
  if (markOn(live) !== seen) throw ownerChanged(titleOf(entry.kind, entry));
  const { managedFields: entries } = live.metadata;
  const inherited = [MANAGER, ...PREDECESSORS]
    .map((name) => entries.find(({ manager, subresource }) => manager === name && !subresource))
    .find(Boolean);
  const managedFields =
    inherited && entries.map((each) => (each === inherited ? { ...each, manager: MANAGER, operation: "Apply" } : each));
  const metadata = {
    labels: { [OWNER_LABEL]: markOf(target) },
    annotations: { [NAME_ANNOTATION]: target.name },
    managedFields,
  };
  await api.patch(pathOf(entry), { metadata });
  return DONE;
}

export async function unmark({ api, target }: AddOnSession, entry: Address): Promise<ActResult> {
  const live = await api.get(pathOf(entry), liveSchema);
  if (live === undefined || markOn(live) !== markOf(target)) return DONE;
  await api.patch(pathOf(entry), {
    metadata: { labels: { [OWNER_LABEL]: null }, annotations: { [NAME_ANNOTATION]: null } },
  });
  return DONE;
}

export async function deleteObject(session: AddOnSession, entry: Address): Promise<ActResult> {
  const { api, target } = session;
  const before = await api.get(pathOf(entry), liveSchema);
  if (before === undefined || markOn(before) !== markOf(target)) return DONE;
  if (!before.metadata.deletionTimestamp) await api.delete(pathOf(entry), before.metadata.uid);
  const after = await api.get(pathOf(entry), liveSchema);
  return after?.metadata.uid === before.metadata.uid ? waiting(session, beingDeleted(after)) : DONE;
}
