import type { Failure, Problem } from "../../schemas/api/problem.ts";
import { count } from "../../schemas/values/words.ts";
import { withHints } from "./hints.ts";
import { bold, dim, indent, lines, MARKS, onHost, printable, yellow } from "./text.ts";

/** `subject` is the resource that failed, if it was one. */
export function renderFailure(failure: Failure, subject?: string): string {
  const { message, remedy, step, host, problems = [] } = printable(failure);
  // A failure's message may quote its first problem, which would then be shown twice.
  const [first] = problems;
  const summary = first && message.includes(first.message) ? `Found ${count(problems.length, "problem")}.` : message;
  const details = lines(
    step && dim(`Step: ${step}`),
    ...problems.map(renderProblem),
    remedy !== first?.remedy && withHints(remedy),
  );
  const headline = `${subject ? `${bold(subject)}: ` : ""}${onHost(host, summary)}`;
  const mark = failure.code === "Interrupted" ? MARKS.attention : MARKS.failed;
  return lines(`${mark} ${indent(headline).trimStart()}`, indent(details));
}

export function renderWarning(warning: Problem): string {
  return `${yellow("warning:")} ${renderProblem(warning)}`;
}

/** Starts with `file:line:`, which editors and terminals turn into a link. */
function renderProblem(problem: Problem): string {
  const { file, line, field, host, message, remedy } = printable(problem);
  const place = [file, line].filter((part) => part !== undefined).join(":");
  const headline = [place, field && bold(field), onHost(host, message)].filter(Boolean).join(": ");
  return lines(headline, indent(dim(withHints(remedy))));
}
