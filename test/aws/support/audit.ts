import { isAllowed } from "../../support/iam.ts";
import type { Account } from "./account.ts";
import { needsOf } from "./permissions.ts";
import type { DeployedStack } from "./stack.ts";

const FUNCTIONS = ["Api", "Cloud", "Ssh", "Machines"];

const distinct = (lines: string[]) => [...new Set(lines)].sort();

/** Holds the calls that functions made against the policies that were deployed with them. */
export function auditOf({ calls, lambda }: Account) {
  const descriptionOf = (name: string) => lambda.started.find(({ accessKey }) => accessKey === name)!.description;
  const needs = calls.flatMap((call) => needsOf(call).map((need) => ({ ...need, by: call.accessKey })));

  return {
    denied: distinct(
      needs
        .filter((need) => !isAllowed(descriptionOf(need.by).statements, need))
        .map(({ by, action, resource }) => `${by}: ${action} on ${resource}`),
    ),

    /** Each granted action that no call needed, as "Function action". */
    unusedBy: (stack: DeployedStack) =>
      distinct(
        FUNCTIONS.flatMap((id) => {
          const name = stack.functionOf(id);
          const { statements, managedPolicies } = descriptionOf(name);
          const used = needs.filter(({ by }) => by === name).map(({ action }) => action);
          const granted = statements.filter(({ Effect }) => Effect === "Allow").flatMap(({ Action }) => Action);
          return [...granted, ...managedPolicies]
            .filter((action) => !used.includes(action))
            .map((each) => `${id} ${each}`);
        }),
      ),
  };
}
