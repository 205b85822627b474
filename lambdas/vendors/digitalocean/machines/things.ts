import type * as z from "zod";
import type { Scope, Sort, Things } from "../../machines/driver.ts";
import { markTag } from "../mark.ts";
import { readFirewall } from "./firewall.ts";
import * as wire from "./wire.ts";

/** Where one sort of thing is in the API, and how it is read. */
export interface Collection<Thing> {
  path: string;
  /** The key of one in a reply. That of a list has an s more. */
  key: string;
  schema: z.ZodType<{ thing: Thing; isOurs: boolean }>;
}

/** A tag keeps the case of its first use. */
export const tagOf = ({ mark }: Scope): string => markTag(mark).toLowerCase();

/** Only a Droplet can carry a tag. The rest are known by their names, and there are no placement groups. */
export function collectionsOf(scope: Scope): { [S in Sort]?: Collection<Things[S]> } {
  const tag = tagOf(scope);
  const byName = <Thing extends { name: string }>(sort: Sort, thing: Thing) => ({
    thing,
    isOurs: thing.name === `${scope.prefix}-${sort}`,
  });
  return {
    key: { path: "/v2/account/keys", key: "ssh_key", schema: wire.namedSchema.transform((key) => byName("key", key)) },
    network: {
      path: "/v2/vpcs",
      key: "vpc",
      schema: wire.networkSchema.transform(({ id, name, ip_range }) =>
        byName("network", { id, name, range: ip_range }),
      ),
    },
    firewall: {
      path: "/v2/firewalls",
      key: "firewall",
      schema: wire.firewallSchema.transform((firewall) => byName("firewall", readFirewall(firewall, tag))),
    },
    balancer: {
      path: "/v2/load_balancers",
      key: "load_balancer",
      schema: wire.balancerSchema.transform(({ id, name, status, ip, droplet_ids }) =>
        byName("balancer", { id, name, address: (status === "active" && ip) || undefined, targets: droplet_ids }),
      ),
    },
    machine: {
      path: "/v2/droplets",
      key: "droplet",
      schema: wire.dropletSchema.transform((droplet) => ({
        thing: readDroplet(droplet),
        isOurs: droplet.tags.includes(tag),
      })),
    },
  };
}

const STATES: Record<string, Things["machine"]["state"]> = { active: "running", off: "off" };

function readDroplet({ id, name, status, locked, networks }: z.infer<typeof wire.dropletSchema>): Things["machine"] {
  const address = (wanted: string): string | undefined => networks?.v4.find(({ type }) => type === wanted)?.ip_address;
  const state = (!locked && STATES[status]) || "busy";
  return { id, name, state, publicAddress: address("public"), privateAddress: address("private") };
}
