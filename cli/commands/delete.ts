import { type DeleteOptions, deleteResources } from "../../client/apply.ts";
import { type ReasonOptions, withReason } from "../../client/reason.ts";
import { refString, resolveRefs, uniqueRefs } from "../../client/refs.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import type { CommandSpec } from "../command.ts";
import { EXIT, invalidArguments } from "../errors.ts";
import { loadSpecs } from "../files/specs.ts";
import { FILES, NO_WAIT, OUTPUT, SELECTOR, YES } from "../options.ts";
import { MESSAGE, NOW } from "../reason.ts";
import { report } from "../report.ts";
import { connect } from "../service/connect.ts";

export const deleteCommand: CommandSpec = {
  usage: "delete [resources...]",
  description: "destroy resources and forget them, each after those that use it",
  options: [
    FILES,
    { ...SELECTOR, conflicts: ["file"] },
    { flags: "--orphan", description: "forget them, but leave them running" },
    MESSAGE,
    NOW,
    YES,
    NO_WAIT,
    OUTPUT,
  ],
  examples: [
    ["Destroy a cluster", "slipway delete doks/staging"],
    ["Destroy those with a label", "slipway delete -l purpose=review"],
    ["Stop managing one, and leave it running", "slipway delete k0s/lab --orphan"],
  ],
  async run(context, names: string[], flags: DeleteOptions & ReasonOptions) {
    if (names.length === 0 && !flags.file && !flags.selector) {
      throw invalidArguments("Say what to delete.", "Name resources, their files with -f, or their labels with -l.");
    }
    const specs = flags.file ? await loadSpecs(context, flags.file) : [];
    const connected = await withReason(await connect(context, { announce: true }), flags);
    const { api, terminal } = connected;
    const stored = await api.list("listResources");
    const named = await resolveRefs(api, names, flags.selector);

    // What a file describes may be gone already, from an earlier try.
    const existing = new Set(stored.map(refString));
    const inFiles = specs.map(({ resource }) => refOf(resource)).filter((ref) => existing.has(formatRef(ref)));
    const refs = uniqueRefs([...named, ...inFiles]);
    if (refs.length > 0) return report(terminal, await deleteResources(connected, refs, stored, flags));
    terminal.result([], () => "None of those resources exists.");
    return EXIT.ok;
  },
};
