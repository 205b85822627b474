import type { Turn } from "../loop/execution.ts";
import { observeAndPlan, type StepScope } from "../loop/observe.ts";
import { proceed, publicPlan, withMemoAndOutputs } from "../loop/proceed.ts";
import { retryOrFail } from "../loop/unreadable.ts";
import type { ResourceRecord } from "../records.ts";
import { goesAhead, judgeCheck } from "../rules/decisions.ts";

/** Compares the resource with the spec that was last applied, and runs what may run unattended. */
export async function planCheck(scope: StepScope, resource: ResourceRecord): Promise<Turn> {
  const { hold } = scope;
  const found = await observeAndPlan(scope, resource);
  if (found.presence === "unreadable") return retryOrFail(scope, found, resource);

  const { plan, presence } = found;
  const verdict = judgeCheck(plan, presence, resource, hold.operation.upkeepOnly ? "upkeep" : "all");
  // During an unfinished change this plan is from the older spec, whose memo must not replace the newer one.
  if (goesAhead(verdict) && !resource.midChange)
    await hold.updateResource((stored) => withMemoAndOutputs(stored, plan));
  return proceed(scope, verdict, () => publicPlan("run" in verdict ? { ...plan, stages: verdict.run } : plan));
}
