import { MACHINES_FUNCTION } from "../../schemas/workers.ts";
import { callOnLambda } from "../aws/machines.ts";
import { requiredIn } from "../aws/ports.ts";
import { deployedWorker } from "../aws/worker.ts";
import type { StepHandler } from "../engine/worker.ts";
import { withClusterApis } from "./clusters.ts";
import { sshProviders } from "./ssh-providers.ts";

export const handler: StepHandler = deployedWorker(process.env, (env, ports) =>
  withClusterApis(
    ports,
    sshProviders(
      env,
      ports,
      callOnLambda({}, () => requiredIn(env, MACHINES_FUNCTION.variable), ports.clock),
    ),
  ),
);
