import { checkedKind } from "../../client/refs.ts";
import type { QueryInput } from "../../schemas/api/queries.ts";
import type { Context } from "../context.ts";
import { CliError, EXIT, type ExitCode } from "../errors.ts";
import { lines, printable } from "../render/text.ts";
import { withService } from "../service/connect.ts";

export async function versions(context: Context, word: string, input: QueryInput<"versions">): Promise<ExitCode> {
  const kind = checkedKind(word);
  const found = await withService(context, ({ api }) => api.query("versions", kind, input));
  if (found.versions.length === 0) {
    throw new CliError("NotFound", "No such version is on offer.", `See them all with: slipway versions ${word}`);
  }
  context.terminal.result(found, () => lines(...printable(found.versions)));
  return EXIT.ok;
}
