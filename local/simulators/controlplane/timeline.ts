import { isDeepStrictEqual } from "node:util";
import { holdLinks } from "./links.ts";
import { HOME_LOCATIONS } from "./rules/providers.ts";
import { allOf, type CplnWorld, type Stored } from "./state.ts";
import { type Fields, fieldsAt, raiseVersion, valueAt, type WireObject } from "./wire.ts";

/** Lets everything happen that was due by now. */
export function catchUp(world: CplnWorld): void {
  const { org, now, settings } = world;
  for (const cluster of allOf(world, "mk8s")) {
    if (cluster.goneAt !== undefined && cluster.goneAt <= now) {
      holdLinks(world, cluster.object, cluster.goneAt);
      forget(world, cluster);
    } else if (isReady(world, cluster)) {
      const status = clusterStatus(world, cluster.object);
      if (isDeepStrictEqual(status, cluster.object.status)) continue;
      cluster.object.status = status;
      if (settings.quirks.statusRaisesVersion) raiseVersion(cluster.object, now);
    }
  }
  org.heldUntil = Object.fromEntries(Object.entries(org.heldUntil).filter(([, until]) => until > now));
}

export function isReady({ now }: CplnWorld, { readyAt = 0, goneAt }: Stored): boolean {
  return readyAt <= now && goneAt === undefined;
}

export function forget({ org }: CplnWorld, stored: Stored): void {
  org.stored = org.stored.filter((other) => other !== stored);
}

export function providerOf(cluster: unknown): { key: string; fields: Fields } {
  const [key = ""] = Object.keys(fieldsAt(cluster, "spec.provider"));
  return { key, fields: fieldsAt(cluster, `spec.provider.${key}`) };
}

/** The status of a cluster that is ready. */
function clusterStatus({ org: { name: org }, kubernetes }: CplnWorld, cluster: WireObject): Fields {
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
    serverUrl: kubernetes.endpointOf(cluster.id),
    oidcProviderUrl: url("oidc"),
    homeLocation: HOME_LOCATIONS.find((home) => home === location) ?? "aws-us-east-2",
    addOns: Object.fromEntries(Object.entries(outputs).filter(([key]) => valueAt(cluster, `spec.addOns.${key}`))),
  };
}
