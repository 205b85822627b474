import { randomUUID } from "node:crypto";
import * as z from "zod";
import { ok } from "../../reply.ts";
import { unprocessable } from "../errors.ts";
import { parse, tagName } from "../requests.ts";
import { type DoCall, type DoRoute, found, listed, paged, route } from "../routes/route.ts";
import type { Team } from "../state.ts";
import { timestamp } from "../wire.ts";
import type { DropletRecord, FirewallRecord } from "./state.ts";

const FIREWALLS = "/v2/firewalls";
const MOST_RULES = 50;

const list = <T>(item: z.ZodType<T>, most: number) =>
  z
    .array(item)
    .max(most)
    .nullish()
    .transform((items) => items ?? []);

const peers = z.object({
  addresses: z.array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()])).optional(),
  droplet_ids: z.array(z.int()).optional(),
  load_balancer_uids: z.array(z.string()).optional(),
  tags: z.array(tagName).optional(),
});
const rule = z.object({
  protocol: z.enum(["tcp", "udp", "icmp"]),
  ports: z
    .string()
    .regex(/^(all|\d+(-\d+)?)$/)
    .default("0")
    .transform((ports) => (["all", "1-65535"].includes(ports) ? "0" : ports)),
});

/** A PUT takes the same, and so resets what it leaves out. */
const firewallRequest = z.object({
  name: z.string().regex(/^[a-zA-Z0-9][a-zA-Z0-9.-]+$/),
  droplet_ids: list(z.int(), 10),
  tags: list(tagName, 5),
  inbound_rules: list(rule.extend({ sources: peers }), MOST_RULES),
  outbound_rules: list(rule.extend({ destinations: peers }), MOST_RULES),
});
export type FirewallSettings = Omit<z.infer<typeof firewallRequest>, "name">;

export const firewallRoutes: DoRoute[] = [
  route("GET", FIREWALLS, ["firewall:read"], (call) =>
    paged(call, "firewalls", listed(call, call.team.firewalls), describeFirewall),
  ),
  route("POST", FIREWALLS, ["firewall:create"], (call) => {
    const firewall = { id: randomUUID(), createdAt: call.now, ...requested(call) };
    call.team.firewalls.push(firewall);
    return { status: 202, body: { firewall: describeFirewall(firewall) } };
  }),
  route("GET", `${FIREWALLS}/:id`, ["firewall:read"], (call) =>
    ok({ firewall: describeFirewall(found(call, call.team.firewalls)) }),
  ),
  route("PUT", `${FIREWALLS}/:id`, ["firewall:update"], (call) =>
    ok({ firewall: describeFirewall(Object.assign(found(call, call.team.firewalls), requested(call))) }),
  ),
  route("DELETE", `${FIREWALLS}/:id`, ["firewall:delete"], (call) => {
    const { firewalls } = call.team;
    firewalls.splice(firewalls.indexOf(found(call, firewalls)), 1);
    return { status: 204 };
  }),
];

function requested({ team, body }: DoCall): Pick<FirewallRecord, "name" | "settings"> {
  const { name, ...settings } = parse(firewallRequest, body);
  const rules = settings.inbound_rules.length + settings.outbound_rules.length;
  if (rules === 0 || rules > MOST_RULES) throw unprocessable(`a firewall must have from 1 to ${MOST_RULES} rules`);
  const unknown = settings.tags.find((tag) => !team.tags.includes(tag));
  if (unknown) throw unprocessable(`tag ${unknown} does not exist`);
  if (settings.droplet_ids.some((id) => team.droplets.every((droplet) => droplet.id !== id)))
    throw unprocessable("invalid droplet id");
  return { name, settings };
}

export function firewallsOf({ firewalls }: Team, { id, tags }: DropletRecord): FirewallRecord[] {
  return firewalls.filter(
    ({ settings }) => settings.droplet_ids.includes(id) || settings.tags.some((tag) => tags.includes(tag)),
  );
}

function describeFirewall({ id, name, createdAt, settings }: FirewallRecord): object {
  return { id, name, status: "succeeded", created_at: timestamp(createdAt), pending_changes: [], ...settings };
}
