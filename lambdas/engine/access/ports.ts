import type { Scope } from "../../../schemas/api/access.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import type { Worker } from "../../../schemas/workers.ts";
import type { ObserveContext, Target } from "../provider.ts";

/** A person's account in one cluster. Its name is never used again, so that what is removed stays removed. */
export interface Identity extends Scope {
  name: string;
  person: string;
}

/** The identities in one cluster, over a connection that is known to work. */
export interface Identities {
  /** Makes what is missing of it, and returns a token. */
  issueToken(identity: Identity, seconds: number): Promise<string>;
  remove(identity: Identity): Promise<void>;
}

/** How people are let into the clusters of a kind. */
export interface ClusterAccess<Spec = unknown, Memo = unknown> {
  /** Fails with `ClusterUnreachable`, before it calls `work`, if the cluster does not answer. */
  withIdentities?<T>(
    cluster: Target<Spec, Memo>,
    context: ObserveContext,
    work: (identities: Identities) => Promise<T>,
  ): Promise<T>;
  /** An administrator's token from the vendor, which needs no way into the cluster and cannot be revoked. */
  vendorToken?(cluster: Target<Spec, Memo>, context: ObserveContext, seconds: number): Promise<string>;
}

export interface AccessRequest extends Scope {
  cluster: Ref;
  person: string;
  /** The person may enter by a team's grant, and not by a policy. */
  isByGrant?: true | undefined;
}

/** The removal of revoked and lapsed identities, as an entry among a sweep's batches. */
export interface AccessTask {
  worker: Worker;
  chore: "access";
}
