import { MINUTE, SECOND } from "../clock.ts";
import { messageOf } from "../errors.ts";
import type { Ports } from "../ports.ts";
import { readReceivers, readRoutes } from "./routes.ts";

export interface Pace {
  /** How long a run waits after a change, so that a burst makes one message and a passing state makes none. */
  gather: number;
  /** The time between the updates of an incident that keeps growing. */
  hold: number;
  /** The longest that a run waits for the next. What is due later is left to a sweep, or to the next start. */
  patience: number;
}

export function paceOf({ isShortLived }: Pick<Ports, "isShortLived">): Pace {
  return isShortLived
    ? { gather: 2 * SECOND, hold: 5 * SECOND, patience: 5 * SECOND }
    : { gather: 10 * SECOND, hold: 5 * MINUTE, patience: 5 * MINUTE };
}

/** Covers the difference between two functions' clocks. */
const MARGIN = SECOND;

export const wakeIn = ({ store }: Ports) => store.recordsNamed<{ at: number }>("notify/wake");

/** Starts a run of the notifier at that time, unless one that is yet to begin comes no later. */
export async function wakeAt(ports: Ports, at: number): Promise<void> {
  const mine = { at };
  const next = await wakeIn(ports).update("next", (other) =>
    other && other.at > ports.clock.now() + MARGIN && other.at <= at ? other : mine,
  );
  if (next === mine) await ports.workflows.startNotifier({ notifyAt: at });
}

/** Says that something has changed. It fails nothing, since the next sweep finds the same. */
export async function wakeNotifier(ports: Ports, { routesChanged = false } = {}): Promise<void> {
  try {
    // A receiver that has lost its route may have incidents to resolve.
    const receivers = await (routesChanged ? readReceivers : readRoutes)(ports);
    if (receivers.length > 0) await wakeAt(ports, ports.clock.now() + paceOf(ports).gather);
  } catch (error) {
    ports.log.error("The notifier did not start; the next sweep will start it", { error: messageOf(error) });
  }
}
