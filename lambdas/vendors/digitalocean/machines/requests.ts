import * as z from "zod";
import { SlipwayError } from "../../../engine/errors.ts";
import { unless } from "../../http.ts";
import type { Orders, Scope, Sort } from "../../machines/driver.ts";
import { firstFreeRange } from "../../machines/ranges.ts";
import { DigitalOcean } from "../client.ts";
import { type LimitedConnection, send } from "../http.ts";
import { routedRanges } from "../ranges.ts";
import { firewallRequest } from "./firewall.ts";
import { DEFAULT_IMAGE } from "./offer.ts";
import { tagOf } from "./things.ts";

/** The least that DigitalOcean takes, so that a dead controller gets traffic for about six seconds. */
const QUICKEST_CHECK = {
  check_interval_seconds: 3,
  response_timeout_seconds: 3,
  unhealthy_threshold: 2,
  healthy_threshold: 2,
};

/** The body of each sort's create, after whatever has to come first. */
export function createRequests(
  connection: LimitedConnection,
  scope: Scope,
  name: string,
): { [S in Sort]: (order: Orders[S]) => Promise<object> } {
  const [region, tag] = [scope.location, tagOf(scope)];
  return {
    key: async ({ publicKey }) => ({ name, public_key: publicKey }),
    network: async ({ range }) => ({
      name,
      region,
      description: tag,
      ip_range: range ?? (await freeRange(connection)),
    }),
    placement: () => Promise.reject(new Error("DigitalOcean has no placement groups.")),
    async firewall(rules) {
      await makeTag(connection, tag);
      return firewallRequest(name, tag, rules);
    },
    balancer: async ({ networkId, ports }) => ({
      name,
      region,
      vpc_uuid: networkId,
      // The network type is no proxy, so a controller that joins through it would call itself.
      type: "REGIONAL",
      size_unit: 1,
      droplet_ids: [],
      forwarding_rules: ports.map((port) => ({
        entry_protocol: "tcp",
        entry_port: port,
        target_protocol: "tcp",
        target_port: port,
      })),
      health_check: { protocol: "tcp", port: ports[0], ...QUICKEST_CHECK },
      http_idle_timeout_seconds: 600,
    }),
    machine: async ({ size, image = DEFAULT_IMAGE, userData, keyId, networkId }) => ({
      name,
      region,
      size,
      image: /^\d+$/.test(image) ? Number(image) : image,
      user_data: userData,
      ssh_keys: [Number(keyId)],
      vpc_uuid: networkId,
      // The firewall selects by it.
      tags: [tag],
      // The agent holds apt's lock at first boot, and lets the vendor's console add SSH keys.
      with_droplet_agent: false,
    }),
  };
}

/** A firewall can only select by a tag that exists. Making one again is harmless. */
export async function makeTag(connection: LimitedConnection, name: string): Promise<void> {
  await send(connection, { method: "POST", path: "/v2/tags", body: { name } }, z.unknown());
}

/** A range may overlap nothing that is routed in the account, in any region. */
async function freeRange(connection: LimitedConnection): Promise<string> {
  const api = new DigitalOcean(connection);
  const [vpcs, clusters = []] = await Promise.all([api.vpcs(), unless(403, api.listClusters())]);
  const taken = [...vpcs.flatMap(({ ip_range }) => ip_range || []), ...clusters.flatMap(routedRanges)];
  const free = firstFreeRange(taken);
  if (free) return free;
  throw new SlipwayError("NoFreeRange", "All of 10.16.0.0/12 is in use in the DigitalOcean account.", {
    remedy: "Name a free range in spec.machines.network.",
  });
}
