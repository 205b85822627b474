import type { PoolHoldView } from "../../schemas/api/scaling.ts";
import { duration, oneLine, printable } from "./text.ts";

/** `pool web held at 10 for 11h 59m more`, and in full also by whom and why. */
export function describeHolds(holds: PoolHoldView[] = [], now: number, { inFull = false } = {}): string[] {
  return printable(holds).map(({ pool, count, by, reason, until }) => {
    const held = `pool ${pool} held at ${count} for ${duration(Date.parse(until) - now)} more`;
    return oneLine(inFull ? `${held}, by ${by}${reason ? `: ${reason}` : ""}` : held);
  });
}
