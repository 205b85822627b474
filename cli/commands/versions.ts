import { checkedKind } from "../../client/refs.ts";
import type { CommandSpec } from "../command.ts";
import { CliError } from "../errors.ts";
import { CREDENTIAL, OUTPUT } from "../options.ts";
import { lines, printable } from "../render/text.ts";
import { connect } from "../service/connect.ts";
import { ORG } from "./import.ts";

export const versionsCommand: CommandSpec = {
  usage: "versions <kind> [prefix]",
  description: "list the Kubernetes versions on offer, newest first",
  options: [ORG, CREDENTIAL, OUTPUT],
  examples: [
    ["The patch releases of 1.33", "slipway versions doks 1.33"],
    ["What k0s's channels name", "slipway versions k0s"],
  ],
  async run(
    context,
    word: string,
    prefix: string | undefined,
    { credential, org }: { credential?: string; org?: string },
  ) {
    const kind = checkedKind(word);
    const { api } = await connect(context);
    const found = await api.call("queryVersions", { kind, body: { prefix, credential, org } });
    if (found.versions.length === 0) {
      throw new CliError("NotFound", "No such version is on offer.", `See them all with: slipway versions ${word}`);
    }
    context.terminal.result(found, () => lines(...printable(found.versions)));
  },
};
