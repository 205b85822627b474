import type { FieldProblem } from "../../api/problem.ts";
import type { Kind } from "../../kinds/registry.ts";
import { checkResource, resourceSchemaOf, secretsOf } from "../../kinds/resource.ts";
import { UNKNOWN_FIELD } from "../../values/check.ts";
import { type Node, nodeAt } from "../tree.ts";
import { toValue } from "../value.ts";
import { holdsSecret, scalarsIn, Untranslatable } from "./values.ts";

/** Pulumi can keep any field secret. Slipway stores most fields as they are, and shows them in plans and errors. */
export function exposedSecrets(draft: Node, kind: Kind): FieldProblem[] {
  if (!holdsSecret(draft)) return [];
  const checked = checkResource(toValue(draft, resourceSchemaOf(kind)));
  if (!checked.ok) return checked.problems.flatMap((problem) => rewordedIfSecret(draft, problem) ?? []);
  const kept = secretsOf(checked.value).map(({ path }) => path);
  return [...scalarsIn(draft)]
    .filter(([, scalar]) => holdsSecret(scalar))
    .filter(([path]) => !kept.some((field) => field.every((segment, at) => segment === path[at])))
    .map(([path]) => ({
      path,
      message: "is a secret, in a field that every viewer could read",
      remedy: "Refer to a stored secret instead, or allow this with fn::unsecret.",
    }));
}

/** A schema's own words may quote the value. */
function rewordedIfSecret(draft: Node, problem: FieldProblem): FieldProblem | undefined {
  const node = nodeAt(draft, problem.path);
  const isSecret = node?.type === "scalar" && holdsSecret(node) && problem.message !== UNKNOWN_FIELD;
  return isSecret ? { ...problem, message: "is a secret, and is not valid here" } : undefined;
}

/** For uses that turn a value into plain text, which would lose track of its being a secret. */
export function refuseSecret(node: Node, use: "a name" | "a key" | "a path"): void {
  if (!holdsSecret(node)) return;
  const remedy = "Use another value, or allow this with fn::unsecret.";
  throw new Untranslatable(node.origin, `is a secret, and ${use} cannot be kept secret`, remedy);
}
