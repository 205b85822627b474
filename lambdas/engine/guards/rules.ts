import { isDeepStrictEqual } from "node:util";
import type { Failure } from "../../../schemas/api/problem.ts";
import type { Rule } from "../../../schemas/kinds/settings/rules.ts";
import { valueAt } from "../../../schemas/values/path.ts";
import type { ProviderPlan } from "../provider.ts";
import type { ResourceRecord } from "../records.ts";
import { evaluate, type Facts, pathsReadBy, variablesOf } from "./cel.ts";

interface Findings {
  failure?: Failure | undefined;
  warnings: string[];
}

/** A plan has a cost only if that changes. Otherwise it is what the resource costs now. */
export function costOf(stored: ResourceRecord | undefined, plan?: ProviderPlan): Facts["cost"] {
  if (plan?.monthlyCost) return { before: plan.monthlyCost.before.most, after: plan.monthlyCost.after.most };
  const running = (plan ?? stored)?.outputs.monthlyCost;
  const before = typeof running === "number" ? running : undefined;
  return { before, after: plan?.isCostUnknown ? undefined : before };
}

/** The resource as it stands, with nothing planned. */
export function atRest(
  { clusterLabels, cost }: Omit<Facts, "resource" | "actions">,
  resource: Facts["resource"],
): Facts {
  return { resource, clusterLabels, actions: [], cost: { before: cost.before, after: cost.before } };
}

/**
 * A rule that the applied spec breaks already stops only the changes to what it reads. So a new rule blocks no repair,
 * and several can be put right one at a time. `earlier` are the rules that bound the applied spec.
 */
export function checkRules(
  rules: Rule[],
  facts: Facts,
  applied: Facts["resource"] | undefined,
  earlier: Rule[],
): Findings {
  const after = variablesOf(facts);
  const before = applied && variablesOf(atRest(facts, applied));
  // Undoing drift may cost money, but the spec has asked for that all along. A new spec of unknown cost may cost more.
  if (before && isDeepStrictEqual(applied.spec, facts.resource.spec)) before.cost = after.cost;
  else if (before && facts.cost.after === undefined) before.cost = { after: Number.NaN };
  const isInherited = (rule: Rule): boolean =>
    before !== undefined &&
    earlier.includes(rule) &&
    pathsReadBy(rule.require).every((path) => isDeepStrictEqual(valueAt(before, path), valueAt(after, path)));

  const broken = rules.flatMap((rule) => {
    const { holds, error } = evaluate(rule.require, after);
    const message = `the rule ${rule.name}: ${rule.message}${error ? ` (${error})` : ""}`;
    return holds ? [] : { message, rule, isInherited: isInherited(rule) };
  });
  const warnings = broken.filter((each) => each.isInherited).map(({ message }) => `It already breaks ${message}`);
  const problems = broken
    .filter((each) => !each.isInherited)
    .map(({ message, rule }) => ({ message: `It breaks ${message}`, remedy: `Change it so that: ${rule.require}` }));
  const [first] = problems;
  if (first === undefined) return { warnings };
  const more = problems.length > 1 && { message: `It breaks ${problems.length} rules.`, problems };
  return { warnings, failure: { code: "RuleBroken", step: "plan", ...first, ...more } };
}
