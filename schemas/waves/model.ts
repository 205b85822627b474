import type { WaveView } from "../api/rollouts.ts";
import type { Relations } from "../kinds/dependencies.ts";

export interface Candidate {
  /** As in `doks/staging`. */
  ref: string;
  /** With those of the cluster that it is in. */
  labels: Record<string, string>;
  relations: Relations | undefined;
  upToDate: boolean;
  isDeletion?: boolean;
  /** A rollout that this one replaces has applied it, and has not seen it through its soak. */
  isUnproven?: boolean;
  /** The rollout that has yet to apply this very spec. It is in no wave of another. */
  leftTo?: string | undefined;
}

export interface Wave<Member> extends Pick<WaveView, "selector" | "step" | "soak" | "gate"> {
  /** Each comes after those that it needs. */
  members: Member[];
}

export const isShare = (selector: string): boolean => selector.endsWith("%");
export const shareOf = (selector: string): number => Number.parseInt(selector, 10);

export function hasLabel({ labels }: Candidate, selector: string): boolean {
  return Object.entries(labels).some(([key, value]) => `${key}=${value}` === selector);
}

/** The selector of the last wave, which has the deletions. */
export const PRUNE = "prune";
