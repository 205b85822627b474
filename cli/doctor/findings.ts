import { hasErrorCode, toFailure } from "../../client/errors.ts";
import type { Failure } from "../../schemas/api/problem.ts";
import { count } from "../../schemas/values/words.ts";
import { renderFailure } from "../render/failure.ts";
import { withHints } from "../render/hints.ts";
import { cyan, dim, lines, MARKS, outcome, printable } from "../render/text.ts";

/** One thing that `doctor` looked at. Only a fault fails the command. */
export interface Finding extends Partial<Failure> {
  check: "endpoint" | "permission" | "schedule" | "credentials" | "notifications" | "resource";
  /** The permission, the receiver or the resource. */
  subject?: string;
  status: "ok" | "info" | "fault";
  message: string;
}

/** One check that breaks does not hide the others. Only Ctrl-C ends them all. */
export function toFault(check: Finding["check"], error: unknown): Finding {
  if (hasErrorCode(error, "Interrupted")) throw error;
  return { check, status: "fault", ...toFailure(error) };
}

export function renderFindings(findings: Finding[]): string {
  const faults = findings.filter(({ status }) => status === "fault").length;
  const verdict = faults === 0 ? "No faults found." : `Found ${count(faults, "fault")}.`;
  return `${lines(...printable(findings).map(renderFinding))}\n\n${verdict}`;
}

function renderFinding({ check, subject = check, status, ...details }: Finding): string {
  const { code = "Fault", message, remedy = "" } = details;
  if (status === "fault") return renderFailure({ ...details, code, remedy }, subject);
  return outcome(status === "ok" ? MARKS.done : cyan("i"), subject, message, remedy && dim(withHints(remedy)));
}
