import type { Problem } from "../../../../schemas/api/problem.ts";
import { isPrivate, overlap } from "../../../../schemas/values/ranges.ts";
import { routedRanges } from "../../../vendors/digitalocean/ranges.ts";
import type { Cluster } from "../../../vendors/digitalocean/wire.ts";
import type { Network, TakenRange } from "../model.ts";
import type { NamedSpec } from "../settings.ts";

// What DigitalOcean would refuse of a new cluster's network, found before anything is made or destroyed.

const isSame = (a: string | null | undefined, b: string | undefined): boolean => a?.toLowerCase() === b?.toLowerCase();

export function networkProblems(spec: NamedSpec, network: Network): Problem[] {
  const [misplaced] = vpcProblems(spec, network);
  return [
    ...(misplaced ? [misplaced] : [...subnetProblems(spec, network), ...natProblems(spec, network)]),
    ...rangeProblems(spec, network),
    ...firewallProblems(spec),
  ];
}

function vpcProblems({ region, vpcUuid }: NamedSpec, { vpc }: Network): Problem[] {
  if (vpc === undefined || vpc.region === region) return [];
  const message = vpc.region ? `${vpcUuid} is in ${vpc.region}.` : `The account has no VPC ${vpcUuid}.`;
  return [
    { field: "spec.vpcUuid", message, remedy: `Name a VPC in ${region}, or remove the field for the default one.` },
  ];
}

function subnetProblems({ workerSubnetUuid }: NamedSpec, { subnetIds }: Network): Problem[] {
  if (subnetIds === undefined || subnetIds.some((id) => isSame(id, workerSubnetUuid))) return [];
  const remedy = "Name one of its subnets, or remove the field for the default one.";
  return [{ field: "spec.workerSubnetUuid", message: `The VPC has no subnet ${workerSubnetUuid}.`, remedy }];
}

function natProblems({ region, vpcUuid }: NamedSpec, { vpcs, vpcsWithNatGateway }: Network): Problem[] {
  if (vpcsWithNatGateway === undefined || !(vpcUuid || vpcs)) return [];
  const id = vpcUuid ?? vpcs?.find((vpc) => vpc.default && vpc.region === region)?.id;
  if (vpcsWithNatGateway.some((served) => isSame(served, id))) return [];
  const remedy = "Make one first, or name a VPC that has one in spec.vpcUuid.";
  return [{ field: "spec.isolatedWorkers", message: "The VPC has no active NAT gateway.", remedy }];
}

function rangeProblems({ clusterSubnet, serviceSubnet }: NamedSpec, network: Network): Problem[] {
  if (clusterSubnet === undefined || serviceSubnet === undefined) return [];
  const { vpcs = [], clusterRanges = [] } = network;
  const inUse = [
    ...clusterRanges,
    ...vpcs.flatMap(({ id, name, ip_range: range }) => (range ? { range, by: `VPC ${name ?? id}` } : [])),
  ];
  const check = (field: string, range: string, taken: TakenRange[]): Problem[] => {
    const remedy = "Choose a free range within 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16.";
    if (!isPrivate(range)) return [{ field, message: `${range} is not a private range.`, remedy }];
    const clash = taken.find((other) => overlap(other.range, range));
    return clash ? [{ field, message: `${range} overlaps ${clash.range} of ${clash.by}.`, remedy }] : [];
  };
  return [
    ...check("spec.clusterSubnet", clusterSubnet, inUse),
    ...check("spec.serviceSubnet", serviceSubnet, [{ range: clusterSubnet, by: "spec.clusterSubnet" }, ...inUse]),
  ];
}

export function firewallProblems({ controlPlaneFirewall }: NamedSpec): Problem[] {
  return (controlPlaneFirewall?.allowedAddresses ?? []).flatMap((range, index) => {
    const field = `spec.controlPlaneFirewall.allowedAddresses[${index}]`;
    return isPrivate(range) ? { field, message: `${range} is private.`, remedy: "List public addresses only." } : [];
  });
}

/** Refuses a replacement whose new network settings could not be checked, since the old cluster is deleted first. */
export function uncheckedProblems(spec: NamedSpec, network: Network, outgoing: Cluster): Problem[] {
  const { vpcUuid, workerSubnetUuid, clusterSubnet, serviceSubnet, isolatedWorkers } = spec;
  const keepsVpc = outgoing.region === spec.region && isSame(outgoing.vpc_uuid, vpcUuid);
  const keepsSubnet = keepsVpc && isSame(outgoing.worker_subnet_uuid, workerSubnetUuid);
  const keepsRanges = routedRanges(outgoing).join() === `${clusterSubnet},${serviceSubnet}`;
  const needsGateway = isolatedWorkers && !(keepsVpc && outgoing.isolated_workers);
  const gaps: [field: string, scope: string, isUnchecked: unknown][] = [
    ["vpcUuid", "vpc:read", vpcUuid && !keepsVpc && !network.vpc],
    ["workerSubnetUuid", "vpc:read", workerSubnetUuid && !keepsSubnet && !network.subnetIds],
    ["clusterSubnet", "vpc:read", clusterSubnet && !keepsRanges && !network.vpcs],
    ["isolatedWorkers", "vpc:read", needsGateway && !vpcUuid && !network.vpcs],
    ["isolatedWorkers", "nat_gateway:read", needsGateway && !network.vpcsWithNatGateway],
  ];
  return gaps
    .filter(([, , isUnchecked]) => isUnchecked)
    .map(([field, scope]) => ({
      field: `spec.${field}`,
      message: "cannot be checked with this token, so the cluster is not deleted for it.",
      remedy: `Give a token the ${scope} scope, and store it with: slipway credential set digitalocean`,
    }));
}
