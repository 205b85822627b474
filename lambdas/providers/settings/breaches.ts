import type { Problem } from "../../../schemas/api/problem.ts";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import type { Rule } from "../../../schemas/kinds/settings/rules.ts";
import { MINUTE } from "../../engine/clock.ts";
import { evaluate, variablesOf } from "../../engine/guards/cel.ts";
import { atRest, costOf } from "../../engine/guards/rules.ts";
import { guardsOn, readSubject } from "../../engine/guards/select.ts";
import { readableResources } from "../../engine/listing.ts";
import type { Ports } from "../../engine/ports.ts";

export interface Breaches {
  warnings: string[];
  refusals: Problem[];
}

const MOST_NAMED = 20;
/** Someone waits for the plan. */
const BUDGET = 2 * MINUTE;

/** Tries rules on every applied spec. */
export async function findBreaches(ports: Ports, rules: Rule[]): Promise<Breaches> {
  const breakers = new Map<Rule, string[]>(rules.map((rule) => [rule, []]));
  const deadline = ports.clock.now() + BUDGET;
  const warnings: string[] = [];
  for await (const stored of rules.length > 0 ? readableResources(ports) : []) {
    if (ports.clock.now() > deadline) {
      warnings.push(`There was no time to try the new rules on ${formatRef(stored)} and the resources after it.`);
      break;
    }
    const subject = await readSubject(ports.store, stored.kind, stored.desired, stored);
    if (subject.applied === undefined) continue;
    const variables = variablesOf(atRest({ ...subject, cost: costOf(stored) }, subject.applied));
    for (const rule of guardsOn({ rules }, subject, subject.applied.metadata.labels).rules) {
      const { holds, isTooSlow } = evaluate(rule.require, variables);
      if (isTooSlow) return { warnings: [], refusals: [tooSlow(rule, formatRef(stored))] };
      if (!holds) breakers.get(rule)?.push(formatRef(stored));
    }
  }
  const broken = [...breakers].filter(([, refs]) => refs.length > 0);
  return { warnings: [...broken.map(describe), ...warnings], refusals: [] };
}

function describe([{ name }, refs]: [Rule, string[]]): string {
  const more = refs.length > MOST_NAMED ? ` and ${refs.length - MOST_NAMED} more` : "";
  return `These break the rule ${name}, and can still be repaired and deleted: ${refs.slice(0, MOST_NAMED).join(", ")}${more}.`;
}

function tooSlow({ name }: Rule, ref: string): Problem {
  const message = `The rule ${name} runs for more than a second on ${ref}.`;
  return { message, remedy: "Give it fewer loops within loops, or a simpler regular expression." };
}
