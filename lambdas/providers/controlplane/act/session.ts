import { asTransient, SlipwayError } from "../../../engine/errors.ts";
import type { ActContext, ActResult, Attempt } from "../../../engine/provider.ts";
import { ownerChanged } from "../../../engine/toolkit/ownership.ts";
import type { CplnObject } from "../../../vendors/controlplane/client.ts";
import { isRefusal } from "../../../vendors/http.ts";
import { notShownYet } from "../../../vendors/pending-creates.ts";
import type { CplnMemo, CplnSpec } from "../model.ts";
import type { CplnResource } from "../resource.ts";

/** One call of one action. */
export interface CplnSession {
  resource: CplnResource;
  context: ActContext<CplnMemo>;
  attempt: Attempt;
}

export function specToApply({ target }: CplnResource): CplnSpec {
  if (target.goal.intent !== "apply") throw new Error("A change was planned without a spec.");
  return target.goal.spec;
}

export function displayName({ kind, target }: CplnResource): string {
  return `${kind.noun} ${target.name}`;
}

/** Undefined if the object is absent. Throws while an earlier create may still take effect. */
export async function find(resource: CplnResource): Promise<CplnObject | undefined> {
  const live = await resource.read();
  if (live === undefined && resource.isCreatePending) throw notShownYet("Control Plane", displayName(resource));
  return live;
}

/** A service whose object has been taken over stops writing, even in the middle of an operation. */
export async function readOwn(resource: CplnResource): Promise<CplnObject> {
  const live = await find(resource);
  if (resource.owns(live)) return live;
  if (live) throw ownerChanged(displayName(resource));
  throw new SlipwayError("Vanished", `The ${displayName(resource)} was deleted while Slipway was working on it.`, {
    remedy: "Apply it again to recreate it, or delete it.",
  });
}

export function waiting({ elapsedSeconds }: Attempt, note: string, checkpoint?: string): ActResult {
  return { status: "waiting", retryAfterSeconds: Math.min(Math.max(elapsedSeconds / 2, 1), 30), note, checkpoint };
}

/** A 409 means that someone else wrote first, or that links are still clearing. The action then starts again, with a read. */
export async function retryingConflicts<T>(write: Promise<T>, patienceSeconds = 120): Promise<T> {
  return await write.catch((error: unknown) => {
    throw isRefusal(error, 409) ? asTransient(error, patienceSeconds) : error;
  });
}
