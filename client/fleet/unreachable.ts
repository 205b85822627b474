import type { Failure } from "../../schemas/api/problem.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import type { ChangeRequest } from "../requests.ts";
import type { OperationResult } from "../track.ts";

/** A vendor's API is not among them: without it, nothing is known of any of its clusters. */
const UNREACHABLE = ["HostUnreachable", "ConnectionLost", "ClusterUnreachable"];

/** A resource that a plan or an apply has left out. */
export interface Skipped {
  resource: Ref;
  state: "Skipped";
  message: string;
  failure?: Failure | undefined;
}

export function skip({ kind, name }: Ref, message: string, failure?: Failure): Skipped {
  return { resource: { kind, name }, state: "Skipped", message, failure };
}

export function unreachableIn(results: OperationResult[]): Skipped[] {
  return results.flatMap(({ resource, failure }) =>
    failure && UNREACHABLE.includes(failure.code) ? skip(resource, failure.message, failure) : [],
  );
}

/** Adds what needs one of them, and every pruning, since one of them may be what takes its place. */
export function withDependents(skipped: Skipped[], requests: ChangeRequest[]): Skipped[] {
  const all = new Map(skipped.map((each) => [formatRef(each.resource), each]));
  for (const ref of all.keys()) {
    for (const request of requests.filter((each) => !all.has(formatRef(each)))) {
      if (request.type === "delete")
        all.set(formatRef(request), skip(request, "It is pruned only when nothing is left out."));
      else if (request.after?.includes(ref)) all.set(formatRef(request), skip(request, `It needs ${ref}.`));
    }
  }
  return [...all.values()];
}
