import type { RequestOptions } from "../../../client/transport.ts";
import type { Operation } from "../../../schemas/api/bodies.ts";

/**
 * Either only preview a change, or make it on condition that the resource is still as a preview found it. `exactly`
 * also holds it to that preview's actions.
 */
export type Intent = "preview" | { after: Operation; exactly?: boolean };

export function optionsFor(intent: Intent): RequestOptions {
  if (intent === "preview") return { query: { dryRun: "true" } };
  if (intent.exactly) return { query: { fingerprint: intent.after.fingerprint } };
  const { uid, generation } = intent.after.resource;
  return { headers: generation === 0 ? { "if-none-match": "*" } : { "if-match": `"${uid}:${generation}"` } };
}
