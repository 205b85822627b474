import { Agent, request } from "node:https";
import { MASTERS } from "../../../local/simulators/kubernetes/api/rbac.ts";
import type { Relay } from "../../../local/simulators/kubernetes/index.ts";
import type { RealServer } from "./real.ts";

/**
 * Puts the real server behind a simulated cluster's address, so that the request log, faults and cuts work on it too.
 * Bytes pass as they are, but a token that the vendor has minted becomes the real administrator's.
 */
export function relayTo({ server, certificateAuthority, token }: RealServer): Relay {
  const agent = new Agent({ keepAlive: true, ca: atob(certificateAuthority) });
  return ({ method, path, query, headers: given }, body, cluster) => {
    const isAdmin = cluster.userOf(given.authorization)?.groups.includes(MASTERS);
    const headers = { ...given, ...(isAdmin && { authorization: `Bearer ${token}` }) };
    return new Promise((resolve, reject) => {
      request(`${server}${path}?${new URLSearchParams(query)}`, { method, headers, agent }, (reply) =>
        resolve({ status: reply.statusCode!, headers: reply.headers as Record<string, string>, body: reply }),
      )
        .on("error", reject)
        .end(body);
    });
  };
}
