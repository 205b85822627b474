import { shortened } from "../../../schemas/values/path.ts";
import { listSome } from "../../../schemas/values/words.ts";
import type { ObservedCondition } from "../../engine/provider.ts";

/** A condition is kept in the resource's item, which every sweep reads and writes. */
export const MOST_NAMED = 3;
const LONGEST_QUOTE = 200;

export interface Trouble {
  message: string;
  since: number;
}

export function quote(reason: string, message: string | undefined): string {
  return message ? `${reason} (${shortened(message, LONGEST_QUOTE)})` : reason;
}

/** Names the oldest troubles, and dates from the first. */
export function failure(type: string, reason: string, troubles: Trouble[]): ObservedCondition {
  const sorted = troubles.toSorted((a, b) => a.since - b.since);
  const messages = sorted.map(({ message }) => message);
  return { type, status: "False", reason, message: listSome(messages, MOST_NAMED), since: sorted[0]?.since };
}
