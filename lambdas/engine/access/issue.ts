import { TOKEN_SECONDS } from "../../../schemas/api/access.ts";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { SECOND } from "../clock.ts";
import { ConflictError, SlipwayError, TransientError } from "../errors.ts";
import type { Ports } from "../ports.ts";
import type { Providers } from "../provider.ts";
import type { ResourceRecord } from "../records.ts";
import { existing } from "../requests/accept.ts";
import { recordAccess } from "./history.ts";
import { newIdentityName } from "./names.ts";
import type { AccessRequest } from "./ports.ts";
import { type Grant, grantsIn, keyOf, LAPSE_MARGIN, prefixOf, readGrants, updateGrant } from "./records.ts";
import { AccessSession } from "./session.ts";
import { revokeUngranted } from "./ungranted.ts";

export interface Issued {
  token: string;
  via: Grant["via"];
}

export async function issueToken(ports: Ports, providers: Providers, request: AccessRequest): Promise<Issued> {
  const cluster = existing(await ports.store.resources.get(request.cluster), request.cluster);
  const session = new AccessSession(ports, providers, cluster);
  const issue = async (via: Grant["via"], make: (grant: Grant) => Promise<string>): Promise<Issued> => {
    const end = ports.clock.now() + TOKEN_SECONDS * SECOND;
    return { via, token: await onRecord(ports, { ...request, cluster }, { via, end }, make) };
  };

  let hasEntered = false;
  const issueInside = (): Promise<Issued> =>
    session.withIdentities((identities) => {
      hasEntered = true;
      return issue("token", (grant) => identities.issueToken(grant, TOKEN_SECONDS));
    });
  const wasReachable = cluster.status.conditions?.some(
    ({ type, status }) => type === "ApiReachable" && status === "True",
  );
  try {
    return await issueInside().catch((error: unknown) => {
      // One lost request is no reason for a credential that cannot be revoked.
      if (hasEntered || !wasReachable || !(error instanceof TransientError)) throw error;
      return issueInside();
    });
  } catch (error) {
    if (hasEntered || !(error instanceof SlipwayError)) throw error;
    // As when an embedded service has not run for a week.
    if (error.name === "ClusterRefused" && (cluster.kubeconfig?.expiresAt ?? 0) <= ports.clock.now()) {
      throw new SlipwayError(
        "KubeconfigExpired",
        `The service's own credential for ${formatRef(cluster)} has expired.`,
        {
          remedy: `Have a new one issued with: slipway reconcile ${formatRef(cluster)}`,
        },
      );
    }
    // A vendor's token would outlast the grant that gave it.
    const mayFallBack =
      !request.isByGrant && error.name === "ClusterUnreachable" && session.provider.access?.vendorToken !== undefined;
    if (mayFallBack && request.role === "admin" && request.namespace === undefined) {
      return await issue("vendor", () => session.vendorToken(TOKEN_SECONDS));
    }
    const otherwise = mayFallBack
      ? `Until then, only an admin of the whole cluster can enter: slipway kubeconfig ${formatRef(cluster)}`
      : `In an emergency: slipway kubeconfig ${formatRef(cluster)} --break-glass`;
    throw new SlipwayError(error.name, error.message, {
      remedy: `${error.remedy.replace(/\.?$/, ".")} ${otherwise}`,
      host: error.host,
    });
  }
}

/** Records a grant, has `make` give its credential, and hands that out unless the grant has been revoked meanwhile. */
export async function onRecord(
  ports: Ports,
  request: AccessRequest & { cluster: ResourceRecord },
  { via, end }: { via: Grant["via"]; end: number },
  make: (grant: Grant) => Promise<string>,
): Promise<string> {
  const { store, log } = ports;
  const { person, role, namespace, isByGrant } = request;
  const { kind, name, uid } = request.cluster;
  const cluster = { kind, name, uid };
  const lapsesAt = end + LAPSE_MARGIN;

  const earlier = (await readGrants(store, prefixOf(cluster, person))).find(
    (grant) =>
      !grant.ended &&
      grant.person === person &&
      grant.cluster.uid === uid &&
      grant.via === via &&
      grant.isByGrant === isByGrant &&
      grant.role === role &&
      grant.namespace === namespace,
  );
  const extended =
    earlier &&
    (await updateGrant(store, earlier, (stored) =>
      stored.ended ? stored : { ...stored, lapsesAt: Math.max(stored.lapsesAt, lapsesAt) },
    ));
  const fresh = { cluster, person, role, namespace, via, isByGrant, lapsesAt, name: newIdentityName(person, role) };
  const grant = extended && !extended.ended ? extended : fresh;
  if (grant === fresh) await grantsIn(store).update(keyOf(grant), () => grant);

  const resource = formatRef(cluster);
  const confirm = async (change: (stored: Grant) => Grant): Promise<void> => {
    // `make` may have put back what a revocation had removed.
    const confirmed = await updateGrant(store, grant, (stored) =>
      stored.ended ? { ...stored, removedIn: undefined } : change(stored),
    );
    if (confirmed && !confirmed.ended) return;
    throw new ConflictError("AccessRevoked", `Your access to ${resource} was revoked while it was being given.`, {
      remedy: "If you still need it, ask again.",
    });
  };
  const credential = await make(grant).catch(async (error: unknown) => {
    await confirm((stored) => stored);
    throw error;
  });
  // The team's grant may have gone between the API's check and this record.
  await revokeUngranted(ports, [grant]);
  await confirm((stored) => ({ ...stored, expiresAt: Math.max(stored.expiresAt ?? 0, end) }));
  await recordAccess(ports, [grant]);
  const identity = via === "token" ? grant.name : undefined;
  log.info("Kubeconfig read", { resource, reader: person, role, namespace, via, identity });
  return credential;
}
