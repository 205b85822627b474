import { randomBytes } from "node:crypto";
import { stringify } from "yaml";
import * as z from "zod";
import { ok, type SimulatedReply } from "../../reply.ts";
import { parse } from "../requests.ts";
import type { ClusterRecord } from "../state.ts";
import { endpointOf } from "../views.ts";
import { timestamp } from "../wire.ts";
import { CLUSTER, type DoCall, type DoRoute, findCluster } from "./route.ts";

const SEVEN_DAYS_IN_SECONDS = 7 * 24 * 3600;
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
  const lifetime = parse(credentialsQuery, call.query).expiry_seconds || SEVEN_DAYS_IN_SECONDS;
  return ok({
    server: endpointOf(cluster),
    certificate_authority_data: certificateAuthorityOf(cluster),
    client_certificate_data: null,
    client_key_data: null,
    token: mintToken(call),
    expires_at: timestamp(call.now + lifetime * 1000),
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
      { name, cluster: { "certificate-authority-data": certificateAuthorityOf(cluster), server: endpointOf(cluster) } },
    ],
    contexts: [{ name, context: { cluster: name, user: userName } }],
    "current-context": name,
    preferences: {},
    users: [{ name: userName, user: type === "token" ? { token: mintToken(call) } : doctlLogin(cluster) }],
  };
  return { status: 200, body: stringify(config, { lineWidth: 0 }), headers: { "content-type": "application/yaml" } };
}

/** Every call mints a token of its own, and no Kubernetes endpoint revokes one. */
function mintToken({ state }: DoCall): string {
  const token = `dop_v1_simulated${randomBytes(24).toString("hex")}`;
  state.mintedTokens.push(token);
  return token;
}

function doctlLogin(cluster: ClusterRecord): object {
  const args = ["kubernetes", "cluster", "kubeconfig", "exec-credential", cluster.id];
  return { exec: { apiVersion: "client.authentication.k8s.io/v1beta1", command: "doctl", args } };
}

function certificateAuthorityOf(cluster: ClusterRecord): string {
  return Buffer.from(`Simulated certificate authority of ${cluster.id}`).toString("base64");
}
