import { type SFNClient, StartExecutionCommand } from "@aws-sdk/client-sfn";
import type { Operation } from "../../schemas/api/bodies.ts";
import { randomId } from "../engine/ids.ts";
import type { RunInput, Workflows } from "../engine/ports.ts";
import { unlessNamed } from "./errors.ts";

export function stepFunctionsWorkflows(
  client: SFNClient,
  arns: Record<"reconcile" | "sweep" | "rollout" | "notify", string>,
  logGroup: string,
): Workflows {
  const start = async (stateMachineArn: string, name: string, input: object): Promise<void> => {
    const command = new StartExecutionCommand({ stateMachineArn, name, input: JSON.stringify(input) });
    // The SDK may repeat a start whose reply was lost, after that execution has ended.
    await unlessNamed("ExecutionAlreadyExists", client.send(command));
  };
  return {
    startReconcile: (input) => start(arns.reconcile, input.runId, input),
    linksTo: (run) => consoleLinks(arns.reconcile, logGroup, run),
    startRollout: (input) => start(arns.rollout, input.runId, input),
    startSweep: (input) => start(arns.sweep, `continued-${randomId()}`, input),
    startNotifier: (input) => start(arns.notify, randomId(), input),
  };
}

const CONSOLES: Record<string, string> = {
  "aws-cn": "console.amazonaws.cn",
  "aws-us-gov": "console.amazonaws-us-gov.com",
};

function consoleLinks(machineArn: string, logGroup: string, { operationId, runId }: RunInput): Operation["links"] {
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
