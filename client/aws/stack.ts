import { CloudFormationClient, DescribeStacksCommand, type Output } from "@aws-sdk/client-cloudformation";

import { ClientError, toFailure } from "../errors.ts";
import { type AwsChoice, credentialsOf, expired, noRegion, regionOf } from "./settings.ts";

/** Inside someone's own app, the CDK adds the construct's path and a hash to the output's key. */
const DESCRIPTION = "Slipway endpoint";
const BY_URL = "name the service by its URL, with --endpoint or SLIPWAY_ENDPOINT";

/** Reads a deployment's URL from the outputs of its stack, which is given by name or by ARN. */
export async function findEndpoint(stack: string, choice: AwsChoice): Promise<{ endpoint: string; region: string }> {
  const region = /^arn:[^:]+:cloudformation:([^:]+):/.exec(stack)?.[1] ?? (await regionOf(choice));
  if (!region) throw noRegion(`find the stack "${stack}"`);

  const outputs = await outputsOf(stack, { ...choice, region }).catch((error: unknown) => {
    throw error instanceof ClientError ? error : lookupFailed(stack, { ...choice, region }, error);
  });
  const described = outputs.filter((output) => output.Description === DESCRIPTION);
  const matches = described.length > 0 ? described : outputs.filter((output) => output.OutputKey === "Endpoint");
  const [endpoint, ...others] = matches.flatMap(({ OutputKey, OutputValue }) =>
    OutputKey?.includes("Endpoint") && OutputValue ? [OutputValue] : [],
  );
  if (!endpoint) {
    const remedy = "Check that it is the stack that holds Slipway, and that its deployment has finished.";
    throw new ClientError("NoEndpoint", `The stack "${stack}" in ${region} has no Slipway endpoint.`, remedy);
  }
  if (others.length === 0) return { endpoint, region };
  const message = `The stack "${stack}" holds several services: ${[endpoint, ...others].join(", ")}.`;
  throw new ClientError("AmbiguousStack", message, `Choose one, and ${BY_URL}.`);
}

/** Gives what is wrong with them. AWS checks credentials before the request, so the stack need not exist. */
export function checkCredentials(choice: AwsChoice): Promise<string | undefined> {
  return outputsOf("Slipway", choice).then(
    () => undefined,
    (error: unknown) => toFailure(error).message,
  );
}

async function outputsOf(stack: string, choice: AwsChoice): Promise<Output[]> {
  const client = new CloudFormationClient({
    region: choice.region,
    profile: choice.profile,
    credentials: credentialsOf(choice),
    requestHandler: { connectionTimeout: 10_000, socketTimeout: 30_000 },
  });
  try {
    const { Stacks } = await client.send(new DescribeStacksCommand({ StackName: stack }));
    return Stacks?.[0]?.Outputs ?? [];
  } finally {
    client.destroy();
  }
}

function lookupFailed(stack: string, choice: AwsChoice, error: unknown): ClientError {
  const { code, message } = toFailure(error);
  if (code.startsWith("ExpiredToken")) return expired(choice);
  if (code === "ValidationError") {
    const remedy = "Check the name, which is case-sensitive, and --region and --profile.";
    return new ClientError("NoSuchStack", `There is no stack "${stack}" in ${choice.region}.`, remedy);
  }
  const remedy = code.startsWith("AccessDenied")
    ? `Ask for cloudformation:DescribeStacks on it, or ${BY_URL}.`
    : `Check your AWS credentials and your connection, or ${BY_URL}.`;
  return new ClientError("StackUnreadable", `The stack "${stack}" could not be read: ${message || code}`, remedy);
}
