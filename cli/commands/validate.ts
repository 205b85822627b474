import { AddOnFiles } from "../../client/addons/files.ts";
import { invalidFiles } from "../../client/files/errors.ts";
import { refString } from "../../client/refs.ts";
import { Diagnostics, inReadingOrder } from "../../schemas/formats/diagnostics.ts";
import { hideSecrets } from "../../schemas/kinds/resource.ts";
import type { CommandSpec } from "../command.ts";
import { loadSpecs } from "../files/specs.ts";
import { FILES, OUTPUT } from "../options.ts";
import { bold, dim, lines, MARKS, printable } from "../render/text.ts";

export const validateCommand: CommandSpec = {
  usage: "validate",
  description: "check files, offline",
  options: [{ ...FILES, isRequired: true }, OUTPUT],
  examples: [
    ["Check every file in a folder", "slipway validate -f clusters/"],
    ["See a k0sctl file in Slipway's own form", "slipway validate -f k0sctl.yaml -o yaml"],
  ],
  async run(context, options: { file: string[] }) {
    const specs = await loadSpecs(context, options.file);
    const diagnostics = new Diagnostics();
    for (const spec of specs) if (spec.resource.kind === "AddOn") await new AddOnFiles(spec, diagnostics).check();
    if (diagnostics.problems.length > 0) throw invalidFiles(inReadingOrder(diagnostics.problems));
    const resources = specs.map(({ resource }) => hideSecrets(resource));
    const verdicts = specs.map(({ resource, locate }) => {
      const { file, line } = printable(locate([]));
      return `${MARKS.done} ${bold(refString(resource))} is valid ${dim(`(${file}:${line})`)}`;
    });
    context.terminal.result(resources, () => lines(...verdicts));
  },
};
