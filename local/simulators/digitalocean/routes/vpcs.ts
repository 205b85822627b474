import { ApiRefusal, ok, orNotFound } from "../../reply.ts";
import { ipRangeOf, subnetsOf } from "../network.ts";
import type { VpcRecord } from "../state.ts";
import { asVpcMember } from "../timeline.ts";
import { timestamp } from "../wire.ts";
import { type DoCall, type DoRoute, paged, route } from "./route.ts";

export const vpcRoutes: DoRoute[] = [
  route("GET", "/v2/vpcs", ["vpc:read"], (call) =>
    paged(call, "vpcs", call.team.vpcs, (vpc) => describeVpc(call, vpc)),
  ),
  route("GET", "/v2/vpcs/:vpc", ["vpc:read"], (call) => {
    // A VPC that is only assumed to exist has no region until a cluster uses it, so there is nothing to show yet.
    if (call.settings.assumePrerequisites && call.team.vpcs.every(({ id }) => id !== call.params.vpc))
      throw new ApiRefusal(403);
    return ok({ vpc: describeVpc(call, findVpc(call)) });
  }),
  route("GET", "/v2/vpcs/:vpc/members", ["vpc:read"], (call) => {
    const vpc = findVpc(call);
    const clusters = call.team.clusters.filter(({ network }) => network.vpc_uuid === vpc.id);
    const members = [...clusters.map(asVpcMember), ...(vpc.leaving ?? [])];
    return paged(call, "members", members, ({ id, name, createdAt }) => ({
      urn: `do:kubernetes:${id}`,
      name,
      created_at: timestamp(createdAt),
    }));
  }),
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

function findVpc({ team, params }: DoCall): VpcRecord {
  return orNotFound(team.vpcs.find(({ id }) => id === params.vpc));
}

function describeVpc({ team }: DoCall, vpc: VpcRecord): object {
  return {
    id: vpc.id,
    urn: `do:vpc:${vpc.id}`,
    name: vpc.name,
    description: "",
    region: vpc.region,
    ip_range: ipRangeOf(team, vpc),
    default: vpc.isDefault,
    created_at: timestamp(vpc.createdAt),
  };
}
