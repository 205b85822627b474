import type { Context } from "../context.ts";
import { examine } from "../doctor/checks.ts";
import { type Finding, faultOf } from "../doctor/findings.ts";
import { EXIT, type ExitCode, isInterruption } from "../errors.ts";
import { renderFindings } from "../render/findings.ts";
import { withService } from "../service/connect.ts";

export async function doctor(context: Context, name: string | undefined): Promise<ExitCode> {
  const findings: Finding[] = [];
  try {
    await withService(context, async (connected) => {
      const { place, service } = connected;
      findings.push({ check: "endpoint", status: "ok", message: `${place} (${service.mode}, ${service.id})` });
      findings.push(...(await examine(connected, name)));
    });
  } catch (error) {
    if (isInterruption(error)) throw error;
    findings.push(faultOf(findings.length === 0 ? "endpoint" : "permission", error));
  }
  context.terminal.result(findings, () => renderFindings(findings));
  return findings.some(({ status }) => status === "fault") ? EXIT.failed : EXIT.ok;
}
