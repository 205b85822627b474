import { randomBytes } from "node:crypto";
import { stringify } from "yaml";
import * as z from "zod";
import { MASTERS } from "../../kubernetes/api/rbac.ts";
import { ok, type SimulatedReply } from "../../reply.ts";
import { parse } from "../requests.ts";
import type { ClusterRecord } from "../state.ts";
import { timestamp } from "../wire.ts";
import { CLUSTER, type DoCall, type DoRoute, findCluster } from "./route.ts";

const SEVEN_DAYS_IN_SECONDS = 7 * 24 * 3600;
const ACCOUNT_OWNER = { name: "user@sandbox.invalid", groups: [MASTERS] };
const scopes = ["kubernetes:access_cluster"];

const credentialsQuery = z.object({
  expiry_seconds: z.coerce.number().pipe(z.int32().min(0)).default(0),
  type: z.enum(["token", "sso"]).optional(),
});

export const credentialRoutes: DoRoute[] = [
  { method: "GET", path: `${CLUSTER}/credentials`, scopes, mints: true, handle: credentials },
  { method: "GET", path: `${CLUSTER}/kubeconfig`, scopes, mints: true, handle: kubeconfig },
];

function credentials(call: DoCall): SimulatedReply {
  const cluster = findCluster(call);
  return ok({
    server: call.kubernetes.endpointOf(cluster.id),
    certificate_authority_data: certificateAuthorityOf(call, cluster),
    client_certificate_data: null,
    client_key_data: null,
    token: mintToken(call, cluster),
    expires_at: timestamp(expiryOf(call)),
  });
}

function kubeconfig(call: DoCall): SimulatedReply {
  const cluster = findCluster(call);
  const { type = cluster.settings.sso.enabled ? "sso" : "token" } = parse(credentialsQuery, call.query);
  const name = `do-${cluster.region}-${cluster.settings.name}`;
  const userName = `${name}-admin`;
  const config = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [
      {
        name,
        cluster: {
          "certificate-authority-data": certificateAuthorityOf(call, cluster),
          server: call.kubernetes.endpointOf(cluster.id),
        },
      },
    ],
    contexts: [{ name, context: { cluster: name, user: userName } }],
    "current-context": name,
    preferences: {},
    users: [{ name: userName, user: type === "token" ? { token: mintToken(call, cluster) } : doctlLogin(cluster) }],
  };
  return { status: 200, body: stringify(config, { lineWidth: 0 }), headers: { "content-type": "application/yaml" } };
}

/** Every call mints a token of its own, and no Kubernetes endpoint revokes one. */
function mintToken(call: DoCall, { id }: ClusterRecord): string {
  const token = `dop_v1_simulated${randomBytes(24).toString("hex")}`;
  call.state.mintedTokens.push(token);
  call.kubernetes.cluster(id).state.tokens[token] = { user: ACCOUNT_OWNER, expiresAt: expiryOf(call) };
  call.kubernetes.save();
  return token;
}

function expiryOf({ now, query }: DoCall): number {
  return now + (parse(credentialsQuery, query).expiry_seconds || SEVEN_DAYS_IN_SECONDS) * 1000;
}

function doctlLogin(cluster: ClusterRecord): object {
  const args = ["kubernetes", "cluster", "kubeconfig", "exec-credential", cluster.id];
  return { exec: { apiVersion: "client.authentication.k8s.io/v1beta1", command: "doctl", args } };
}

function certificateAuthorityOf({ kubernetes }: DoCall, cluster: ClusterRecord): string {
  return Buffer.from(kubernetes.authorityOf(cluster.id)).toString("base64");
}
