import * as z from "zod";
import { LOCATIONS } from "../catalog.ts";
import { invalid, parse, refusal } from "../errors.ts";
import { drop, type Records } from "../state.ts";
import { created, describeStored, find, NO_CONTENT, named, newRecord, readRoutes, route, type World } from "./route.ts";

const PRIVATE = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];

function spanOf(range: string): { first: number; size: number } {
  const [address = "", length] = range.split("/");
  return {
    first: address.split(".").reduce((sum, byte) => sum * 256 + Number(byte), 0),
    size: 2 ** (32 - Number(length)),
  };
}

function isWithin(outer: string, inner: string): boolean {
  const [big, small] = [spanOf(outer), spanOf(inner)];
  return big.first <= small.first && small.first + small.size <= big.first + big.size;
}

const addressAt = (range: string, offset: number): string =>
  [24, 16, 8, 0].map((shift) => ((spanOf(range).first + offset) >>> shift) & 255).join(".");

export const ipv4Range = z
  .cidrv4()
  .refine((range) => spanOf(range).first % spanOf(range).size === 0, "has host bits set");

const networkBody = z.object({
  ip_range: ipv4Range
    .refine((range) => PRIVATE.some((outer) => isWithin(outer, range)), "must be private")
    .refine((range) => spanOf(range).size >= 256, "must be at least a /24"),
  subnets: z
    .array(
      z.object({
        type: z.literal("cloud"),
        ip_range: ipv4Range,
        network_zone: z.enum(LOCATIONS.map((each) => each.network_zone)),
      }),
    )
    .default([]),
});

/** The lowest address that is free, so a deleted server's is given out again at once. */
export function addressIn({ project }: World, networkId: number, location: string): string {
  const zone = named(LOCATIONS, "location", location).network_zone;
  const subnet = named(project.networks, "network", networkId).subnets.find(
    ({ network_zone }) => network_zone === zone,
  );
  if (!subnet) throw refusal(422, "no_subnet_available", `the network has no subnet in ${zone}`);
  const members = [...project.servers, ...project.load_balancers].filter(({ network }) => network === networkId);
  for (let offset = 2; offset < spanOf(subnet.ip_range).size - 1; offset++) {
    const address = addressAt(subnet.ip_range, offset);
    if (members.every(({ privateAddress }) => privateAddress !== address)) return address;
  }
  throw refusal(422, "no_subnet_available", "the subnet has no free address");
}

function describe({ project }: World, network: Records["networks"]): object {
  const attached = (all: { id: number; network?: number | undefined }[]) =>
    all.filter((each) => each.network === network.id).map(({ id }) => id);
  return {
    ...describeStored(network),
    ip_range: network.ip_range,
    subnets: network.subnets.map((subnet) => ({ ...subnet, gateway: addressAt(network.ip_range, 1) })),
    routes: [],
    servers: attached(project.servers),
    load_balancers: attached(project.load_balancers),
    protection: { delete: false },
    expose_routes_to_vswitch: false,
  };
}

export const networkRoutes = [
  ...readRoutes("networks", describe),
  route("POST", "/networks", (call) => {
    const body = parse(networkBody, call.body);
    if (!body.subnets.every(({ ip_range }) => isWithin(body.ip_range, ip_range)))
      throw invalid("subnets", "must be within ip_range");
    const network = { ...newRecord(call, call.project.networks, call.body), ...body };
    call.project.networks.push(network);
    return created({ network: describe(call, network) });
  }),
  // As documented, what is attached does not stop it, and is cut off.
  route("DELETE", "/networks/:id", (call) => {
    const { networks, servers, load_balancers } = call.project;
    const network = find(call, "networks");
    for (const member of [...servers, ...load_balancers]) if (member.network === network.id) member.network = undefined;
    drop(networks, network);
    return NO_CONTENT;
  }),
];
