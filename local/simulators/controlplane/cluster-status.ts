import { HOME_LOCATIONS } from "./rules/providers.ts";
import { type Fields, fieldsAt, valueAt, type WireObject } from "./wire.ts";

export function providerOf(cluster: unknown): { key: string; fields: Fields } {
  const [key = ""] = Object.keys(fieldsAt(cluster, "spec.provider"));
  return { key, fields: fieldsAt(cluster, `spec.provider.${key}`) };
}

/** The status of a cluster that is ready. */
export function clusterStatus(org: string, cluster: WireObject): Fields {
  const url = (service: string) => `https://${service}-${cluster.alias}.mk8s.sandbox.invalid`;
  const trustPolicy = (account: string) => ({
    Version: "2012-10-17",
    Statement: [
      {
        Effect: "Allow",
        Principal: { Federated: `arn:aws:iam::ACCOUNT_ID:oidc-provider/${new URL(url("oidc")).host}` },
        Action: "sts:AssumeRoleWithWebIdentity",
        Condition: { StringEquals: { [`${new URL(url("oidc")).host}:sub`]: `system:serviceaccount:${account}` } },
      },
    ],
  });
  const outputs = {
    dashboard: { url: url("dashboard") },
    headlamp: { url: url("headlamp") },
    metrics: {
      prometheusEndpoint: `${url("metrics")}/org/${org}`,
      remoteWriteConfig: { url: `${url("metrics")}/push` },
    },
    logs: { lokiAddress: `${url("logs")}/org/${org}` },
    awsECR: { trustPolicy: trustPolicy("kube-system:ecr") },
    awsEFS: { trustPolicy: trustPolicy("kube-system:efs") },
    awsELB: { trustPolicy: trustPolicy("kube-system:elb") },
    awsWorkloadIdentity: {
      oidcProviderConfig: { providerUrl: url("oidc"), audience: "sts.amazonaws.com" },
      trustPolicy: trustPolicy("NAMESPACE:SERVICE_ACCOUNT"),
    },
  };
  const { location } = providerOf(cluster).fields;
  return {
    serverUrl: url("api"),
    oidcProviderUrl: url("oidc"),
    homeLocation: HOME_LOCATIONS.find((home) => home === location) ?? "aws-us-east-2",
    addOns: Object.fromEntries(Object.entries(outputs).filter(([key]) => valueAt(cluster, `spec.addOns.${key}`))),
  };
}
