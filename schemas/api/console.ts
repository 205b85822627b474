import type { Inventory, KindDefinition } from "../kinds/definition.ts";
import { KINDS, type Kind } from "../kinds/registry.ts";
import { isRecord } from "../values/path.ts";
import type { ResourceView } from "./bodies.ts";

/** What `slipway console` tells its page, beside the service's own answers. */
export interface ConsoleSession {
  /** How people know the service: its URL, or the folder of an embedded one. */
  place: string;
  /** How a command that reaches the service begins: `slipway --context prod`. */
  program: string;
  kinds: Record<Kind, Pick<KindDefinition, "shortName" | "title">>;
}

/** A resource as the page gets it. The page cannot load the kinds' definitions, which need zod. */
export type ConsoleResource = ResourceView & { inventory?: Inventory | undefined };

export function kindsForConsole(): ConsoleSession["kinds"] {
  const entries = Object.entries(KINDS).map(([kind, { shortName, title }]) => [kind, { shortName, title }]);
  return Object.fromEntries(entries);
}

/** Adds the inventory to a reply that is a resource, and passes any other on. */
export function withInventory(reply: unknown): unknown {
  if (!isRecord(reply) || !isRecord(reply.status) || reply.spec === undefined) return reply;
  const { kind, spec, status } = reply as ResourceView;
  // A newer service may have kinds that this CLI lacks.
  return { ...reply, inventory: KINDS[kind]?.inventory?.(spec, status.outputs) };
}
