import * as z from "zod";
import { ApiRefusal, ok, type SimulatedReply } from "../../reply.ts";
import { unprocessable } from "../errors.ts";
import { addVpc, clashWith, isPublic, subnetsOf } from "../network.ts";
import { parse, regionSlug } from "../requests.ts";
import type { Team, VpcRecord } from "../state.ts";
import { asVpcMember } from "../timeline.ts";
import { timestamp } from "../wire.ts";
import { type DoCall, type DoRoute, found, listed, paged, route } from "./route.ts";

export const vpcRoutes: DoRoute[] = [
  route("GET", "/v2/vpcs", ["vpc:read"], (call) => paged(call, "vpcs", listed(call, call.team.vpcs), describeVpc)),
  route("GET", "/v2/vpcs/:vpc", ["vpc:read"], (call) => {
    // A VPC that is only assumed to exist has no region until a cluster uses it, so there is nothing to show yet.
    if (call.settings.assumePrerequisites && call.team.vpcs.every(({ id }) => id !== call.params.vpc))
      throw new ApiRefusal(403);
    return ok({ vpc: describeVpc(findVpc(call)) });
  }),
  route("POST", "/v2/vpcs", ["vpc:create"], createVpc),
  route("DELETE", "/v2/vpcs/:vpc", ["vpc:delete"], deleteVpc),
  route("GET", "/v2/vpcs/:vpc/members", ["vpc:read"], (call) =>
    paged(call, "members", membersOf(call.team, findVpc(call)), ({ type, id, name, createdAt }) => ({
      urn: `do:${type}:${id}`,
      name,
      created_at: timestamp(createdAt),
    })),
  ),
  // What is assumed to exist cannot be listed, here or below.
  route("GET", "/v2/vpcs/:vpc/subnets", ["vpc:read"], (call) => {
    if (call.settings.assumePrerequisites) throw new ApiRefusal(403);
    const vpc = findVpc(call);
    return paged(call, "vpc_subnets", subnetsOf(vpc), (id) => ({ id, vpc_id: vpc.id }));
  }),
  route("GET", "/v2/vpc_nat_gateways", ["nat_gateway:read"], (call) => {
    if (call.settings.assumePrerequisites) throw new ApiRefusal(403);
    const served = call.team.vpcs.filter(({ hasNatGateway }) => hasNatGateway);
    return paged(call, "vpc_nat_gateways", served, ({ id, region }) => ({
      state: "ACTIVE",
      region,
      vpcs: [{ vpc_uuid: id }],
    }));
  }),
];

const vpcCreate = z.object({
  name: z.string().regex(/^[a-zA-Z0-9.-]+$/),
  description: z.string().max(255).optional(),
  region: regionSlug,
  ip_range: z
    .cidrv4()
    .regex(/\/(1[6-9]|2[0-8])$/, "must be from /28 to /16")
    .optional(),
});

function createVpc({ team, body, now }: DoCall): SimulatedReply {
  const { ip_range: ipRange, ...vpc } = parse(vpcCreate, body);
  if (team.vpcs.some(({ name }) => name === vpc.name)) throw unprocessable("a VPC with the same name already exists");
  if (ipRange && isPublic(ipRange)) throw unprocessable("ip_range must be a private range");
  const clash = ipRange && clashWith(team, ipRange);
  if (clash) throw unprocessable(`This range/size overlaps with another VPC network in your account: ${clash}`);
  const isDefault = team.vpcs.every(({ region }) => region !== vpc.region);
  return { status: 201, body: { vpc: describeVpc(addVpc(team, now, { ...vpc, ipRange, isDefault })) } };
}

function deleteVpc(call: DoCall): SimulatedReply {
  const vpc = findVpc(call);
  if (vpc.isDefault) throw new ApiRefusal(403, "Can not delete default VPCs");
  if (membersOf(call.team, vpc).length > 0) throw new ApiRefusal(403, "Can not delete VPC with members");
  call.team.vpcs = call.team.vpcs.filter((other) => other !== vpc);
  return { status: 204 };
}

function membersOf({ clusters, droplets, balancers }: Team, vpc: VpcRecord) {
  const present = clusters.filter(({ network }) => network.vpc_uuid === vpc.id).map(asVpcMember);
  return [
    ...[...present, ...(vpc.leaving ?? [])].map((member) => ({ ...member, type: "kubernetes" })),
    ...droplets.filter(({ vpcId }) => vpcId === vpc.id).map((member) => ({ ...member, type: "droplet" })),
    ...balancers.filter(({ vpcId }) => vpcId === vpc.id).map((member) => ({ ...member, type: "loadbalancer" })),
  ];
}

function findVpc(call: DoCall): VpcRecord {
  return found(call, call.team.vpcs, call.params.vpc);
}

function describeVpc(vpc: VpcRecord): object {
  return {
    id: vpc.id,
    urn: `do:vpc:${vpc.id}`,
    name: vpc.name,
    description: vpc.description ?? "",
    region: vpc.region,
    ip_range: vpc.ipRange,
    default: vpc.isDefault,
    created_at: timestamp(vpc.createdAt),
  };
}
