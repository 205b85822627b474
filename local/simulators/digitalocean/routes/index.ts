import { accountRoutes } from "./account.ts";
import { clusterRoutes } from "./clusters.ts";
import { credentialRoutes } from "./credentials.ts";
import { nodePoolRoutes } from "./node-pools.ts";
import { registryRoutes } from "./registry.ts";
import { tagRoutes } from "./tags.ts";
import { vpcRoutes } from "./vpcs.ts";

export const ROUTES = [
  ...accountRoutes,
  ...clusterRoutes,
  ...nodePoolRoutes,
  ...credentialRoutes,
  ...registryRoutes,
  ...tagRoutes,
  ...vpcRoutes,
];
