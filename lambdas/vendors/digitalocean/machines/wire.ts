import * as z from "zod";
import { optionalList } from "../wire.ts";

const id = z.union([z.string(), z.number()]).transform(String);
const text = z.string().nullish();

export const namedSchema = z.object({ id, name: z.string() });

export const dropletSchema = namedSchema.extend({
  status: z.string(),
  locked: z.boolean().nullish(),
  tags: optionalList(z.string()),
  volume_ids: optionalList(z.string()),
  networks: z.object({ v4: optionalList(z.object({ type: z.string(), ip_address: z.string() })) }).nullish(),
});

export const networkSchema = namedSchema.extend({ ip_range: z.string(), default: z.boolean().nullish() });

export const memberSchema = z.object({ urn: z.string(), name: text });

export const balancerSchema = namedSchema.extend({ status: text, ip: text, droplet_ids: optionalList(id) });

/** Loose, because any other field, such as `tags`, lets more through. */
const peersSchema = z.looseObject({ addresses: optionalList(z.string()) });
const ruleSchema = z.object({ protocol: z.string(), ports: text });

export const firewallSchema = namedSchema.extend({
  status: text,
  tags: optionalList(z.string()),
  droplet_ids: optionalList(id),
  inbound_rules: optionalList(ruleSchema.extend({ sources: peersSchema })),
  outbound_rules: optionalList(ruleSchema.extend({ destinations: peersSchema })),
});
export type Firewall = z.infer<typeof firewallSchema>;

export const regionSchema = z.object({ slug: z.string(), available: z.boolean() });

export const imageSchema = z.object({ regions: optionalList(z.string()), min_disk_size: z.number().nullish() });
