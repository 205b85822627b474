import pLimit from "p-limit";
import { ACCESS_NAMESPACE, type Access } from "../../../schemas/api/access.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { iso, MINUTE } from "../clock.ts";
import { digestOf } from "../ids.ts";
import { readAll } from "../listing.ts";
import type { NamedRecords, Store } from "../ports.ts";
import type { Identity } from "./ports.ts";

/**
 * Someone's access to a cluster. It is written before anything is made there, and deleted only after a removal that
 * began once it had lapsed. So whatever crashes or races, the cluster has no identity that is not on record.
 */
export interface Grant extends Identity {
  cluster: Ref & { uid: string };
  via: Access["via"];
  /** It ends once no team's grant covers it. */
  isByGrant?: true | undefined;
  /** When nothing that was or is being issued for it can work any longer. */
  lapsesAt: number;
  /** The end of the last credential that was handed out. */
  expiresAt?: number | undefined;
  /** No further token is issued for it. */
  ended?: "revoked" | "lapsed" | undefined;
  /** The cluster's applied generation when it was removed. A later one may be a restore, which brings it back. */
  removedIn?: number | undefined;
  /** Why the last removal failed. */
  problem?: string | undefined;
}

/** Covers the time that issuing takes, and the minute for which an API server still takes an expired token. */
export const LAPSE_MARGIN = 5 * MINUTE;

const WRITES_AT_ONCE = 32;

export const grantsIn = (store: Store): NamedRecords<Grant> => store.recordsNamed("access");

export function prefixOf(cluster?: Ref, person?: string): string {
  return (cluster ? `${formatRef(cluster)}/` : "") + (person ? `${digestOf(person)}/` : "");
}

export const keyOf = ({ cluster, person, name }: Grant): string => prefixOf(cluster, person) + name;

export function usernameOf({ via, name }: Pick<Grant, "via" | "name">): string | undefined {
  return via === "token" ? `system:serviceaccount:${ACCESS_NAMESPACE}:${name}` : undefined;
}

export function readGrants(store: Store, prefix = ""): Promise<Grant[]> {
  return readAll((cursor) => grantsIn(store).list(prefix, cursor));
}

/** Changes a grant if it is still stored. */
export function updateGrant(
  store: Store,
  grant: Grant,
  change: (stored: Grant) => Grant | undefined,
): Promise<Grant | undefined> {
  return grantsIn(store).update(keyOf(grant), (stored) => stored && change(stored));
}

/** From here on a revocation cannot be lost. */
export async function markRevoked(store: Store, grants: Grant[]): Promise<void> {
  await pLimit(WRITES_AT_ONCE).map(
    grants.filter(({ ended }) => ended !== "revoked"),
    (grant) => updateGrant(store, grant, (stored) => ({ ...stored, ended: "revoked" })),
  );
}

/** Those whose credential has yet to expire, in clusters that the service still has. */
export async function viewGrants(store: Store, grants: Grant[], now: number): Promise<Access[]> {
  const unexpired = grants.filter(({ expiresAt = 0 }) => expiresAt > now);
  const refs = new Set(unexpired.map(({ cluster }) => formatRef(cluster)));
  const damaged = new Set<string>();
  const uids = new Set((await store.resources.getAll([...refs], (name) => damaged.add(name))).map(({ uid }) => uid));
  return unexpired
    .filter(({ cluster: { kind, name, uid } }) => uids.has(uid) || damaged.has(`${kind}/${name}`))
    .map(({ cluster, person, role, namespace, via, name, expiresAt = 0, ended, removedIn, problem }) => ({
      cluster: formatRef(cluster),
      person,
      role,
      namespace,
      via,
      username: usernameOf({ via, name }),
      expiresAt: iso(expiresAt),
      state: !ended ? "Active" : removedIn === undefined ? "Revoking" : "Revoked",
      problem,
    }));
}
