import { parse } from "yaml";
import * as z from "zod";
import { requestKubeconfig } from "../../client/kubeconfig.ts";
import { type Scope, TOKEN_SECONDS } from "../../schemas/api/access.ts";
import type { Ref } from "../../schemas/kinds/registry.ts";
import { parseJson } from "../../schemas/values/json.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { CliError } from "../errors.ts";
import { MARKS, printable } from "../render/text.ts";
import type { Connected } from "../service/connect.ts";

// The plugin's side of kubectl's exec protocol.

export const EXEC_API_VERSION = "client.authentication.k8s.io/v1";

/** Five minutes less than a token works, so that no command starts with one that is about to end. */
export const KEEP_FOR_MS = (TOKEN_SECONDS - 300) * 1000;

export function execCredential({ user: { token } }: ClusterAccess, until: number): object {
  const expirationTimestamp = new Date(until).toISOString();
  return { apiVersion: EXEC_API_VERSION, kind: "ExecCredential", status: { token, expirationTimestamp } };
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
  users: z.tuple([z.object({ user: z.object({ token: z.string() }) })]),
});
type Kubeconfig = z.infer<typeof kubeconfigSchema>;

/** The parts of a personal kubeconfig. */
export type ClusterAccess = Kubeconfig["clusters"][0] & Kubeconfig["users"][0];

/** Passes on what the service has to say about the credential. */
export async function fetchKubeconfig({ api, terminal }: Connected, ref: Ref, scope: Scope): Promise<string> {
  const { text, notice } = await requestKubeconfig(api, ref, scope);
  if (notice) terminal.warn(`${MARKS.attention} ${printable(notice)}`);
  return text;
}

export function parseClusterAccess(text: string): ClusterAccess {
  try {
    const { clusters, users } = kubeconfigSchema.parse(parse(text));
    return { ...clusters[0], ...users[0] };
  } catch {
    // The parser's own message would quote the credential.
    const message = "The service's kubeconfig is not one that this CLI understands.";
    throw new CliError("UnexpectedReply", message, "Use a CLI of the service's version.");
  }
}
