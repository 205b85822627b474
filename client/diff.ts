import type { Change } from "../schemas/api/plan.ts";
import type { Revision, RevisionDocument } from "../schemas/api/revisions.ts";
import { formatRef, type Ref } from "../schemas/kinds/registry.ts";
import { changedFields, isSame } from "../schemas/values/diff.ts";
import type { ApiClient } from "./api.ts";
import { ClientError } from "./errors.ts";
import { findRevision } from "./rollback.ts";

export interface RevisionDiff {
  from: Revision;
  to: Revision;
  changes: Change[];
}

/** `to` defaults to the newest revision, and `from` to the one before that. */
export async function diffRevisions(
  api: ApiClient,
  ref: Ref,
  numbers: { from?: number | undefined; to?: number | undefined } = {},
): Promise<RevisionDiff> {
  const revisions = await api.list("listRevisions", ref);
  const [newest, previous] = revisions.filter(({ operation }) => operation.type === "apply");
  const from = numbers.from ? findRevision(ref, revisions, numbers.from) : previous;
  const to = numbers.to ? findRevision(ref, revisions, numbers.to) : newest;
  if (from === undefined || to === undefined) {
    const remedy = `See it with: slipway describe ${formatRef(ref)}`;
    throw new ClientError("NothingToCompare", `${formatRef(ref)} has only one revision.`, remedy);
  }
  const read = ({ number }: Revision): Promise<RevisionDocument> => api.call("getRevision", { ...ref, number });
  const [before, after] = await Promise.all([read(from), read(to)]);
  const changes = Object.keys({ ...before, ...after })
    .filter((field) => !isSame(before[field], after[field]))
    .flatMap((field) => changedFields({ field, from: before[field], to: after[field] }));
  return { from, to, changes };
}
