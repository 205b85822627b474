import { randomUUID } from "node:crypto";
import type { Caller } from "./accounts.ts";
import { unprocessable } from "./errors.ts";
import type { ClusterCreate } from "./requests.ts";
import type { Team, VpcRecord } from "./state.ts";
import type { ClusterNetwork } from "./wire.ts";

const NON_PUBLIC_RANGES = ["10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16"];

export function isPublic(addressOrCidr: string): boolean {
  const { first, last } = rangeOf(addressOrCidr);
  return !NON_PUBLIC_RANGES.map(rangeOf).some((range) => range.first <= first && last <= range.last);
}

export type NewVpc = Pick<VpcRecord, "region"> & Partial<VpcRecord>;

export function addVpc(team: Team, now: number, vpc: NewVpc): VpcRecord {
  const record: VpcRecord = {
    id: vpc.id ?? randomUUID(),
    name: vpc.name ?? `vpc-${team.vpcs.length + 1}`,
    region: vpc.region,
    description: vpc.description,
    ipRange: vpc.ipRange ?? freeRange(team),
    isDefault: vpc.isDefault ?? false,
    defaultSubnetId: randomUUID(),
    subnetIds: vpc.subnetIds,
    hasNatGateway: vpc.hasNatGateway ?? false,
    createdAt: now,
  };
  team.vpcs.push(record);
  return record;
}

export function subnetsOf({ defaultSubnetId, subnetIds = [] }: VpcRecord): string[] {
  return [defaultSubnetId, ...subnetIds];
}

export function freeRange(team: Team): string {
  for (let number = 0; ; number++) {
    const range = `10.${100 + (number >> 8)}.${number % 256}.0/24`;
    if (!clashWith(team, range)) return range;
  }
}

/** A range that is routed across the account, and that one of these overlaps. */
export function clashWith(team: Team, ...ranges: string[]): string | undefined {
  return team.clusters
    .filter((cluster) => cluster.vpcNative)
    .flatMap(({ network }) => [network.cluster_subnet, network.service_subnet])
    .concat(team.vpcs.flatMap(({ ipRange }) => ipRange ?? []))
    .find((taken) => ranges.some((range) => overlap(taken, range)));
}

export function defaultVpc(team: Team, now: number, region: string): VpcRecord {
  const existing = team.vpcs.find((vpc) => vpc.region === region && vpc.isDefault);
  return existing ?? addVpc(team, now, { region, name: `default-${region}`, isDefault: true });
}

export function networkFor(caller: Caller, request: ClusterCreate): ClusterNetwork {
  checkSubnets(caller.team, request);
  if (request.worker_subnet_uuid && !request.vpc_uuid) throw unprocessable("worker_subnet_uuid requires vpc_uuid");
  const vpc = vpcFor(caller, request);
  const subnet = request.worker_subnet_uuid;
  if (subnet && !subnetsOf(vpc).includes(subnet) && !caller.settings.assumePrerequisites) {
    throw unprocessable(`subnet ${subnet} was not found in the VPC`);
  }
  if (request.isolated_workers && !vpc.hasNatGateway && !caller.settings.assumePrerequisites) {
    throw unprocessable("isolated workers require a NAT gateway in the VPC");
  }
  return {
    vpc_uuid: vpc.id,
    worker_subnet_uuid: request.worker_subnet_uuid ?? vpc.defaultSubnetId,
    cluster_subnet: request.cluster_subnet ?? "10.244.0.0/16",
    service_subnet: request.service_subnet ?? "10.245.0.0/16",
    isolated_workers: request.isolated_workers ?? false,
  };
}

function vpcFor({ team, settings, now }: Caller, { region, vpc_uuid: id }: ClusterCreate): VpcRecord {
  if (!id) return defaultVpc(team, now, region);
  const named = team.vpcs.find((vpc) => vpc.region === region && vpc.id === id);
  if (named) return named;
  if (settings.assumePrerequisites) return addVpc(team, now, { region, id });
  throw unprocessable(`VPC ${id} was not found in region ${region}`);
}

/** Naming the subnets selects VPC-native networking, whose ranges are routed across the whole account. */
function checkSubnets(team: Team, { cluster_subnet: pods, service_subnet: services }: ClusterCreate): void {
  if (!pods && !services) return;
  if (!pods || !services) throw unprocessable("cluster_subnet and service_subnet must be given together");
  if ([pods, services].some(isPublic)) throw unprocessable("the subnets must be in a private range");
  if (overlap(pods, services)) throw unprocessable("cluster_subnet overlaps with service_subnet");
  const clash = clashWith(team, pods, services);
  if (clash) throw unprocessable(`the requested subnets overlap with ${clash}, which is in use in this account`);
}

function overlap(cidr: string, other: string): boolean {
  const [a, b] = [rangeOf(cidr), rangeOf(other)];
  return a.first <= b.last && b.first <= a.last;
}

export function rangeOf(addressOrCidr: string): { first: number; last: number } {
  const [address = "", prefixLength = "32"] = addressOrCidr.split("/");
  const value = address.split(".").reduce((sum, octet) => sum * 256 + Number(octet), 0);
  const size = 2 ** (32 - Number(prefixLength));
  const first = value - (value % size);
  return { first, last: first + size - 1 };
}
