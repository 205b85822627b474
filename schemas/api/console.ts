import type { Kind } from "../kinds/registry.ts";

/** What `slipway console` tells its page, beside the service's own answers. */
export interface ConsoleSession {
  /** How people know the service: its URL, or the folder of an embedded one. */
  place: string;
  /** How a command that reaches the service begins: `slipway --context prod`. */
  program: string;
  shortNames: Record<Kind, string>;
}
