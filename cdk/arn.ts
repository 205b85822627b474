import { ArnFormat, Stack } from "aws-cdk-lib";
import type { Construct } from "constructs";

/** In the stack's own account and region, for a service that puts a colon before the name. */
export function arnOf(scope: Construct, service: string, resource: string, resourceName: string): string {
  return Stack.of(scope).formatArn({ service, resource, resourceName, arnFormat: ArnFormat.COLON_RESOURCE_NAME });
}
