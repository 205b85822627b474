import { cannotIgnore, type IgnoredPath, type Objection, REPLACES, STEERS, whyNoField } from "../ignore.ts";
import { specSchema } from "./cluster.ts";

const FIXED = ["region", "vpcUuid", "workerSubnetUuid", "clusterSubnet", "serviceSubnet", "isolatedWorkers"];
const OWN = ["credential", "destroyAllAssociatedResources", "kubeconfigExpireSeconds", "externalNodePools"];

export function whyNotIgnore(path: IgnoredPath, spec: unknown): Objection | undefined {
  const [field = "", inner, ofPool] = path;
  const unknown = whyNoField(specSchema, [spec], path);
  if (unknown) return unknown;
  if (FIXED.includes(field)) return REPLACES;
  if (OWN.includes(field)) return STEERS;
  if (field === "sso" && inner)
    return cannotIgnore("the settings of sso depend on each other", "Ignore all of spec.sso.");
  if (field !== "nodePools") return undefined;
  if (ofPool === undefined) {
    const remedy = "Name a field, as in spec.nodePools.*.nodeCount, or list the pool in spec.externalNodePools.";
    return cannotIgnore("a pool is either Slipway's or another tool's", remedy);
  }
  return ["name", "size", "gpuPartitionMode"].includes(ofPool) ? cannotIgnore("only a new pool changes it") : undefined;
}
