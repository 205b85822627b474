import { checkedKind } from "../../client/refs.ts";
import { jsonSchemaOf } from "../../schemas/kinds/json-schema.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode } from "../errors.ts";

export function schema({ terminal }: Context, kind: string | undefined): ExitCode {
  terminal.say(JSON.stringify(jsonSchemaOf(kind === undefined ? undefined : checkedKind(kind)), null, 2));
  return EXIT.ok;
}
