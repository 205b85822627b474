import { formatRef } from "../../schemas/kinds/registry.ts";
import { hideSecrets, refOf } from "../../schemas/kinds/resource.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { loadSpecs } from "../files/specs.ts";
import { bold, dim, lines, MARKS, printable } from "../render/text.ts";

export async function validate(context: Context, options: { file: string[] }): Promise<ExitCode> {
  const specs = await loadSpecs(context, options.file);
  const resources = specs.map(({ resource }) => hideSecrets(resource));
  const verdicts = specs.map(({ resource, locate }) => {
    const { file, line } = printable(locate([]));
    return `${MARKS.done} ${bold(formatRef(refOf(resource)))} is valid ${dim(`(${file}:${line})`)}`;
  });
  context.terminal.result(resources, () => lines(...verdicts));
  return EXIT.ok;
}
