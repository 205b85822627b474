import { setTimeout } from "node:timers/promises";
import { type Mount, mountedAt } from "../../schemas/api/route.ts";
import { Api } from "../support/api.ts";
import { gateway } from "./support/gateway.ts";
import type { DeployedStack } from "./support/stack.ts";

/** The deployed API function, as another caller reaches it below a prefix. */
export function apiAs({ moto, functionOf }: DeployedStack, userArn: string, mount: Mount): Api {
  const send = gateway((event) => {
    event.requestContext.authorizer.iam.userArn = userArn;
    return moto.call("lambda", `/2015-03-31/functions/${functionOf("Api")}/invocations`, event);
  });
  return new Api(
    (method, path, init) => send(method, mountedAt(mount, path), init),
    () => setTimeout(250),
  );
}
