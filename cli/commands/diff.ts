import { diffRevisions } from "../../client/diff.ts";
import type { CommandSpec } from "../command.ts";
import { OUTPUT, parseRevision } from "../options.ts";
import { renderRevisionDiff } from "../render/history.ts";
import { connectTo } from "../service/connect.ts";

export const diffCommand: CommandSpec = {
  usage: "diff",
  description: "show what differs between two revisions of a resource",
  arguments: [
    { name: "<resource>", description: "such as doks/staging" },
    { name: "[from]", description: "a revision's number (default: the one before the newest)", parse: parseRevision },
    { name: "[to]", description: "a revision's number (default: the newest)", parse: parseRevision },
  ],
  options: [OUTPUT],
  examples: [
    ["What the last change was", "slipway diff staging"],
    ["From revision 3 to revision 5", "slipway diff staging 3 5"],
  ],
  async run(context, name: string, from: number | undefined, to: number | undefined) {
    const { api, terminal, ref } = await connectTo(context, name);
    const diff = await diffRevisions(api, ref, { from, to });
    terminal.result(diff, () => renderRevisionDiff(ref, diff));
  },
};
