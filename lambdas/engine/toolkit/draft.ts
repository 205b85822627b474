import type { Change, Risk } from "../../../schemas/api/plan.ts";
import type { PlannedAction, ProviderPlan } from "../provider.ts";

/** A part of a provider's plan. */
export interface Draft<Memo, Input> extends Omit<ProviderPlan<Memo, Input>, "stages" | "memo" | "outputs"> {
  stages?: PlannedAction<Input>[][];
  memo?: Partial<Memo>;
}

export type ActionMaker<Input> = (
  key: string,
  summary: string,
  input: Input,
  risk?: Risk,
  changes?: Change[],
) => PlannedAction<Input>;

/** For a provider whose actions all have the same time to finish. */
export function actionsWithin<Input>(timeoutSeconds: number): ActionMaker<Input> {
  return (key, summary, input, risk = "safe", changes = []) => ({ key, summary, input, risk, changes, timeoutSeconds });
}

/** Lists are joined. Of any other field, and of each field of the memo, the last one counts. */
export function inOrder<Memo, Input>(...drafts: Draft<Memo, Input>[]): Draft<Memo, Input> {
  return {
    ...Object.assign({}, ...drafts),
    stages: drafts.flatMap(({ stages = [] }) => stages),
    warnings: drafts.flatMap(({ warnings = [] }) => warnings),
    refusals: drafts.flatMap(({ refusals = [] }) => refusals),
    memo: Object.assign({}, ...drafts.map(({ memo }) => memo)),
  };
}

export function toPlan<Memo, Input>(
  { stages = [], memo, ...notes }: Draft<Memo, Input>,
  baseMemo: Memo,
  outputs: Record<string, unknown>,
): ProviderPlan<Memo, Input> {
  return { ...notes, stages: stages.map((actions) => ({ actions })), memo: { ...baseMemo, ...memo }, outputs };
}
