import { typeOf } from "../../../../schemas/kinds/addon/objects.ts";
import { valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { pathOf } from "../../../vendors/kubernetes/objects.ts";
import { podSchema } from "../../../vendors/kubernetes/pods.ts";
import type { InputOf } from "../model.ts";
import { troubleOf } from "../workloads.ts";
import { deleteObject } from "./objects.ts";
import { type AddOnSession, beingDeleted, readOwn, waiting, write } from "./session.ts";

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
