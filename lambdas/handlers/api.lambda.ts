import type { APIGatewayProxyEventV2WithIAMAuthorizer } from "aws-lambda";
import { type APIGatewayProxyResult, handle, type LambdaEvent } from "hono/aws-lambda";
import { createApi } from "../api/app.ts";
import { awsService } from "../aws/ports.ts";
import { apiProviders } from "./api-providers.ts";

type Event = APIGatewayProxyEventV2WithIAMAuthorizer;

const api = handle(
  createApi(
    awsService(process.env).ports,
    apiProviders(process.env),
    ({ env }) => (env.event as Event).requestContext.authorizer.iam.userArn,
  ),
);

export function handler(event: Event): Promise<APIGatewayProxyResult> {
  // IAM judged the path as it was sent. "/v1/previews/../approvals" must not turn into another route afterwards.
  const isPlain = /^(\/\w[\w.-]*)+$/.test(event.rawPath);
  return api((isPlain ? event : { ...event, rawPath: "/" }) as unknown as LambdaEvent);
}
