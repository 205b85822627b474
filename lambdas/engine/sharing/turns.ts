import { SECOND } from "../clock.ts";
import type { Ports } from "../ports.ts";
import type { Pace } from "../provider.ts";

/** A leaky bucket: how many milliseconds of turns had been given out and not yet passed, at that time. */
export interface Turns {
  at: number;
  backlog: number;
}

/** Takes the next turn, and returns the time at which it comes. */
export async function takeTurn({ store, clock }: Ports, { key, atOnce, everySeconds }: Pace): Promise<number> {
  const interval = everySeconds * SECOND;
  let turn = 0;
  await store.turns.update(key, (last) => {
    const at = clock.now();
    // Absolute, so that a clock that is set back holds nothing up.
    const backlog = interval + (last ? Math.max(0, last.backlog - Math.abs(at - last.at)) : 0);
    turn = at + Math.max(0, backlog - atOnce * interval);
    return { at, backlog };
  });
  return turn;
}
