import { deployedWorker } from "../aws/worker.ts";
import type { StepHandler } from "../engine/worker.ts";
import { cloudProviders } from "./cloud-providers.ts";

export const handler: StepHandler = deployedWorker(process.env, cloudProviders, { readsQuota: true });
