import type { PauseView } from "../../schemas/api/control.ts";
import { SETTINGS } from "../../schemas/kinds/settings/kind.ts";
import type { Ports } from "./ports.ts";
import type { Pause, ResourceRecord } from "./records.ts";

export type PauseInForce = Pause & Pick<PauseView, "scope">;

/** Returns the pause in force for a resource or, without one, for the service. */
export type Pauses = (resource?: Pick<ResourceRecord, "kind" | "pause">) => PauseInForce | undefined;

export function isOver({ until = Number.POSITIVE_INFINITY }: Pause, now: number): boolean {
  return until <= now;
}

/** Reads the service's pause once, for any number of resources. Of two pauses, the one that lasts longer is named. */
export async function readPauses({ store, clock }: Pick<Ports, "store" | "clock">): Promise<Pauses> {
  const ofAll = await store.pause.get("service");
  return (resource) => {
    // An operator's pause must not keep an administrator from taking a grant away.
    const service = resource?.kind === SETTINGS.kind ? undefined : ofAll;
    const own = resource?.pause;
    const ownLastsLonger = own && !(service && isOver(own, service.until ?? Number.POSITIVE_INFINITY));
    const pause = ownLastsLonger
      ? ({ ...own, scope: "resource" } as const)
      : service && ({ ...service, scope: "service" } as const);
    return pause && !isOver(pause, clock.now()) ? pause : undefined;
  };
}

export async function isPaused(ports: Pick<Ports, "store" | "clock">, resource: ResourceRecord): Promise<boolean> {
  return (await readPauses(ports))(resource) !== undefined;
}
