import type { PauseRequest } from "../../../schemas/api/control.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { secondsIn } from "../../../schemas/values/duration.ts";
import { SECOND } from "../clock.ts";
import { dispatch } from "../dispatch.ts";
import { readableResources } from "../listing.ts";
import type { Ports } from "../ports.ts";
import type { Pause } from "../records.ts";
import { launchRollouts } from "../rollouts/launch.ts";
import { existing } from "./accept.ts";
import { checkIfWithdrawn } from "./check.ts";

/** Without `ref`, pauses the whole service. A second pause replaces the first. */
export async function pause(ports: Ports, ref: Ref | undefined, request: PauseRequest, by: string): Promise<void> {
  const since = ports.clock.now();
  await setPause(ports, ref, { by, since, until: request.for ? since + secondsIn(request.for) * SECOND : undefined });
  ports.log.info("Paused", { resource: ref ? formatRef(ref) : "all", caller: by, for: request.for });
}

export async function resume(ports: Ports, ref: Ref | undefined, by: string): Promise<void> {
  await setPause(ports, ref, undefined);
  ports.log.info("Resumed", { resource: ref ? formatRef(ref) : "all", caller: by });
  // Read after the write, so that a run which stops just now is either seen here or sees the pause gone.
  const resources = ref ? [await ports.store.resources.get(ref)] : readableResources(ports);
  for await (const resource of resources) {
    if (resource === undefined) continue;
    await dispatch(ports, resource);
    await checkIfWithdrawn(ports, resource);
  }
  await launchRollouts(ports);
}

function setPause({ store }: Ports, ref: Ref | undefined, value: Pause | undefined): Promise<unknown> {
  if (ref === undefined) return store.pause.update("service", () => value);
  return store.resources.update(ref, (current) => ({ ...existing(current, ref), pause: value }));
}
