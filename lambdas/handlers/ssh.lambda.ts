import { deployedWorker } from "../aws/worker.ts";
import type { StepHandler } from "../engine/worker.ts";
import { sshProviders } from "./ssh-providers.ts";

export const handler: StepHandler = deployedWorker(process.env, sshProviders);
