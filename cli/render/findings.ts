import { count } from "../../schemas/values/words.ts";
import type { Finding } from "../doctor/findings.ts";
import { renderFailure } from "./failure.ts";
import { withHints } from "./hints.ts";
import { bold, cyan, dim, indent, lines, MARKS, printable } from "./text.ts";

export function renderFindings(findings: Finding[]): string {
  const faults = findings.filter(({ status }) => status === "fault").length;
  const verdict = faults === 0 ? "No faults found." : `Found ${count(faults, "fault")}.`;
  return `${lines(...printable(findings).map(renderFinding))}\n\n${verdict}`;
}

function renderFinding({ check, subject = check, status, ...details }: Finding): string {
  const { code = "Fault", message, remedy = "" } = details;
  if (status === "fault") return renderFailure({ ...details, code, remedy }, subject);
  const mark = status === "ok" ? MARKS.done : cyan("i");
  return lines(`${mark} ${bold(subject)}: ${message}`, remedy && indent(dim(withHints(remedy))));
}
