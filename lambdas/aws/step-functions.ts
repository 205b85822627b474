import { type SFNClient, StartExecutionCommand } from "@aws-sdk/client-sfn";
import { randomId } from "../engine/ids.ts";
import type { Workflows } from "../engine/ports.ts";
import { consoleLinks } from "./links.ts";

export function stepFunctionsWorkflows(
  client: SFNClient,
  arns: { reconcile: string; sweep: string; rollout: string },
  logGroup: string,
): Workflows {
  const start = async (stateMachineArn: string, name: string, input: object): Promise<void> => {
    try {
      await client.send(new StartExecutionCommand({ stateMachineArn, name, input: JSON.stringify(input) }));
    } catch (error) {
      // The SDK repeated a start whose reply was lost, and that execution has ended already.
      if (!(error instanceof Error && error.name === "ExecutionAlreadyExists")) throw error;
    }
  };
  return {
    startReconcile: (input) => start(arns.reconcile, input.runId, input),
    linksTo: (run) => consoleLinks(arns.reconcile, logGroup, run),
    startRollout: (input) => start(arns.rollout, input.runId, input),
    startSweep: (input) => start(arns.sweep, `continued-${randomId()}`, input),
  };
}
