import { isWorkloadHook } from "../../../../schemas/kinds/addon/hooks.ts";
import { withValueAt } from "../../../../schemas/values/path.ts";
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
  const { address, written } = found;
  const live = await readOwn(session, found);
  if (live?.metadata.deletionTimestamp) return waiting(session, beingDeleted(live));
  if (!isWorkloadHook(address)) {
    await write(session, found);
    return markDone(session, key);
  }

  const hasStarted = attempt.checkpoint !== undefined;
  if (live === undefined) {
    // A Job that deleted itself would leave no word of how it ended, so it is removed with the other hooks instead.
    const lasting = withValueAt(found.object, ["spec", "ttlSecondsAfterFinished"], undefined);
    await write(session, { ...found, object: withValueAt(lasting, ["metadata", "annotations", RUN_ANNOTATION], run) });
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
