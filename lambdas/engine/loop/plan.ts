import { planChange } from "../operations/change.ts";
import { planCheck } from "../operations/check.ts";
import { planPreview } from "../operations/preview.ts";
import { planTask } from "../operations/task.ts";
import { isPaused } from "../pause.ts";
import { cancelled } from "../rules/decisions.ts";
import { advance, type Turn } from "./execution.ts";
import type { StepScope } from "./observe.ts";
import { conclude } from "./proceed.ts";

/** Observes and plans. An operation succeeds only here, when a fresh observation leaves nothing to do. */
export async function planStep(scope: StepScope): Promise<Turn> {
  const { ports, hold, bench, turn } = scope;
  const { preview, type, resource: ref } = hold.operation;
  // A preview holds no lease, and nothing stops it.
  if (preview) return (bench.task?.done ? planTask : planPreview)(scope, await ports.store.resources.get(ref));

  const resource = await hold.renew();
  if (resource.active?.cancel) return conclude(scope, cancelled(resource.active.cancel.by));
  if (await isPaused(ports, resource)) return advance(turn, "finish");
  if (bench.task?.done) return planTask(scope, resource);
  return type === "check" ? planCheck(scope, resource) : planChange(scope, resource);
}
