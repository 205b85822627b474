import { ROLLOUT_POLICY, type RolloutPolicy, rolloutPolicySchema } from "../api/rollout-policy.ts";
import { check } from "../values/check.ts";
import type { Path } from "../values/path.ts";
import type { Diagnostics } from "./diagnostics.ts";
import { type Location, locate, type Node, textAt } from "./tree.ts";
import { toValue } from "./value.ts";

export interface SourcedPolicy {
  policy: RolloutPolicy;
  locate(path: Path): Location;
}

/** Takes the rollout policy out from among the resources. */
export function readPolicy(
  documents: Node[],
  diagnostics: Diagnostics,
): { policy: SourcedPolicy | undefined; drafts: Node[] } {
  const isPolicy = (document: Node): boolean => textAt(document, ["kind"]) === ROLLOUT_POLICY;
  const drafts = documents.filter((document) => !isPolicy(document));
  const [first, ...others] = documents.filter(isPolicy);
  if (first === undefined) return { policy: undefined, drafts };
  for (const { origin } of others) {
    const message = `there is a ${ROLLOUT_POLICY} already, at ${first.origin.file}:${first.origin.line}`;
    diagnostics.refuse(origin, message, "Keep one among the files that are applied together.");
  }
  const checked = check(rolloutPolicySchema, toValue(first, rolloutPolicySchema));
  if (checked.ok) return { policy: { policy: checked.value, locate: (path) => locate(first, path) }, drafts };
  diagnostics.refuseFields(first, checked.problems);
  return { policy: undefined, drafts };
}
