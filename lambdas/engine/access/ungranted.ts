import pLimit from "p-limit";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { rightToEnter } from "../../../schemas/kinds/settings/teams.ts";
import type { Ports } from "../ports.ts";
import { readSettings } from "../settings.ts";
import { recordAccess } from "./history.ts";
import { Reach } from "./reach.ts";
import { type Grant, markRevoked } from "./records.ts";

const READS_AT_ONCE = 16;

/** Revokes, and returns, those that a team's grant gave and that none covers now. */
export async function revokeUngranted(ports: Ports, grants: Grant[]): Promise<Grant[]> {
  const held = grants.filter(({ isByGrant, ended }) => isByGrant && !ended);
  if (held.length === 0) return [];
  const { teams } = await readSettings(ports);
  const covered = await pLimit(READS_AT_ONCE).map(held, ({ person, role, namespace, cluster }) =>
    new Reach(ports, person, teams).mayAt(rightToEnter(role, namespace), cluster),
  );
  const ungranted = held.filter((_grant, index) => !covered[index]);
  await markRevoked(ports.store, ungranted);
  await recordAccess(ports, ungranted, "settings");
  for (const { person, cluster } of ungranted) {
    ports.log.info("Access revoked", { person, resource: formatRef(cluster), by: "settings" });
  }
  return ungranted;
}
