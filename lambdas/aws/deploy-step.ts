import { CloudFormationClient, DescribeStacksCommand } from "@aws-sdk/client-cloudformation";
import type { CloudFormationCustomResourceEvent } from "aws-lambda";

export const CLIENT = { requestHandler: { connectionTimeout: 5000, socketTimeout: 10_000 }, maxAttempts: 5 };

export async function statusOfStack(StackName: string): Promise<string | undefined> {
  const { Stacks } = await new CloudFormationClient(CLIENT).send(new DescribeStacksCommand({ StackName }));
  return Stacks?.[0]?.StackStatus;
}

/**
 * The handler of a custom resource that runs `step` in a deploy, which fails if that gives a reason. A rollback and a
 * removal skip it, since one that is refused leaves the stack stuck. If the handler throws, Lambda calls it again.
 */
export function deployStep<Event extends CloudFormationCustomResourceEvent<object>>(
  PhysicalResourceId: string,
  purpose: string,
  step: (event: Event) => Promise<string | undefined>,
): (event: Event) => Promise<void> {
  const run = async (event: Event): Promise<string | undefined> => {
    if (event.RequestType === "Delete") return undefined;
    const status = await statusOfStack(event.StackId);
    return status === "CREATE_IN_PROGRESS" || status === "UPDATE_IN_PROGRESS" ? step(event) : undefined;
  };
  return async (event) => {
    const Reason = await run(event).catch((error: unknown) => `Slipway could not ${purpose}: ${error}`);
    const { StackId, RequestId, LogicalResourceId } = event;
    const answer = { Status: Reason ? "FAILED" : "SUCCESS", Reason, StackId, RequestId, LogicalResourceId };
    // As bytes, because text would get a content type, which the URL is not signed for.
    const body = Buffer.from(JSON.stringify({ ...answer, PhysicalResourceId }));
    const { ok, status } = await fetch(event.ResponseURL, { method: "PUT", body });
    if (!ok) throw new Error(`CloudFormation answered ${status}.`);
  };
}
