import { parseJson } from "../../schemas/values/json.ts";
import { valueAt } from "../../schemas/values/path.ts";
import type { Issued } from "./issued.ts";

// The plugin's side of kubectl's exec protocol.

export const EXEC_API_VERSION = "client.authentication.k8s.io/v1";

/** A client that keeps running asks again after this long, which is well inside the life of a replaced credential. */
const KEEP_FOR_MS = 10 * 60_000;

export function execCredential({ user }: Issued, now: number): object {
  const pem = (base64: string): string => Buffer.from(base64, "base64").toString();
  const credential =
    "token" in user
      ? user
      : { clientCertificateData: pem(user["client-certificate-data"]), clientKeyData: pem(user["client-key-data"]) };
  const expirationTimestamp = new Date(now + KEEP_FOR_MS).toISOString();
  return { apiVersion: EXEC_API_VERSION, kind: "ExecCredential", status: { ...credential, expirationTimestamp } };
}

/** Goes by the certificate authority and not the address, which people change to reach a cluster through a tunnel. */
export function asksForAnotherCluster({ cluster }: Issued, env: NodeJS.ProcessEnv): boolean {
  const trusted = valueAt(parseJson(env.KUBERNETES_EXEC_INFO ?? ""), ["spec", "cluster", "certificate-authority-data"]);
  if (typeof trusted !== "string") return false;
  return !Buffer.from(trusted, "base64").equals(Buffer.from(cluster["certificate-authority-data"], "base64"));
}
