import { runInNewContext } from "node:vm";
import type { ASTNode } from "@marcbachmann/cel-js";
import type { Action } from "../../../schemas/api/plan.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { celEnvironment } from "../../../schemas/kinds/settings/cel.ts";
import { isRecord, type Path, valueAt } from "../../../schemas/values/path.ts";
import { messageOf } from "../errors.ts";

/** A rule takes well under a millisecond. The rest is room for a busy machine. */
const MOST_MILLISECONDS = 1000;

/** What a rule is asked about. */
export interface Facts {
  resource: Resource;
  clusterLabels: Record<string, string>;
  actions: Action[];
  /** A month, in the vendor's currency. One that is not known is left out. */
  cost: { before?: number | undefined; after?: number | undefined };
}

export type Variables = Record<string, unknown>;

export function variablesOf({ resource, clusterLabels, actions, cost }: Facts): Variables {
  const { metadata, spec, policy } = resource;
  const shown = actions.map(({ summary, risk, host = "", changes }) => ({
    summary,
    risk,
    host,
    fields: changes.map(({ field }) => field),
  }));
  return {
    name: metadata.name,
    labels: { ...metadata.labels, ...clusterLabels },
    spec: withInts(spec),
    policy,
    plan: { actions: shown },
    cost: Object.fromEntries(Object.entries(cost).filter(([, amount]) => amount !== undefined)),
  };
}

/** CEL does not add an int to a double, and people write `count + 1`. */
function withInts(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withInts);
  if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withInts(inner)]));
  return Number.isSafeInteger(value) ? BigInt(value as number) : value;
}

export type Evaluation = { holds: boolean; error?: string; isTooSlow?: boolean };

/** As in Kubernetes, a rule that cannot be evaluated is broken. */
export function evaluate(expression: string, variables: Variables): Evaluation {
  const run = (): unknown => celEnvironment().evaluate(expression, variables);
  try {
    // The library counts no cost, and only this can stop its loops and regular expressions.
    const result: unknown = runInNewContext("run()", { run }, { timeout: MOST_MILLISECONDS });
    return typeof result === "boolean" ? { holds: result } : { holds: false, error: "It gives neither true nor false" };
  } catch (error) {
    if (valueAt(error, ["code"]) === "ERR_SCRIPT_EXECUTION_TIMEOUT")
      return { holds: false, error: "It runs for more than a second", isTooSlow: true };
    return { holds: false, error: messageOf(error).replace(/\n.*/s, "") };
  }
}

/** What an expression may read, such as `spec.ha`, each as far as it is spelt out. */
export function pathsReadBy(expression: string): Path[] {
  const within = (part: unknown): Path[] => {
    if (Array.isArray(part)) return part.flatMap(within);
    if (!isRecord(part) || !("op" in part)) return [];
    const path = pathOf(part as unknown as ASTNode);
    return path ? [path] : within(part.args);
  };
  return within(celEnvironment().parse(expression).ast);
}

function pathOf(node: ASTNode): Path | undefined {
  if (node.op === "id") return [node.args];
  if (node.op !== "." && node.op !== ".?") return undefined;
  const parent = pathOf(node.args[0]);
  return parent && [...parent, node.args[1]];
}
