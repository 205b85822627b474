import { ACCOUNT } from "./moto.ts";
import type { AwsCall } from "./proxy.ts";

export interface Need {
  action: string;
  resource: string;
  context?: Record<string, string>;
}

const S3_ACTIONS: Record<string, string> = {
  GET: "s3:GetObject",
  HEAD: "s3:GetObject",
  PUT: "s3:PutObject",
  DELETE: "s3:DeleteObject",
};

const BUCKET_ACTIONS: Record<string, string> = {
  "GET versions": "s3:ListBucketVersions",
  "GET encryption": "s3:GetEncryptionConfiguration",
  "GET tagging": "s3:GetBucketTagging",
  "GET lifecycle": "s3:GetLifecycleConfiguration",
  "PUT lifecycle": "s3:PutLifecycleConfiguration",
  "PUT policy": "s3:PutBucketPolicy",
  "PUT versioning": "s3:PutBucketVersioning",
};

/** What IAM is asked about a call, after AWS's Service Authorization Reference. An unknown call is an error. */
export function needsOf({ service, operation, region, path, query, body, status }: AwsCall): Need[] {
  const setting = query.map((name) => BUCKET_ACTIONS[`${operation} ${name}`]).find(Boolean);
  if (service === "s3" && setting) return [{ action: setting, resource: `arn:aws:s3:::${path.split("/")[1]}` }];
  if (service === "s3" && query.includes("delete")) {
    return [...body.matchAll(/<Key>([^<]+)<\/Key>(<VersionId>)?/g)].map(([, key, version]) => ({
      action: version ? "s3:DeleteObjectVersion" : "s3:DeleteObject",
      resource: `arn:aws:s3:::${path.split("/")[1]}/${key}`,
    }));
  }
  if (service === "s3" && operation in S3_ACTIONS) {
    const object = { action: S3_ACTIONS[operation]!, resource: `arn:aws:s3:::${path.slice(1)}` };
    // S3 admits that a key is missing only to those who may list the bucket. Others get a 403.
    const listing = { action: "s3:ListBucket", resource: `arn:aws:s3:::${path.split("/")[1]}` };
    if (/^\/[^/]+\/?$/.test(path)) return [listing];
    return status === 404 ? [object, listing] : [object];
  }

  if (service === "lambda" && path.includes("/account-settings")) {
    return [{ action: "lambda:GetAccountSettings", resource: "*" }];
  }

  const [, invoked] = /\/functions\/(.+)\/invocations$/.exec(path) ?? [];
  if (service === "lambda" && invoked) return [{ action: "lambda:InvokeFunction", resource: invoked }];

  if (service === "cloudformation") {
    const form = new URLSearchParams(body);
    return [{ action: `cloudformation:${form.get("Action")}`, resource: form.get("StackName")! }];
  }

  const action = `${service}:${operation}`;
  const arn = (resource: string) => `arn:aws:${service}:${region}:${ACCOUNT}:${resource}`;
  const input = JSON.parse(body);
  switch (service) {
    case "dynamodb": {
      const index = input.IndexName ? `/index/${input.IndexName}` : "";
      const table = input.TableName ?? Object.keys(input.RequestItems)[0];
      return [
        {
          action,
          resource: arn(`table/${table}${index}`),
          context: { "dynamodb:LeadingKeys": input.Key?.pk?.S },
        },
      ];
    }
    case "secretsmanager": {
      if (operation === "ListSecrets") return [{ action, resource: "*" }];
      // A secret's ARN ends in six random characters.
      const resource = arn(`secret:${input.SecretId ?? input.Name}-Ab12Cd`);
      return [action, ...(input.Tags ? ["secretsmanager:TagResource"] : [])].map((each) => ({
        action: each,
        resource,
      }));
    }
    case "states":
      return [{ action, resource: input.stateMachineArn ?? input.executionArn }];
    case "events":
      if (operation !== "PutEvents") return [{ action, resource: arn(`rule/${input.Name}`) }];
      return input.Entries.map(({ EventBusName = "default", Source }: Record<string, string>) => ({
        action,
        resource: EventBusName.startsWith("arn:") ? EventBusName : arn(`event-bus/${EventBusName}`),
        context: { "events:source": Source },
      }));
    default:
      throw new Error(`Which permission does ${service} ${operation} ${path} need?`);
  }
}
