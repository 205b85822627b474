import { it } from "vitest";
import { EVERY_OPTION, synth } from "../cdk/synth.ts";
import { expectSnapshot } from "./support/snapshot.ts";

// CloudFormation replaces a resource whose logical ID changes.
it.for([
  ["no-options", {}],
  ["every-option", EVERY_OPTION],
] as const)("keeps the logical IDs of a stack with %s", ([name, context]) => {
  const resources = Object.entries<{ Type: string }>(synth(context).toJSON().Resources);
  const lines = resources.map(([id, { Type }]) => `${id} ${Type}\n`);
  expectSnapshot(`logical-ids-${name}.txt`, lines.sort().join(""));
});
