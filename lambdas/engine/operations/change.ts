import type { Turn } from "../loop/execution.ts";
import { observeAndPlan, type StepScope } from "../loop/observe.ts";
import { proceed, withMemoAndOutputs } from "../loop/proceed.ts";
import { retryOrFail } from "../loop/unreadable.ts";
import { obstaclesOf, waitFor } from "../loop/wait.ts";
import type { ResourceRecord } from "../records.ts";
import { goesAhead, judgeAdoption, judgeSubmission } from "../rules/decisions.ts";
import { holdToReview } from "../rules/review.ts";
import { propose } from "./proposal.ts";

/** An apply, a deletion or an orphaning: it runs whole, once it is approved and other resources are out of its way. */
export async function planChange(scope: StepScope, resource: ResourceRecord): Promise<Turn> {
  const { ports, hold } = scope;
  const { type, desired } = hold.operation;
  const dependencies = await obstaclesOf(ports, hold.operation);
  // What they are about to make would change the plan.
  if (type === "apply" && dependencies.some(({ isClearing }) => isClearing))
    return waitFor(scope, resource, dependencies);

  const found = await observeAndPlan(scope, resource);
  if (found.presence === "unreadable") return retryOrFail(scope, found, resource);
  const { whole, plan, adopts, obstacles, redacted, describe } = propose(scope, resource, found, dependencies);
  const judged = (adopts ? judgeAdoption : judgeSubmission)(whole, desired);
  if (goesAhead(judged) && obstacles.length > 0) return waitFor(scope, resource, obstacles);

  const { verdict, reviewed } = holdToReview(judged, redacted, desired.fingerprint, resource.reviewed);
  if (goesAhead(verdict)) {
    const progress = {
      adopted: adopts ? desired.revision : undefined,
      ...("run" in verdict && { midChange: true, reviewed }),
    };
    await hold.updateResource((stored) => withMemoAndOutputs(stored, plan, progress));
  }
  return proceed(scope, verdict, describe);
}
