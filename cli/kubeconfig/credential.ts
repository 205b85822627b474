import { parse } from "yaml";
import * as z from "zod";
import type { ApiClient } from "../../client/api.ts";
import type { Ref } from "../../schemas/kinds/registry.ts";
import { parseJson } from "../../schemas/values/json.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { CliError } from "../errors.ts";

// The plugin's side of kubectl's exec protocol.

export const EXEC_API_VERSION = "client.authentication.k8s.io/v1";

/** A client that keeps running asks again after this long, which is well inside the life of a replaced credential. */
const KEEP_FOR_MS = 10 * 60_000;

export function execCredential({ user }: ClusterAccess, now: number): object {
  const pem = (base64: string): string => Buffer.from(base64, "base64").toString();
  const credential =
    "token" in user
      ? user
      : { clientCertificateData: pem(user["client-certificate-data"]), clientKeyData: pem(user["client-key-data"]) };
  const expirationTimestamp = new Date(now + KEEP_FOR_MS).toISOString();
  return { apiVersion: EXEC_API_VERSION, kind: "ExecCredential", status: { ...credential, expirationTimestamp } };
}

/** Goes by the certificate authority and not the address, which people change to reach a cluster through a tunnel. */
export function asksForAnotherCluster({ cluster }: ClusterAccess, env: NodeJS.ProcessEnv): boolean {
  const trusted = valueAt(parseJson(env.KUBERNETES_EXEC_INFO ?? ""), ["spec", "cluster", "certificate-authority-data"]);
  if (typeof trusted !== "string") return false;
  return !Buffer.from(trusted, "base64").equals(Buffer.from(cluster["certificate-authority-data"], "base64"));
}

const kubeconfigSchema = z.object({
  clusters: z.tuple([
    z.object({ cluster: z.object({ server: z.string(), "certificate-authority-data": z.string() }) }),
  ]),
  users: z.tuple([
    z.object({
      user: z.union([
        z.object({ token: z.string() }),
        z.object({ "client-certificate-data": z.string(), "client-key-data": z.string() }),
      ]),
    }),
  ]),
});
type Kubeconfig = z.infer<typeof kubeconfigSchema>;

/** The parts of the kubeconfig that the service holds for a cluster. */
export type ClusterAccess = Kubeconfig["clusters"][0] & Kubeconfig["users"][0];

export async function readClusterAccess(api: ApiClient, ref: Ref): Promise<ClusterAccess> {
  const text = await api.call("getKubeconfig", ref);
  try {
    const { clusters, users } = kubeconfigSchema.parse(parse(text));
    return { ...clusters[0], ...users[0] };
  } catch {
    // The parser's own message would quote the credential.
    const message = "The service's kubeconfig is not one that this CLI understands.";
    throw new CliError("UnexpectedReply", message, "Use a CLI of the service's version.");
  }
}
