import * as z from "zod";
import type { Sort, Things } from "../machines/driver.ts";

// The fields that the driver reads. Hetzner's IDs are numbers, and the driver's are text.

const id = z.number().transform(String);
const ids = z.array(id).default([]);
const named = z.object({ id, name: z.string(), labels: z.record(z.string(), z.string()).default({}) });
const privateNet = z.array(z.object({ ip: z.string().optional() }));

const SCHEMAS = {
  key: named,
  network: named.extend({ ip_range: z.string(), servers: ids, load_balancers: ids }),
  placement: named.extend({ servers: ids }),
  firewall: named.extend({
    rules: z.array(
      z.object({
        direction: z.string(),
        protocol: z.string(),
        port: z.string().nullish(),
        source_ips: z.array(z.string()),
      }),
    ),
    applied_to: z.array(
      z.object({
        label_selector: z.object({ selector: z.string() }).nullish(),
        applied_to_resources: z.array(z.unknown()).nullish(),
      }),
    ),
  }),
  balancer: named.extend({
    public_net: z.object({ ipv4: z.object({ ip: z.string().nullable() }) }),
    private_net: privateNet,
    targets: z.array(z.object({ server: z.object({ id }).nullish() })),
  }),
  machine: named.extend({
    status: z.string(),
    locked: z.boolean(),
    public_net: z.object({ ipv4: z.object({ ip: z.string() }).nullable() }),
    private_net: privateNet,
    volumes: ids,
    load_balancers: ids,
  }),
};
export type Wire = { [S in Sort]: z.infer<(typeof SCHEMAS)[S]> };

interface WireType<S extends Sort> {
  /** A reply's key. Its plural is the path, and a list's key. */
  noun: string;
  schema: z.ZodType<Wire[S]>;
  /** `selector` selects what has the scope's mark. */
  toThing(wire: Wire[S], selector: string): Things[S];
}

const toThing = ({ id, name }: Wire["key"]): Things["key"] => ({ id, name });

export const isAppliedTo = ({ applied_to }: Wire["firewall"], selector: string): boolean =>
  applied_to.some(({ label_selector }) => label_selector?.selector === selector);

export const targetsOf = ({ targets }: Wire["balancer"]): string[] => targets.flatMap(({ server }) => server?.id ?? []);

export const TYPES: { [S in Sort]: WireType<S> } = {
  key: { noun: "ssh_key", schema: SCHEMAS.key, toThing },
  placement: { noun: "placement_group", schema: SCHEMAS.placement, toThing },
  network: {
    noun: "network",
    schema: SCHEMAS.network,
    toThing: (network) => ({ ...toThing(network), range: network.ip_range }),
  },
  firewall: {
    noun: "firewall",
    schema: SCHEMAS.firewall,
    toThing(firewall, selector) {
      const openings = firewall.rules
        .filter(({ direction, protocol, port }) => direction === "in" && protocol === "tcp" && /^\d+$/.test(port ?? ""))
        .map(({ port, source_ips }) => ({ port: Number(port), sources: source_ips }));
      const isAltered = openings.length < firewall.rules.length || !isAppliedTo(firewall, selector);
      return { ...toThing(firewall), openings, isAltered };
    },
  },
  balancer: {
    noun: "load_balancer",
    schema: SCHEMAS.balancer,
    toThing: (balancer) => ({
      ...toThing(balancer),
      // It takes no targets until it is in the network.
      address: balancer.private_net.length > 0 ? (balancer.public_net.ipv4.ip ?? undefined) : undefined,
      targets: targetsOf(balancer),
    }),
  },
  machine: {
    noun: "server",
    schema: SCHEMAS.machine,
    toThing: ({ status, locked, ...server }) => ({
      ...toThing(server),
      // A new server is off between its creation and its start.
      state: status === "running" || (status === "off" && !locked) ? status : "busy",
      publicAddress: server.public_net.ipv4?.ip,
      privateAddress: server.private_net[0]?.ip,
    }),
  },
};
