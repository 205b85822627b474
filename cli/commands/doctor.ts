import type { CommandSpec } from "../command.ts";
import { runChecks } from "../doctor/checks.ts";
import { type Finding, renderFindings, toFault } from "../doctor/findings.ts";
import { EXIT } from "../errors.ts";
import { OUTPUT } from "../options.ts";
import { connect } from "../service/connect.ts";

export const doctorCommand: CommandSpec = {
  usage: "doctor [resource]",
  description: "check the endpoint, permissions, schedule, credentials, receivers and hosts",
  options: [OUTPUT],
  examples: [
    ["Check everything", "slipway doctor"],
    ["Try only one cluster's hosts", "slipway doctor k0s/lab"],
  ],
  async run(context, name: string | undefined) {
    const findings: Finding[] = [];
    try {
      const connected = await connect(context);
      const { place, service } = connected;
      findings.push({ check: "endpoint", status: "ok", message: `${place} (${service.mode}, ${service.id})` });
      findings.push(...(await runChecks(connected, name)));
    } catch (error) {
      findings.push(toFault(findings.length === 0 ? "endpoint" : "permission", error));
    }
    context.terminal.result(findings, () => renderFindings(findings));
    return findings.some(({ status }) => status === "fault") ? EXIT.failed : EXIT.ok;
  },
};
