import { AddOnFiles } from "../../client/addons/files.ts";
import { invalidFiles } from "../../client/files/errors.ts";
import { refString } from "../../client/refs.ts";
import { Diagnostics, inReadingOrder } from "../../schemas/formats/diagnostics.ts";
import { hideSecrets } from "../../schemas/kinds/resource.ts";
import type { CommandSpec } from "../command.ts";
import { loadFleet } from "../files/specs.ts";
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
    const { resources: specs, policy } = await loadFleet(context, options.file);
    const diagnostics = new Diagnostics();
    for (const spec of specs) if (spec.resource.kind === "AddOn") await new AddOnFiles(spec, diagnostics).check();
    if (diagnostics.problems.length > 0) throw invalidFiles(inReadingOrder(diagnostics.problems));
    const documents = [
      ...specs.map(({ resource, locate }) => ({ document: hideSecrets(resource), title: refString(resource), locate })),
      ...(policy
        ? [{ ...policy, document: policy.policy, title: `${policy.policy.kind} ${policy.policy.metadata.name}` }]
        : []),
    ];
    const verdicts = documents.map(({ title, locate }) => {
      const { file, line } = printable(locate([]));
      return `${MARKS.done} ${bold(title)} is valid ${dim(`(${file}:${line})`)}`;
    });
    context.terminal.result(
      documents.map(({ document }) => document),
      () => lines(...verdicts),
    );
  },
};
