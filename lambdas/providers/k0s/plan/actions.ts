import type { Change, Risk } from "../../../../schemas/api/plan.ts";
import { digestOf } from "../../../engine/ids.ts";
import type { PlannedAction } from "../../../engine/provider.ts";
import type { Input } from "../input.ts";
import { isController } from "../memo.ts";
import type { SeenHost } from "../observe.ts";

export type HostAction = PlannedAction<Input>;

/** A node's first start includes pulling images. */
export const TIMEOUT_SECONDS = 10 * 60;

export function action(input: Input, summary: string, changes: Change[] = [], risk: Risk = "safe"): HostAction {
  // The digest stands for the target value, which is too long for a key.
  const key = `${input.do}:${input.host}:${digestOf(input)}`;
  return { key, summary, risk, changes, host: input.host, input, timeoutSeconds: TIMEOUT_SECONDS };
}

/** Two stages: the workers, and then the controllers. */
export function resets(hosts: SeenHost[]): HostAction[][] {
  return [false, true].map((wanted) => hosts.filter(({ record }) => isController(record) === wanted).map(reset));
}

function reset({ record }: SeenHost): HostAction {
  const changes = [
    { field: "role", from: record.role },
    { field: "dataDir", from: record.paths.data },
  ];
  const wipe = action({ do: "reset", host: record.id }, `Wipe k0s from ${record.id}`, changes, "destructive");
  return { ...wipe, key: `reset:${record.id}` };
}

export function unmark({ record }: SeenHost): HostAction {
  return action({ do: "unmark", host: record.id }, `Take the ownership mark off ${record.id}`);
}
