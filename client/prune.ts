import { CliError } from "../cli/errors.ts";
import { MARKS } from "../cli/render/text.ts";
import type { Connected } from "../cli/service/connect.ts";
import type { ResourceSummary } from "../schemas/api/bodies.ts";
import type { SourcedResource } from "../schemas/formats/index.ts";
import { DependencyGraph, type Relations, relationsOf } from "../schemas/kinds/dependencies.ts";
import { nameSchema } from "../schemas/kinds/fields.ts";
import { formatRef, type Ref } from "../schemas/kinds/registry.ts";
import { refOf } from "../schemas/kinds/resource.ts";
import { check } from "../schemas/values/check.ts";

export interface SetOptions {
  set?: string | undefined;
  prune?: boolean | undefined;
}

export interface Pruning {
  ref: Ref;
  /** Those that this same command deletes too, or turns away from it. */
  alongWith: string[];
}

/** The members of a set whose files are gone: deleted with `--prune`, and otherwise kept. */
export interface Leftovers {
  pruned: Pruning[];
  kept: string[];
}

type Entry = readonly [ref: string, relations: Relations | undefined];

/** Compares the set with the files, and says which members are kept without one. */
export async function findLeftovers(
  { api, terminal }: Connected,
  specs: SourcedResource[],
  { set, prune }: SetOptions,
): Promise<Leftovers> {
  checkSetOptions({ set, prune });
  if (set === undefined) return { pruned: [], kept: [] };
  const wanted = new Map(specs.map(({ resource }): Entry => [nameOf(resource), relationsOf(resource)]));
  const stored = await api.resources.list();
  const members = stored.filter(({ metadata }) => metadata.set === set);
  const gone = members.filter((member) => !wanted.has(nameOf(member)));
  if (gone.length === 0) return { pruned: [], kept: [] };

  if (!prune) {
    const kept = gone.map(nameOf);
    terminal.say(`${MARKS.attention} In set ${set}, but in no file: ${kept.join(", ")}. --prune would delete them.`);
    return { pruned: [], kept };
  }
  if (gone.length === members.length) {
    throw new CliError(
      "WholeSetPruned",
      `No member of set ${set} is in these files, so --prune would delete them all.`,
      `Check -f and --set. If they are to go: slipway delete ${gone.map(nameOf).join(" ")}`,
    );
  }
  return { pruned: prunings(gone, stored, wanted), kept: [] };
}

function checkSetOptions({ set, prune }: SetOptions): void {
  if (prune && set === undefined) {
    throw new CliError("InvalidArguments", "--prune needs to know the set.", "Name it with --set NAME.");
  }
  const checked = check(nameSchema.optional(), set);
  const [problem] = checked.ok ? [] : checked.problems;
  if (problem) throw new CliError("InvalidArguments", `The value of --set ${problem.message}.`, problem.remedy);
}

function prunings(
  gone: ResourceSummary[],
  stored: ResourceSummary[],
  wanted: Map<string, Relations | undefined>,
): Pruning[] {
  const leaving = new Set(gone.map(nameOf));
  const before = stored.map((resource): Entry => [nameOf(resource), resource.relations]);
  const [now, afterwards] = [new DependencyGraph(before), new DependencyGraph([...before, ...wanted])];
  return gone.map((member) => {
    const name = nameOf(member);
    refuseIfNamed(name, wanted);
    const stillUsing = afterwards.dependentsOf(name);
    const lettingGo = now.dependentsOf(name).filter((other) => !leaving.has(other) && !stillUsing.includes(other));
    return { ref: refOf(member), alongWith: [...leaving, ...lettingGo].filter((other) => other !== name) };
  });
}

/** The service knows only the uses that have been applied. */
function refuseIfNamed(name: string, wanted: Map<string, Relations | undefined>): void {
  const users = [...wanted].flatMap(([user, relations]) =>
    relations?.dependsOn.includes(name) || relations?.links.includes(name) ? [user] : [],
  );
  if (users.length === 0) return;
  const message = `The file of ${name} is gone, but it is still used by ${users.join(", ")}.`;
  throw new CliError("InUse", message, "Bring its file back, or change those so that they do not use it.");
}

function nameOf(resource: Parameters<typeof refOf>[0]): string {
  return formatRef(refOf(resource));
}
