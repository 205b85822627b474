import { checkedKind } from "../../client/refs.ts";
import { jsonSchemaOf } from "../../schemas/kinds/json-schema.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import { EXIT, type ExitCode } from "../errors.ts";

export const schemaCommand: CommandSpec = {
  usage: "schema [kind]",
  description: "print the JSON Schema of a kind, or of all",
  examples: [["Give an editor the schema of every kind", "slipway schema > .slipway.schema.json"]],
  run: schema,
};

function schema({ terminal }: CommandContext, kind: string | undefined): ExitCode {
  terminal.say(JSON.stringify(jsonSchemaOf(kind === undefined ? undefined : checkedKind(kind)), null, 2));
  return EXIT.ok;
}
