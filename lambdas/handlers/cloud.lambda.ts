import { deployedWorker } from "../aws/worker.ts";
import type { StepHandler } from "../engine/worker.ts";
import { settingsProvider } from "../providers/settings/provider.ts";
import { cloudProviders } from "./cloud-providers.ts";
import { withClusterApis } from "./clusters.ts";

export const handler: StepHandler = deployedWorker(
  process.env,
  (env, ports) => ({ ...withClusterApis(ports, cloudProviders(env)), Settings: settingsProvider(ports) }),
  { readsQuota: true },
);
