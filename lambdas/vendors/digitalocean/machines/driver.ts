import * as z from "zod";

import { asTransient, SlipwayError, TransientError } from "../../../engine/errors.ts";
import { sha256 } from "../../../engine/ids.ts";
import { isRefusal, UnansweredError, unless, type VendorConnection } from "../../http.ts";
import type { Driver, Scope, Sort, Things } from "../../machines/driver.ts";
import { type LimitedConnection, listAll, RateLimiter, send } from "../http.ts";
import { firewallRequest } from "./firewall.ts";
import { readLeftovers } from "./leftovers.ts";
import { readOffer } from "./offer.ts";
import { createRequests, makeTag } from "./requests.ts";
import { type Collection, collectionsOf, tagOf } from "./things.ts";
import { namedSchema } from "./wire.ts";

/** For how long something that is busy, or still in use, is tried again. */
const PATIENCE_SECONDS = 600;

export function dropletDriver(given: VendorConnection, scope: Scope): Driver {
  const connection = limited(given);
  const collections = collectionsOf(scope);
  const tag = tagOf(scope);

  const pathOf = (sort: Sort, id: string): string => `${collections[sort]?.path}/${encodeURIComponent(id)}`;

  async function write(method: string, path: string, body?: object): Promise<void> {
    await send(connection, { method, path, body }, z.unknown()).catch((error: unknown) => {
      throw isRefusal(error, 422, /pending event|previous actions/i) ? asTransient(error, PATIENCE_SECONDS) : error;
    });
  }

  async function list<S extends Sort>(sort: S): Promise<Things[S][]> {
    const collection: Collection<Things[S]> | undefined = collections[sort];
    if (!collection) return [];
    const query = sort === "machine" ? `?tag_name=${encodeURIComponent(tag)}` : "";
    const all = await listAll(connection, collection.path + query, `${collection.key}s`, collection.schema);
    // The query has chosen the Droplets, whether or not the token may see their tags.
    return all.filter(({ isOurs }) => isOurs || query).map(({ thing }) => thing);
  }

  async function get<S extends Sort>(sort: S, id: string): Promise<Things[S] | null> {
    const collection: Collection<Things[S]> | undefined = collections[sort];
    if (!collection) return null;
    const { key, schema } = collection;
    const reply = send(connection, { method: "GET", path: pathOf(sort, id) }, z.object({ [key]: schema }));
    const found = (await unless(404, reply))?.[key];
    if (!found || found.isOurs) return found?.thing ?? null;
    throw new SlipwayError("NotOurs", `The ${sort} ${found.thing.name} (${id}) is not marked as this cluster's.`, {
      remedy:
        sort === "machine"
          ? `If it is the cluster's, give it the tag ${tag} again, and see that the token has the tag:read scope.`
          : `If it is the cluster's, name it ${scope.prefix}-${sort} again.`,
    });
  }

  async function existing<S extends Sort>(sort: S, id: string): Promise<Things[S]> {
    const thing = await get(sort, id);
    if (thing) return thing;
    throw new SlipwayError("Gone", `DigitalOcean has no ${sort} ${id} any more.`, {
      remedy: "Carry on with: slipway reconcile",
    });
  }

  /** Deleting the tag would leave its Droplets unowned. It goes before the firewall, so that a retry still gets here. */
  async function deleteTag(): Promise<void> {
    const [user] = await list("machine");
    if (user) {
      throw new TransientError("InUse", `The firewall still guards ${user.name}.`, {
        remedy: "Delete that Droplet, then carry on with: slipway reconcile",
        patienceSeconds: PATIENCE_SECONDS,
      });
    }
    await unless(404, write("DELETE", `/v2/tags/${encodeURIComponent(tag)}`));
  }

  return {
    offer: (wanted) => readOffer(connection, scope.location, wanted),
    list,
    get,

    async create(sort, name, order) {
      // Nothing is put into another's network.
      const network = "networkId" in order ? get("network", order.networkId) : Promise.resolve();
      const body = await network
        .then(() => createRequests(connection, scope, name)[sort](order))
        .catch((error: unknown) => {
          // The create itself has not been sent.
          throw error instanceof UnansweredError ? asTransient(error, PATIENCE_SECONDS) : error;
        });
      const { path = "", key = "" } = collections[sort] ?? {};
      const schema = z.object({ [key]: namedSchema }).transform((reply) => reply[key]?.id ?? "");
      return send(connection, { method: "POST", path, body }, schema).catch((error: unknown) => {
        throw explained(error, sort === "network" && !("range" in order && order.range));
      });
    },

    async delete(sort, id) {
      if (!(await get(sort, id))) return;
      if (sort === "firewall") await deleteTag();
      await unless(404, write("DELETE", pathOf(sort, id))).catch((error: unknown) => {
        if (sort !== "network" || !isRefusal(error, [403, 409])) throw error;
        throw new TransientError("InUse", error.message, {
          remedy:
            "Delete what is still in the VPC, and see that the token has vpc:delete. Then carry on with: slipway reconcile",
          patienceSeconds: PATIENCE_SECONDS,
        });
      });
    },

    async setRules(id, rules) {
      const { name } = await existing("firewall", id);
      await makeTag(connection, tag);
      await write("PUT", pathOf("firewall", id), firewallRequest(name, tag, rules));
    },

    /** Not by a PUT, which would reset what people have set, such as the number of nodes. */
    async setTargets(id, wanted) {
      const { targets } = await existing("balancer", id);
      const added = wanted.filter((each) => !targets.includes(each));
      const removed = targets.filter((each) => !wanted.includes(each));
      await Promise.all(added.map((each) => existing("machine", each)));
      const path = `${pathOf("balancer", id)}/droplets`;
      if (added.length > 0) await write("POST", path, { droplet_ids: added.map(Number) });
      if (removed.length > 0) await write("DELETE", path, { droplet_ids: removed.map(Number) });
    },

    async restart(id) {
      const { state } = await existing("machine", id);
      await write("POST", `${pathOf("machine", id)}/actions`, { type: state === "off" ? "power_on" : "power_cycle" });
    },

    async leftovers(networkId, machineIds) {
      const network = networkId === null ? null : await get("network", networkId);
      return readLeftovers(connection, scope, network?.id ?? null, machineIds);
    },
  };
}

/** Refusals differ only in their words. */
function explained(error: unknown, isRangeOurChoice: boolean): unknown {
  if (!isRefusal(error, 422)) return error;
  const { message } = error;
  if (/droplet limit/i.test(message))
    return new SlipwayError("QuotaExceeded", message, {
      remedy: "Ask DigitalOcean for a higher Droplet limit, then carry on with: slipway reconcile",
    });
  // It may last for days, so the operation fails at once, and the sweep tries again.
  if (/size is not available|capacity/i.test(message))
    return new TransientError("NoCapacity", message, { remedy: "Wait, or choose another size.", patienceSeconds: 0 });
  // Another cluster has just taken the same one.
  return isRangeOurChoice && /overlap/i.test(message) ? asTransient(error, PATIENCE_SECONDS) : error;
}

/** A driver lasts for one call, and what is known of a token's limits for as long as the service's clock. */
const limiters = new WeakMap<VendorConnection["clock"], Map<string, RateLimiter>>();

function limited(connection: VendorConnection): LimitedConnection {
  const { clock, token } = connection;
  const byToken = limiters.get(clock) ?? new Map<string, RateLimiter>();
  const limiter = byToken.get(sha256(token)) ?? new RateLimiter();
  limiters.set(clock, byToken.set(sha256(token), limiter));
  const remedies = {
    403: "Give a token the droplet, firewall, load_balancer, vpc, ssh_key and tag scopes, with image, sizes, regions and account to read. Store it with: slipway credential set digitalocean",
  };
  return { ...connection, limiter, remedies, mostSleepSeconds: 65 };
}
