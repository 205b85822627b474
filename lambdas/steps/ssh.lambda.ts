import { deployedWorker } from "./deployed.ts";
import { sshProviders } from "./ssh-providers.ts";
import type { StepHandler } from "./worker.ts";

export const handler: StepHandler = deployedWorker(process.env, sshProviders);
