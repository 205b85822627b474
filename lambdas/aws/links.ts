import type { Operation } from "../../schemas/api/bodies.ts";
import type { RunInput } from "../engine/ports.ts";

const CONSOLES: Record<string, string> = {
  "aws-cn": "console.amazonaws.cn",
  "aws-us-gov": "console.amazonaws-us-gov.com",
};

export function consoleLinks(
  machineArn: string,
  logGroup: string,
  { operationId, runId }: RunInput,
): Operation["links"] {
  const [, partition = "", , region] = machineArn.split(":");
  const page = (service: string): string =>
    `https://${CONSOLES[partition] ?? "console.aws.amazon.com"}/${service}/home?region=${region}`;
  // The logs console escapes its fragment twice, with "$" for the outer "%".
  const escaped = (text: string): string => encodeURIComponent(text).replaceAll("%", "$25");
  return {
    execution: `${page("states")}#/v2/executions/details/${machineArn.replace(":stateMachine:", ":execution:")}:${runId}`,
    logs: `${page("cloudwatch")}#logsV2:log-groups/log-group/${escaped(logGroup)}/log-events$3FfilterPattern$3D${escaped(`"${operationId}"`)}`,
  };
}
