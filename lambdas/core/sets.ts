import { formatRef } from "../../schemas/kinds.ts";
import { ConflictError } from "./errors.ts";
import type { ResourceRecord } from "./records.ts";

/** Pruning goes by a listing, and a member may have moved to another set since. */
export function refuseIfOutsideSet(stored: ResourceRecord, set: string | undefined): void {
  if (set === undefined || stored.desired.set === set) return;
  throw new ConflictError("NotInSet", `${formatRef(stored)} is not a member of set ${set}.`, {
    remedy: "Plan again, to see the set as it is now.",
  });
}
