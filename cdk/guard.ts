import { type CfnResource, CustomResource, Duration, Stack } from "aws-cdk-lib";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import type { ILogGroup } from "aws-cdk-lib/aws-logs";
import { Construct } from "constructs";
import { arnOf } from "./arn.ts";
import { bundledFunction } from "./functions.ts";
import { acknowledge } from "./nag.ts";
import { allow } from "./permissions.ts";
import type { SlipwayProps } from "./props.ts";

interface GuardProps extends Pick<SlipwayProps, "kmsKey" | "vpc" | "sshSources" | "table" | "bucket" | "giveUp"> {
  sshWorker: IFunction;
  logs: ILogGroup;
}

/** Fails a deploy that would drop or swap the key, the VPC or the data. What depends on it is then left as it was. */
export class Guard extends Construct {
  constructor(
    scope: Construct,
    id: string,
    { kmsKey, vpc, sshSources, table, bucket, giveUp, sshWorker, logs }: GuardProps,
  ) {
    super(scope, id);
    const role = new Role(this, "Role", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
    role.addToPolicy(allow("logs", ["CreateLogStream", "PutLogEvents"], [logs.logGroupArn]));
    role.addToPolicy(allow("cloudformation", ["DescribeStacks", "DescribeStackResource"], [Stack.of(this).stackId]));
    role.addToPolicy(allow("lambda", ["GetFunctionConfiguration"], [arnOf(this, "lambda", "function", "*")]));
    acknowledge(role, "IAM5", "The SSH worker waits for this role's function, so the role cannot name it.");

    const handler = bundledFunction(this, "Function", "guard", {
      description: "Slipway's check of each deploy",
      timeout: Duration.minutes(1),
      role,
      logGroup: logs,
    });
    const check = new CustomResource(this, "Check", {
      serviceToken: handler.functionArn,
      properties: {
        kmsKey: kmsKey?.keyArn,
        vpcId: vpc?.vpcId,
        sshSources: sshSources?.join() || undefined,
        table,
        bucket,
        giveUp,
        sshWorker: (sshWorker.node.defaultChild as CfnResource).logicalId,
      },
    });
    // Lambda's two further tries fit into this. The CDK's own prop writes it as text, and then warns of that.
    (check.node.defaultChild as CfnResource).addPropertyOverride("ServiceTimeout", 600);
  }
}
