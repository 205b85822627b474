import { cloudProviders } from "./cloud-providers.ts";
import { deployedWorker } from "./deployed.ts";
import type { StepHandler } from "./worker.ts";

export const handler: StepHandler = deployedWorker(process.env, cloudProviders, { readsQuota: true });
