import { relationsOf } from "../../schemas/kinds/dependencies.ts";
import { credentialOf, type Resource } from "../../schemas/kinds/resource.ts";
import type { Desired } from "./records.ts";

/** What applying `resource`, which is stored as `revision`, asks for. */
export function desiredOf(resource: Resource, revision: string): Desired {
  const { kind, metadata, policy, spec } = resource;
  const [credential, relations] = [credentialOf(kind, spec), relationsOf(resource)];
  return { intent: "apply", revision, labels: metadata.labels, policy, credential, relations };
}

/** Drops the fields that apply to one submission only, such as adoption and restore. */
export function withoutOneTimeFields(desired: Desired): Desired {
  return { ...withoutPendingFields(desired), claim: undefined, restore: undefined };
}

/** Drops the fields that are needed only until the generation has been applied. */
export function withoutPendingFields(desired: Desired): Desired {
  return {
    ...desired,
    fingerprint: undefined,
    approval: undefined,
    previous: undefined,
    after: undefined,
    reason: undefined,
    submittedBy: undefined,
    skipsWindow: undefined,
  };
}
