import type { Change } from "../../../../schemas/api/plan.ts";
import { digestOf } from "../../../engine/ids.ts";
import type { PlannedAction } from "../../../engine/provider.ts";
import { type ActionMaker, actionsWithin, type Draft } from "../../../engine/toolkit/draft.ts";
import type { Catalog, DoksFacts, DoksInput, DoksMemo, DoksTarget } from "../model.ts";

export type DoksAction = PlannedAction<DoksInput>;

export type DoksDraft = Draft<DoksMemo, DoksInput>;

/** Creation takes about 7 minutes, and has taken over 20 in an incident. */
const TIMEOUT_SECONDS = 45 * 60;

export const action: ActionMaker<DoksInput> = actionsWithin(TIMEOUT_SECONDS);

export function digestChanges(changes: Change[]): string {
  return digestOf(changes.map(({ field, to }) => [field, to]));
}

export function catalogIn({ catalog }: DoksFacts): Catalog {
  if (catalog === undefined) throw new Error("The plan needs the catalog, which was not read.");
  return catalog;
}

export function kubeconfigAction({ kubeconfig: stored }: DoksTarget, summary: string): DoksAction {
  return action(`kubeconfig:${stored?.issuedAt ?? "first"}`, summary, { do: "kubeconfig" });
}
