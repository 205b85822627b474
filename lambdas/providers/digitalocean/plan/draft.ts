import type { Change } from "../../../../schemas/api/plan.ts";
import { digestOf } from "../../../engine/ids.ts";
import type { PlannedAction } from "../../../engine/provider.ts";
import { type ActionMaker, actionsWithin, type Draft as DraftOf } from "../../../engine/toolkit/draft.ts";
import type { Catalog, ClusterTarget, Facts, Input, Memo } from "../model.ts";

export type Action = PlannedAction<Input>;

export type Draft = DraftOf<Memo, Input>;

/** Creation takes about 7 minutes, and has taken over 20 in an incident. */
const TIMEOUT_SECONDS = 45 * 60;

export const action: ActionMaker<Input> = actionsWithin(TIMEOUT_SECONDS);

export function targetsOf(changes: Change[]): string {
  return digestOf(changes.map(({ field, to }) => [field, to]));
}

export function catalogIn({ catalog }: Facts): Catalog {
  if (catalog === undefined) throw new Error("The plan needs the catalog, which was not read.");
  return catalog;
}

export function kubeconfigAction({ kubeconfig: stored }: ClusterTarget, summary: string): Action {
  return action(`kubeconfig:${stored?.issuedAt ?? "first"}`, summary, { do: "kubeconfig" });
}
