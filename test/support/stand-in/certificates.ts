import { type Identity, issue, YEAR } from "../../../local/simulators/kubernetes/tls/certificates.ts";

export { createAuthority, type Identity, issueServer } from "../../../local/simulators/kubernetes/tls/certificates.ts";

export const issueAdmin = (authority: Identity) =>
  issue({ commonName: "admin", organization: "system:masters", authority });

/** One that was issued for a year, and has that long left. */
export const issueAged = (authority: Identity, left: number) =>
  issue({ commonName: "kubernetes", authority, issuedAt: Date.now() + left - YEAR });
