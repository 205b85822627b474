import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";
import type { CommandSpec } from "../command.ts";
import { CliError, invalidArguments } from "../errors.ts";
import { OUTPUT, parseRevision } from "../options.ts";
import { renderHistory, renderOperation, renderRevisions } from "../render/history.ts";
import { type Connected, connectTo } from "../service/connect.ts";

interface HistoryOptions {
  revisions?: boolean;
  revision?: number;
}

export const historyCommand: CommandSpec = {
  usage: "history <resource> [operation]",
  description: "list who did what, or show one operation with its plan and steps",
  options: [
    { flags: "--revisions", description: "list the revisions that a rollback can go to" },
    {
      flags: "--revision <number>",
      description: "print that one as a file",
      parse: parseRevision,
      conflicts: ["revisions"],
    },
    OUTPUT,
  ],
  examples: [
    ["Who did what", "slipway history staging"],
    ["An earlier spec, as a file", "slipway history staging --revision 3 > staging.yaml"],
  ],
  async run(context, name: string, id: string | undefined, { revisions, revision }: HistoryOptions) {
    if (id !== undefined && (revisions || revision)) {
      throw invalidArguments("That asks for an operation and for revisions.", "Leave one of them out.");
    }
    const connected = await connectTo(context, name);
    const { api, terminal, ref } = connected;
    if (revision) {
      const document = await api.call("getRevision", { ...ref, number: revision });
      terminal.result(document, () => toYaml(document).trimEnd());
    } else if (revisions) {
      const list = await api.list("listRevisions", ref);
      terminal.result(list, () => renderRevisions(list));
    } else {
      await (id === undefined ? listOperations(connected, ref) : showOperation(connected, ref, id));
    }
  },
};

async function listOperations({ api, terminal }: Connected, ref: Ref): Promise<void> {
  const operations = await api.list("listOperations", ref);
  if (operations.length === 0) {
    throw new CliError("NotFound", `${formatRef(ref)} has no history.`, 'Run "slipway get" to see what there is.');
  }
  terminal.result(operations, () => renderHistory(ref, operations));
}

async function showOperation({ api, terminal }: Connected, ref: Ref, id: string): Promise<void> {
  const operation = await api.call("getOperation", { id });
  const owner = formatRef(operation.resource);
  if (owner !== formatRef(ref)) {
    throw new CliError(
      "NotFound",
      `That operation belongs to ${owner}.`,
      `See it with: slipway history ${owner} ${id}`,
    );
  }
  terminal.result(operation, () => renderOperation(operation));
}
