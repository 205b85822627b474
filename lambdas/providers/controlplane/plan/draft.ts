import type { Change } from "../../../../schemas/api/plan.ts";
import { formatPath } from "../../../../schemas/values/path.ts";
import type { PlannedAction } from "../../../engine/provider.ts";
import { type ActionMaker, actionsWithin, type Draft } from "../../../engine/toolkit/draft.ts";
import type { Difference } from "../compare.ts";
import type { CplnKind } from "../kinds.ts";
import type { CplnFacts, CplnInput, CplnMemo, CplnTarget } from "../model.ts";

export type CplnAction = PlannedAction<CplnInput>;
export type CplnDraft = Draft<CplnMemo, CplnInput>;

/** All that a plan is made from. */
export interface PlanContext extends CplnFacts {
  kind: CplnKind;
  target: CplnTarget;
  now: number;
  /** As in "GVC shop". */
  title: string;
}

/** Nothing says how long Control Plane takes over a cluster. */
const TIMEOUT_SECONDS = 60 * 60;

export const action: ActionMaker<CplnInput> = actionsWithin(TIMEOUT_SECONDS);

export function toChange({ path, from, to }: Difference): Change {
  return { field: formatPath(path), from, to };
}
