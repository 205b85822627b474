import { planChange } from "../operations/change.ts";
import { planCheck } from "../operations/check.ts";
import { planPreview } from "../operations/preview.ts";
import { planTask } from "../operations/task.ts";
import { isPaused } from "../pause.ts";
import { cancelled } from "../rules/decisions.ts";
import { advance, type ExecutionState } from "./execution.ts";
import type { StepScope } from "./observe.ts";
import { conclude } from "./proceed.ts";

/** Observes and plans. An operation succeeds only here, when a fresh observation leaves nothing to do. */
export async function planStep(scope: StepScope): Promise<ExecutionState> {
  const { ports, lease, session, execution } = scope;
  const { preview, type, resource: ref } = lease.operation;
  // A preview holds no lease, and nothing stops it.
  if (preview) return (session.task?.done ? planTask : planPreview)(scope, await ports.store.resources.get(ref));

  const resource = await lease.renew();
  if (resource.active?.cancel) return conclude(scope, cancelled(resource.active.cancel.by));
  if (await isPaused(ports, resource)) return advance(execution, "finish");
  if (session.task?.done) return planTask(scope, resource);
  return type === "check" ? planCheck(scope, resource) : planChange(scope, resource);
}
