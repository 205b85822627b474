import * as z from "zod";
import { parse, refusal } from "../errors.ts";
import { drop, type FirewallRecord, isSelected } from "../state.ts";
import { ipv4Range } from "./networks.ts";
import {
  type Call,
  created,
  describeStored,
  findUnlocked,
  NO_CONTENT,
  named,
  newRecord,
  readRoutes,
  route,
  startAction,
  type World,
} from "./route.ts";

const canonical = (range: string): string =>
  range.replace(/^[^/]+/, (address) => new URL(`http://[${address}]`).hostname.slice(1, -1));
const ranges = z
  .array(z.union([ipv4Range, z.cidrv6().transform(canonical)]))
  .max(100)
  .default([]);
const rule = z
  .object({
    description: z.string().max(255).nullable().default(null),
    direction: z.enum(["in", "out"]),
    protocol: z.enum(["tcp", "udp", "icmp", "esp", "gre"]),
    port: z
      .string()
      .regex(/^(any|\d+(-\d+)?)$/)
      .nullable()
      .default(null),
    source_ips: ranges,
    destination_ips: ranges,
  })
  .refine(
    ({ protocol, port }) => ["tcp", "udp"].includes(protocol) === (port !== null),
    "only tcp and udp have a port, and need one",
  )
  .refine((each) => (each.direction === "in" ? each.source_ips : each.destination_ips).length > 0, "needs addresses");
const rules = z.array(rule).max(50);
const resources = z.array(
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("server"), server: z.object({ id: z.int() }) }),
    z.object({ type: z.literal("label_selector"), label_selector: z.object({ selector: z.string() }) }),
  ]),
);
type Resource = z.infer<typeof resources>[number];

function describe({ project }: World, firewall: FirewallRecord): object {
  const server = (id: number) => ({ type: "server", server: { id } });
  const selections = firewall.selectors.map((selector) => ({
    type: "label_selector",
    label_selector: { selector },
    applied_to_resources: project.servers.filter((each) => isSelected(selector, each)).map(({ id }) => server(id)),
  }));
  return {
    ...describeStored(firewall),
    rules: firewall.rules,
    applied_to: [...firewall.servers.map(server), ...selections],
  };
}

/** The firewall's list for a resource's type, and the resource's entry in it. */
function placeOf(
  { project }: World,
  firewall: FirewallRecord,
  resource: Resource,
): [(string | number)[], string | number] {
  if (resource.type === "label_selector") return [firewall.selectors, resource.label_selector.selector];
  return [firewall.servers, named(project.servers, "server", resource.server.id).id];
}

function apply(world: World, firewall: FirewallRecord, to: Resource[]): object[] {
  const places = to.map((resource) => placeOf(world, firewall, resource));
  if (places.some(([list, entry]) => list.includes(entry)))
    throw refusal(422, "firewall_already_applied", "the firewall is already applied");
  for (const [list, entry] of places) list.push(entry);
  return places.map(() => startAction(world, ["firewall", firewall], "apply_firewall"));
}

const action = (name: string, change: (call: Call, firewall: FirewallRecord) => object[]) =>
  route("POST", `/firewalls/:id/actions/${name}`, (call) =>
    created({ actions: change(call, findUnlocked(call, "firewalls")) }),
  );

export const firewallRoutes = [
  ...readRoutes("firewalls", describe),
  route("POST", "/firewalls", (call) => {
    const body = parse(z.object({ rules: rules.default([]), apply_to: resources.default([]) }), call.body);
    const firewall = {
      ...newRecord(call, call.project.firewalls, call.body),
      rules: body.rules,
      servers: [],
      selectors: [],
    };
    const actions = apply(call, firewall, body.apply_to);
    call.project.firewalls.push(firewall);
    return created({ firewall: describe(call, firewall), actions });
  }),
  route("DELETE", "/firewalls/:id", (call) => {
    const firewall = findUnlocked(call, "firewalls");
    if (firewall.servers.length + firewall.selectors.length > 0)
      throw refusal(422, "resource_in_use", "the firewall is still in use");
    drop(call.project.firewalls, firewall);
    return NO_CONTENT;
  }),
  action("set_rules", (call, firewall) => {
    firewall.rules = parse(z.object({ rules }), call.body).rules;
    return [startAction(call, ["firewall", firewall], "set_firewall_rules")];
  }),
  action("apply_to_resources", (call, firewall) =>
    apply(call, firewall, parse(z.object({ apply_to: resources }), call.body).apply_to),
  ),
  action("remove_from_resources", (call, firewall) => {
    const places = parse(z.object({ remove_from: resources }), call.body).remove_from.map((each) =>
      placeOf(call, firewall, each),
    );
    if (places.some(([list, entry]) => !list.includes(entry)))
      throw refusal(404, "firewall_resource_not_found", "the firewall is not applied to it");
    for (const [list, entry] of places) drop(list, entry);
    return places.map(() => startAction(call, ["firewall", firewall], "remove_firewall"));
  }),
];
