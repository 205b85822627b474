import { randomBytes } from "node:crypto";
import * as z from "zod";
import { ok } from "../../reply.ts";
import { IMAGES, INCLUDED_TRAFFIC, LOCATIONS, SERVER_TYPES } from "../catalog.ts";
import { invalid, parse, refusal } from "../errors.ts";
import { guards, type ServerRecord } from "../state.ts";
import { addressIn } from "./networks.ts";
import { describeGroup } from "./placement.ts";
import {
  type Call,
  created,
  describeStored,
  findUnlocked,
  isLocked,
  named,
  newRecord,
  readRoutes,
  reference,
  route,
  startAction,
  type World,
} from "./route.ts";

const GROUP_SIZE = 10;

const serverBody = z.object({
  name: z.hostname().max(63),
  server_type: reference,
  image: reference,
  location: reference.default("fsn1"),
  ssh_keys: z.array(reference).default([]),
  user_data: z
    .string()
    .refine((text) => Buffer.byteLength(text) <= 32 * 1024, "is limited to 32 KiB")
    .default(""),
  networks: z.array(z.int()).max(1, "the simulator takes one network").default([]),
  firewalls: z
    .array(z.object({ firewall: z.int() }))
    .max(5)
    .default([]),
  placement_group: z.int().optional(),
});

function statusOf(world: World, server: ServerRecord): string {
  const { createdAt, startsAt, publicAddress, isOn, goneAt } = server;
  if (goneAt !== undefined) return "deleting";
  if (publicAddress === undefined || world.now < (createdAt + startsAt) / 2) return "initializing";
  // It has been made, and has yet to be started.
  if (world.now < startsAt) return "off";
  if (!isOn) return "off";
  return isLocked(world, server) ? "starting" : "running";
}

function describe(world: World, server: ServerRecord): object {
  const { firewalls, load_balancers, placement_groups } = world.project;
  const { id, network, publicAddress: ip } = server;
  const type = named(SERVER_TYPES, "server_type", server.type);
  const status = statusOf(world, server);
  const group = placement_groups.find((each) => each.id === server.placement);
  return {
    ...describeStored(server),
    status,
    locked: isLocked(world, server),
    public_net: {
      ipv4: ip ? { id, ip, blocked: false, dns_ptr: `${server.name}.invalid` } : null,
      ipv6: null,
      floating_ips: [],
      firewalls: firewalls.filter((firewall) => guards(firewall, server)).map(({ id }) => ({ id, status: "applied" })),
    },
    private_net:
      network && status !== "initializing"
        ? [{ network, ip: server.privateAddress, alias_ips: [], mac_address: "86:00:00:00:00:01" }]
        : [],
    server_type: type,
    location: named(LOCATIONS, "location", server.location),
    image: named(IMAGES, "image", server.image),
    iso: null,
    rescue_enabled: false,
    backup_window: null,
    outgoing_traffic: null,
    ingoing_traffic: null,
    included_traffic: INCLUDED_TRAFFIC,
    protection: { delete: false, rebuild: false },
    volumes: server.volumes,
    load_balancers: load_balancers
      .filter(({ targets }) => targets.some((target) => target.id === id))
      .map(({ id }) => id),
    primary_disk_size: type.disk,
    placement_group: group ? describeGroup(world, group) : null,
  };
}

function addServer(call: Call): ServerRecord {
  const { project, settings, now } = call;
  const body = parse(serverBody, call.body);
  const type = named(SERVER_TYPES, "server_type", body.server_type);
  const location = named(LOCATIONS, "location", body.location).name;
  const firewalls = body.firewalls.map(({ firewall }) => named(project.firewalls, "firewalls", firewall));
  const group = body.placement_group && named(project.placement_groups, "placement_group", body.placement_group);
  const [network] = body.networks;
  const server = {
    ...newRecord(call, project.servers, call.body),
    type: type.name,
    image: named(
      IMAGES.filter(({ architecture }) => architecture === type.architecture),
      "image",
      body.image,
    ).id,
    location,
    userData: body.user_data,
    sshKeys: body.ssh_keys.map((key) => named(project.ssh_keys, "ssh_keys", key).public_key),
    network,
    placement: body.placement_group,
    volumes: [],
    privateAddress: network ? addressIn(call, network, location) : "",
    startsAt: now + settings.durations.createServer * 1000,
    isOn: true,
  };
  const sale = type.locations.find(({ name }) => name === location);
  if (!sale) throw invalid("server_type", "unsupported location for server type");
  if (project.servers.length >= settings.serverLimit)
    throw refusal(403, "resource_limit_exceeded", "server limit reached");
  if (group && describeGroup(call, group).servers.length >= GROUP_SIZE)
    throw refusal(422, "service_error", `the placement group already has ${GROUP_SIZE} servers`);
  if (!sale.available || call.soldOut.includes(type.name))
    throw refusal(412, "resource_unavailable", `${type.name} is unavailable in ${location}`);
  project.servers.push(server);
  for (const firewall of firewalls) firewall.servers.push(server.id);
  call.rack.boot(server);
  return server;
}

/** Its volumes stay. */
export async function removeServer({ project, rack }: World, server: ServerRecord, goneAt: number): Promise<void> {
  server.goneAt = goneAt;
  const changes = project.load_balancers
    .filter(({ targets }) => targets.some(({ id }) => id === server.id))
    .map((balancer) =>
      rack.balance(Object.assign(balancer, { targets: balancer.targets.filter(({ id }) => id !== server.id) })),
    );
  await Promise.all([...changes, rack.destroy(server)]);
}

const power = (name: string, command: string, steps: boolean[]) =>
  route("POST", `/servers/:id/actions/${name}`, (call) => {
    const server = findUnlocked(call, "servers");
    if (!server.isBroken) for (const isOn of steps) call.rack.setPower(server, isOn);
    return created({
      action: startAction(
        call,
        ["server", server],
        command,
        "power",
        server.isBroken ? "the server's host does not answer" : undefined,
      ),
    });
  });

export const serverRoutes = [
  ...readRoutes("servers", describe),
  route("POST", "/servers", (call) => {
    const server = addServer(call);
    const [action, start] = ["create_server", "start_server"].map((command) =>
      startAction(call, ["server", server], command, "createServer"),
    );
    const root_password = server.sshKeys.length > 0 ? null : randomBytes(15).toString("base64url");
    return created({ server: describe(call, server), action, next_actions: [start], root_password });
  }),
  route("DELETE", "/servers/:id", (call) => {
    const server = findUnlocked(call, "servers");
    removeServer(call, server, call.now + call.settings.durations.deleteServer * 1000);
    return ok({ action: startAction(call, ["server", server], "delete_server", "deleteServer") });
  }),
  power("poweron", "start_server", [true]),
  power("poweroff", "stop_server", [false]),
  power("reset", "reset_server", [false, true]),
];
