import type { Cluster } from "./wire.ts";

/** What clusters get that are not VPC-native. */
const OVERLAY = "10.244.0.0/16,10.245.0.0/16";

/** A VPC-native cluster's ranges, which nothing else in the account may use. */
export function routedRanges({ cluster_subnet: pods, service_subnet: services }: Cluster): string[] {
  return pods && services && `${pods},${services}` !== OVERLAY ? [pods, services] : [];
}
