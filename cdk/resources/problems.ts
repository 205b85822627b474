import type { Problem } from "../../schemas/api/problem.ts";

/** On one line, as CloudFormation shows a reason. */
export function describeProblem({ file, line, field, host, message, remedy }: Problem): string {
  const place = [file && (line ? `${file}:${line}` : file), host, field];
  return `${[...place, message].filter(Boolean).join(": ").replace(/\.?$/, ".")} ${remedy}`.trim();
}
