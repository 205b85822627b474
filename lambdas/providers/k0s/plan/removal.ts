import type { ProviderPlan } from "../../../engine/provider.ts";
import { markText } from "../host/mark.ts";
import type { Input } from "../input.ts";
import { type ClusterTarget, isController, type Memo } from "../memo.ts";
import type { Facts } from "../observe.ts";
import { reset, unmark } from "./actions.ts";

const CONCURRENCY = 30;

/** Only hosts that carry this cluster's mark are touched. */
export function planRemoval(
  { goal, mark, memo }: ClusterTarget,
  { hosts, unreachable }: Facts,
): ProviderPlan<Memo, Input> {
  const ours = hosts.filter(({ facts }) => facts.owner === markText(mark));
  const unmarked = hosts.filter((host) => !ours.includes(host) && host.facts.hasService);
  const groups =
    goal.intent === "orphan"
      ? [ours.map(unmark)]
      : [
          ours.filter(({ record }) => !isController(record)).map(reset),
          ours.filter(({ record }) => isController(record)).map(reset),
        ];
  return {
    stages: groups.map((actions) => ({ actions, concurrency: CONCURRENCY })),
    memo: memo ?? { format: 1, hosts: [] },
    outputs: {},
    warnings: [
      ...unreachable.map(({ error }) => `${error.message} It keeps its ownership mark.`),
      ...(goal.intent === "delete" ? unmarked : []).map(
        ({ record }) => `${record.id} runs k0s without this cluster's mark, and is left alone.`,
      ),
    ],
  };
}
