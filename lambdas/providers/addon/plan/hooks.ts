import type { HookEvent } from "../../../../schemas/kinds/addon/hooks.ts";
import type { PlannedAction } from "../../../engine/provider.ts";
import { inTiers } from "../../../vendors/kubernetes/objects.ts";
import type { Input, Memo, Wanted } from "../model.ts";

/** An event's hooks that have yet to run, a stage each, in Helm's order. Then those that are to go are removed. */
export function hookStages(
  event: HookEvent,
  wanted: Wanted[],
  { release, hooksDone = [] }: Pick<Memo, "release" | "hooksDone">,
  rendering: string,
  timeoutSeconds: number,
): PlannedAction<Input>[][] {
  const run = `${event}:${(release?.number ?? 0) + 1}:${rendering.slice(0, 12)}`;
  const due = wanted.filter(({ hook }) => hook?.events.includes(event)).sort((a, b) => a.index - b.index);
  const hooks = inTiers(due, (each) => each)
    .flat()
    .sort((a, b) => (a.hook?.weight ?? 0) - (b.hook?.weight ?? 0));
  const action = (
    summary: string,
    input: Input & { key: string },
    changes: Wanted["changes"] = [],
  ): PlannedAction<Input> => ({
    key: input.key,
    summary,
    input,
    changes,
    risk: "safe",
    timeoutSeconds,
  });

  const steps = hooks.map(({ index, title, changes }) =>
    action(`Run the ${event} hook ${title}`, { do: "hook", key: `hook:${run}:${index}`, run, index }, changes),
  );
  const removed = hooks.filter(({ hook }) => hook?.deletedOn.includes("hook-succeeded"));
  const removal = { do: "remove-hooks", key: `hook:${run}:end`, indexes: removed.map(({ index }) => index) } as const;
  if (removed.length > 0) steps.push(action(`Remove the ${event} hooks`, removal));
  return steps.filter(({ key }) => !hooksDone.includes(key)).map((step) => [step]);
}
