import pLimit from "p-limit";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { newOperationId } from "../ids.ts";
import type { Ports } from "../ports.ts";
import { type Grant, usernameOf } from "./records.ts";

const WRITES_AT_ONCE = 16;

/** Grants are removed once they have lapsed, so the history has a record of its own. */
export async function recordAccess({ store, clock }: Ports, grants: Grant[], revokedBy?: string): Promise<void> {
  const refs = new Set(grants.map(({ cluster }) => formatRef(cluster)));
  const clusters = await store.resources.getAll([...refs], () => undefined);
  const labels = new Map(clusters.map(({ uid, desired }) => [uid, desired.labels]));
  await pLimit(WRITES_AT_ONCE).map(grants, (grant) => {
    const {
      cluster: { kind, name, uid },
      person,
      role,
      namespace,
      via,
    } = grant;
    const type = revokedBy !== undefined ? "revocation" : via === "break-glass" ? via : "credential";
    const at = clock.now();
    return store.journal.addAccess({
      id: newOperationId(at).replace("op-", "access-"),
      at,
      resource: { kind, name },
      labels: labels.get(uid) ?? {},
      access: { type, requestedBy: revokedBy ?? person, person, role, namespace, via, username: usernameOf(grant) },
    });
  });
}
