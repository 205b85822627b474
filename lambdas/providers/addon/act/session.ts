import type { KubernetesObject } from "../../../../schemas/kinds/addon/objects.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import type { ActContext, ActResult, Attempt } from "../../../engine/provider.ts";
import { ownerChanged } from "../../../engine/toolkit/ownership.ts";
import type { Kubernetes } from "../../../vendors/kubernetes/client.ts";
import { ApiRefusal } from "../../../vendors/kubernetes/errors.ts";
import { type Address, pathOf } from "../../../vendors/kubernetes/objects.ts";
import type { Written } from "../desired.ts";
import { send } from "../difference.ts";
import { type Live, liveSchema, markOf, markOn } from "../live.ts";
import type { AddOnTarget, Memo } from "../model.ts";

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

export function waiting({ attempt }: AddOnSession, note: string, checkpoint?: string): ActResult {
  return { status: "waiting", retryAfterSeconds: attempt.elapsedSeconds < 20 ? 1 : 10, note, checkpoint };
}

/** Someone else may have made it since the plan. */
export async function readOwn(
  { api, target }: AddOnSession,
  { address, written }: Prepared,
  wasMarked = false,
): Promise<Live | undefined> {
  const live = await api.get(pathOf(address), liveSchema);
  if (live === undefined || markOn(live) === markOf(target) || (wasMarked && markOn(live) === undefined)) return live;
  throw ownerChanged(written.title);
}

export async function write({ api }: AddOnSession, { address, object, written }: Prepared): Promise<Live> {
  return await send(api, address, object).catch((error: unknown) => {
    if (!(error instanceof ApiRefusal)) throw error;
    const message = `${written.title}, from ${written.source}, is refused by the cluster: ${error.words}`;
    throw new SlipwayError("ObjectRefused", message, {
      remedy: "Correct it there, or in the chart's values, and apply again.",
    });
  });
}

export const beingDeleted = ({ metadata }: Live): string =>
  `it is being deleted${metadata.finalizers?.length ? `, and waits for ${metadata.finalizers.join(", ")}` : ""}`;
