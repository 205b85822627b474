import * as z from "zod";
import { ok } from "../../reply.ts";
import { BALANCER_TYPE, INCLUDED_TRAFFIC, LOCATIONS } from "../catalog.ts";
import { invalid, parse, refusal } from "../errors.ts";
import { type BalancerRecord, drop } from "../state.ts";
import { addressIn } from "./networks.ts";
import {
  type Call,
  created,
  describeStored,
  findUnlocked,
  named,
  newRecord,
  readRoutes,
  reference,
  route,
  startAction,
  type World,
} from "./route.ts";

const port = z.int().min(1).max(65_535);
const service = z.object({
  protocol: z.literal("tcp"),
  listen_port: port,
  destination_port: port,
  proxyprotocol: z.boolean(),
  health_check: z.object({
    protocol: z.literal("tcp"),
    port,
    interval: z.int().min(3).max(60),
    timeout: z.int().min(1).max(60),
    retries: z.int().min(1).max(5),
  }),
});
const balancerBody = z.object({
  load_balancer_type: reference,
  location: reference,
  network: z.int().optional(),
  algorithm: z.object({ type: z.enum(["round_robin", "least_connections"]) }).default({ type: "round_robin" }),
  services: z.array(service).max(BALANCER_TYPE.max_services).default([]),
});
const targetBody = z.object({
  type: z.literal("server"),
  server: z.object({ id: z.int() }),
  use_private_ip: z.boolean().default(false),
});

function describe({ project, now }: World, balancer: BalancerRecord): object {
  const { network, privateAddress, publicAddress = null, services, algorithm } = balancer;
  const targets = balancer.targets.map(({ id, usesPrivateAddress }) => {
    const server = named(project.servers, "server", id);
    return {
      type: "server",
      server: { id, ip: usesPrivateAddress ? server.privateAddress : (server.publicAddress ?? "") },
      use_private_ip: usesPrivateAddress,
      health_status: services.map(({ listen_port }) => ({
        listen_port,
        status: server.isOn ? "healthy" : "unhealthy",
      })),
    };
  });
  return {
    ...describeStored(balancer),
    public_net: { enabled: true, ipv4: { ip: publicAddress, dns_ptr: null }, ipv6: { ip: null, dns_ptr: null } },
    private_net: network && balancer.attachedAt <= now ? [{ network, ip: privateAddress }] : [],
    location: named(LOCATIONS, "location", balancer.location),
    load_balancer_type: BALANCER_TYPE,
    protection: { delete: false },
    services,
    targets,
    algorithm,
    outgoing_traffic: null,
    ingoing_traffic: null,
    included_traffic: INCLUDED_TRAFFIC,
  };
}

export function addBalancer(world: World, request: unknown): BalancerRecord {
  const { load_balancer_type, ...body } = parse(balancerBody, request);
  named([BALANCER_TYPE], "load_balancer_type", load_balancer_type);
  const location = named(LOCATIONS, "location", body.location).name;
  if (new Set(body.services.map((each) => each.listen_port)).size < body.services.length)
    throw refusal(412, "source_port_already_used", "the source port is already in use");
  const balancer = {
    ...newRecord(world, world.project.load_balancers, request),
    ...body,
    location,
    privateAddress: body.network ? addressIn(world, body.network, location) : "",
    attachedAt: world.now + world.settings.durations.createBalancer * 1000,
    targets: [],
  };
  world.project.load_balancers.push(balancer);
  world.rack.balance(balancer);
  return balancer;
}

export function removeBalancer({ project, rack }: World, balancer: BalancerRecord): Promise<void> {
  drop(project.load_balancers, balancer);
  return rack.destroyBalancer(balancer);
}

const action = (
  name: string,
  change: (call: Call, balancer: BalancerRecord, target: z.infer<typeof targetBody>) => void,
) =>
  route("POST", `/load_balancers/:id/actions/${name}`, (call) => {
    const balancer = findUnlocked(call, "load_balancers");
    change(call, balancer, parse(targetBody, call.body));
    call.rack.balance(balancer);
    return created({ action: startAction(call, ["load_balancer", balancer], name) });
  });

export const balancerRoutes = [
  ...readRoutes("load_balancers", describe),
  route("POST", "/load_balancers", (call) => {
    const balancer = addBalancer(call, call.body);
    const action = startAction(call, ["load_balancer", balancer], "create_load_balancer", "createBalancer");
    return created({ load_balancer: describe(call, balancer), action });
  }),
  route("DELETE", "/load_balancers/:id", (call) => {
    const balancer = findUnlocked(call, "load_balancers");
    removeBalancer(call, balancer);
    // The document has a 204, but Hetzner's newer clients expect an action.
    return ok({ action: startAction(call, ["load_balancer", balancer], "delete_load_balancer") });
  }),
  action("add_target", ({ project }, { targets, network }, { server: { id }, use_private_ip }) => {
    const server = named(
      project.servers.filter(({ goneAt }) => goneAt === undefined),
      "server",
      id,
    );
    if (targets.some((target) => target.id === id))
      throw refusal(422, "target_already_defined", "the target is already defined");
    if (use_private_ip && !network)
      throw refusal(422, "load_balancer_not_attached_to_network", "the load balancer is in no network");
    if (use_private_ip && server.network !== network)
      throw refusal(422, "resolve_cloud_private_targets_error", "the server is not in the load balancer's network");
    if (targets.length === BALANCER_TYPE.max_targets)
      throw refusal(403, "resource_limit_exceeded", "target limit reached");
    targets.push({ id, usesPrivateAddress: use_private_ip });
  }),
  action("remove_target", (_call, { targets }, { server }) => {
    const target = targets.find(({ id }) => id === server.id);
    if (!target) throw invalid("server", "is not a target");
    drop(targets, target);
  }),
];
