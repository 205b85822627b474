import { LIMITS } from "../api/limits.ts";
import type { FieldProblem, Problem } from "../api/problem.ts";
import { shortened } from "../values/path.ts";
import { locate, locateField, type Node, type Origin, textAt } from "./tree.ts";

// The message and the remedy may both quote the file.
const LONGEST_MESSAGE = 400;
const LONGEST_REMEDY = 1000;

/** Collects what is wrong with a file, so that reading can go on and people get all their errors at once. */
export class Diagnostics {
  readonly problems: Problem[] = [];
  readonly warnings: Problem[] = [];
  private readonly told = new Set<string>();

  /** Whether the limit on reported problems has been reached, so that reading can stop. */
  get isFull(): boolean {
    return this.problems.length > LIMITS.problems;
  }

  /** A reader that has nothing to give may return this call. */
  refuse(origin: Origin, message: string, remedy: string): undefined {
    note(this.problems, "problems", () => ({ ...locateField(origin), message, remedy }));
  }

  /** For a fault that is met again with every resource that inherits it. */
  refuseOnce(origin: Origin, message: string, remedy: string): undefined {
    if (this.isNew(origin, message)) this.refuse(origin, message, remedy);
  }

  /** Takes over what another has collected, unless it has done so before. */
  include(other: Diagnostics): undefined {
    for (const list of ["problems", "warnings"] as const) {
      for (const problem of other[list]) if (this.isNew(problem)) note(this[list], list, () => problem);
    }
  }

  refuseFields(root: Node, problems: readonly FieldProblem[]): void {
    for (const { path, message, remedy } of problems) {
      const name = root.type === "map" && root.sharesLines ? textAt(root, ["metadata", "name"]) : undefined;
      if (name !== undefined && !this.isNew(locate(root, path), message)) continue;
      const whole = name === undefined ? message : `${message} (in ${name})`;
      note(this.problems, "problems", () => ({ ...locate(root, path), message: whole, remedy }));
    }
  }

  /** True the first time only. One fault that a thousand resources share is told once. */
  isNew(...fault: unknown[]): boolean {
    const key = JSON.stringify(fault);
    return !this.told.has(key) && Boolean(this.told.add(key));
  }

  warn(origin: Origin, message: string, remedy: string): void {
    note(this.warnings, "warnings", () => ({ ...locateField(origin), message, remedy }));
  }
}

function note(list: Problem[], noun: string, describe: () => Problem): void {
  if (list.length < LIMITS.problems) {
    const { message, remedy, ...place } = describe();
    list.push({ ...place, message: shortened(message, LONGEST_MESSAGE), remedy: shortened(remedy, LONGEST_REMEDY) });
  } else if (list.length === LIMITS.problems) {
    list.push({ message: `there are more than ${LIMITS.problems} ${noun}`, remedy: "Correct these to see the rest." });
  }
}

/** A fault after which the rest of a file cannot be read. */
export class FatalSyntaxError extends Error {
  override readonly name = "Unreadable";
  constructor(
    readonly offset: number,
    message: string,
    readonly remedy: string,
  ) {
    super(message);
  }
}

/** Sorts, and drops the repeats that come from reading a file twice: by itself, and through a `specFrom`. */
export function inReadingOrder(problems: readonly Problem[]): Problem[] {
  const distinct = new Map(problems.map((problem) => [JSON.stringify(problem), problem]));
  const isGeneral = ({ line }: Problem): number => Number(line === undefined);
  return [...distinct.values()].sort(
    (a, b) =>
      isGeneral(a) - isGeneral(b) || (a.file ?? "").localeCompare(b.file ?? "") || (a.line ?? 0) - (b.line ?? 0),
  );
}
