import * as z from "zod";
import { listSome } from "../../../../schemas/values/words.ts";
import { unless } from "../../http.ts";
import type { Leftovers, Scope } from "../../machines/driver.ts";
import { type LimitedConnection, listAll, send } from "../http.ts";
import { optionalList } from "../wire.ts";
import { tagOf } from "./things.ts";
import * as wire from "./wire.ts";

const TITLES: Record<string, string> = { loadbalancer: "load balancer", droplet: "Droplet", dbaas: "database" };

export async function readLeftovers(
  connection: LimitedConnection,
  scope: Scope,
  networkId: string | null,
  machineIds: string[],
): Promise<Leftovers> {
  const volumes = await attachedVolumes(connection, scope, machineIds);
  if (networkId === null) return { billed: volumes };
  const path = `/v2/vpcs/${encodeURIComponent(networkId)}`;
  const { vpc } = await send(connection, { method: "GET", path }, z.object({ vpc: wire.networkSchema }));
  // A member is still listed for a while after its deletion, when only its name shows whose it was.
  const others = (await listAll(connection, `${path}/members`, "members", wire.memberSchema)).flatMap(
    ({ urn, name }) => {
      const [, type = "", id = ""] = urn.split(":");
      const isOurs = machineIds.includes(id) || name?.startsWith(`${scope.prefix}-`);
      return isOurs ? [] : { type, title: `${TITLES[type] ?? type} ${name || id}` };
    },
  );
  const billed = [...others.filter(({ type }) => type === "loadbalancer").map(({ title }) => title), ...volumes];
  if (vpc.default)
    return {
      billed,
      whyNetworkStays: `it is the default VPC of ${scope.location}, which DigitalOcean does not delete`,
    };
  const users = listSome(
    others.map(({ title }) => title),
    10,
  );
  return { billed, whyNetworkStays: others.length > 0 ? `it still has ${users}` : undefined };
}

async function attachedVolumes(connection: LimitedConnection, scope: Scope, machineIds: string[]): Promise<string[]> {
  const tagged = `/v2/droplets?tag_name=${encodeURIComponent(tagOf(scope))}`;
  const titles: string[] = [];
  for (const { id, volume_ids } of await listAll(connection, tagged, "droplets", wire.dropletSchema)) {
    if (volume_ids.length === 0 || !machineIds.includes(id)) continue;
    const request = { method: "GET", path: `/v2/droplets/${id}/destroy_with_associated_resources` };
    const named = await unless(404, send(connection, request, z.object({ volumes: optionalList(wire.namedSchema) })));
    // A token without block_storage:read is shown no names.
    titles.push(
      ...volume_ids.map((each) => `volume ${named?.volumes.find((volume) => volume.id === each)?.name ?? each}`),
    );
  }
  return titles;
}
