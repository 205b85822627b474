import { checkedKind } from "../../client/refs.ts";
import { jsonSchemaOf } from "../../schemas/kinds/json-schema.ts";
import type { CommandSpec } from "../command.ts";

export const schemaCommand: CommandSpec = {
  usage: "schema [kind]",
  description: "print the JSON Schema of a kind, or of all",
  examples: [["Give an editor the schema of every kind", "slipway schema > .slipway.schema.json"]],
  async run({ terminal }, kind: string | undefined) {
    terminal.say(JSON.stringify(jsonSchemaOf(kind === undefined ? undefined : checkedKind(kind)), null, 2));
  },
};
