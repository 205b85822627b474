import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import { DependencyGraph, type Relations, relationsOf } from "../../schemas/kinds/dependencies.ts";
import { nameSchema } from "../../schemas/kinds/fields.ts";
import { type Resource, refOf } from "../../schemas/kinds/resource.ts";
import { check } from "../../schemas/values/check.ts";
import { ClientError } from "../errors.ts";
import type { ClientContext } from "../io.ts";
import { refString } from "../refs.ts";
import type { DeleteRequest } from "../requests.ts";

export interface SetOptions {
  set?: string | undefined;
  prune?: boolean | undefined;
  overrideRollout?: string[] | undefined;
}

/** The members of a set whose files are gone: deleted with `prune`, and otherwise kept. */
export interface Pruning {
  prunes: DeleteRequest[];
  kept: string[];
}

type Entry = readonly [ref: string, relations: Relations | undefined];

interface Comparison {
  /** All that the files have, whether it is selected or not. */
  files: Resource[];
  stored: ResourceSummary[];
  isSelected(resource: ResourceSummary): boolean;
}

/** Compares the set with the resources that are about to be applied. Changes nothing. */
export function planPruning(
  { io }: ClientContext,
  { files, stored, isSelected }: Comparison,
  { set, prune, overrideRollout }: SetOptions,
): Pruning {
  checkSetOptions({ set, prune });
  if (set === undefined) return { prunes: [], kept: [] };
  const wanted = new Map(files.map((resource): Entry => [refString(resource), relationsOf(resource)]));
  const members = stored.filter(({ metadata }) => metadata.set === set);
  const gone = members.filter((member) => !wanted.has(refString(member)) && isSelected(member));
  if (gone.length === 0) return { prunes: [], kept: [] };

  if (!prune) {
    const kept = gone.map(refString);
    io.notify({ type: "notPruned", set, refs: kept });
    return { prunes: [], kept };
  }
  if (!members.some((member) => wanted.has(refString(member)))) {
    throw new ClientError(
      "WholeSetPruned",
      `No member of set ${set} is in these files, so --prune would delete them all.`,
      `Check -f and --set. If they are to go: slipway delete ${gone.map(refString).join(" ")}`,
    );
  }
  return {
    prunes: deleteRequests(gone, stored, wanted).map((request) => ({ ...request, set, overrideRollout })),
    kept: [],
  };
}

function checkSetOptions({ set, prune }: SetOptions): void {
  if (prune && set === undefined) {
    throw new ClientError("InvalidArguments", "--prune needs to know the set.", "Name it with --set NAME.");
  }
  const checked = check(nameSchema.optional(), set);
  const [problem] = checked.ok ? [] : checked.problems;
  if (problem) throw new ClientError("InvalidArguments", `The value of --set ${problem.message}.`, problem.remedy);
}

function deleteRequests(
  gone: ResourceSummary[],
  stored: ResourceSummary[],
  wanted: Map<string, Relations | undefined>,
): DeleteRequest[] {
  const leaving = new Set(gone.map(refString));
  const before = stored.map((resource): Entry => [refString(resource), resource.relations]);
  const [now, afterwards] = [new DependencyGraph(before), new DependencyGraph([...before, ...wanted])];
  return gone.map((member) => {
    const name = refString(member);
    refuseIfUsed(name, wanted);
    const stillUsing = afterwards.dependentsOf(name);
    const formerUsers = now.dependentsOf(name).filter((other) => !leaving.has(other) && !stillUsing.includes(other));
    const others = [...leaving, ...formerUsers].filter((other) => other !== name);
    return { type: "delete", ...refOf(member), with: others, isPrune: true };
  });
}

/** The service cannot check this, since the specs that use the resource may not have been applied yet. */
function refuseIfUsed(name: string, wanted: Map<string, Relations | undefined>): void {
  const users = [...wanted].flatMap(([user, relations]) =>
    relations?.dependsOn.includes(name) || relations?.links.includes(name) ? [user] : [],
  );
  if (users.length === 0) return;
  const message = `The file of ${name} is gone, but it is still used by ${users.join(", ")}.`;
  throw new ClientError("InUse", message, "Bring its file back, or change those so that they do not use it.");
}
