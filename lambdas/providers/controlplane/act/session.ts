import { asTransient, SlipwayError } from "../../../engine/errors.ts";
import type { ActContext, ActResult, Attempt } from "../../../engine/provider.ts";
import { ownerChanged } from "../../../engine/toolkit/ownership.ts";
import type { Item } from "../../../vendors/controlplane/client.ts";
import { isRefusal } from "../../../vendors/http.ts";
import { notShownYet } from "../../../vendors/unanswered.ts";
import type { Memo, Spec } from "../model.ts";
import type { Subject } from "../subject.ts";

/** One call of one action. */
export interface Session {
  subject: Subject;
  context: ActContext<Memo>;
  attempt: Attempt;
}

export function specOf({ target }: Subject): Spec {
  if (target.goal.intent !== "apply") throw new Error("A change was planned without a spec.");
  return target.goal.spec;
}

export function titleOf({ kind, target }: Subject): string {
  return `${kind.noun} ${target.name}`;
}

/** Undefined only if it is not there, and no request for it can still take effect. */
export async function find(subject: Subject): Promise<Item | undefined> {
  const live = await subject.read();
  if (live === undefined && subject.isInDoubt) throw notShownYet("Control Plane", titleOf(subject));
  return live;
}

/** A service whose object has been taken over stops writing, even in the middle of an operation. */
export async function readOwn(subject: Subject): Promise<Item> {
  const live = await find(subject);
  if (subject.owns(live)) return live;
  if (live) throw ownerChanged(titleOf(subject));
  throw new SlipwayError("Vanished", `The ${titleOf(subject)} was deleted while Slipway was working on it.`, {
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
