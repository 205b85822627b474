import { checkedKind } from "../../client/refs.ts";
import { count } from "../../schemas/values/words.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";
import type { Context } from "../context.ts";
import { CliError, EXIT, type ExitCode } from "../errors.ts";
import { hint } from "../render/hints.ts";
import { dim, printable, yellow } from "../render/text.ts";
import { withService } from "../service/connect.ts";

interface ImportOptions {
  name: string | undefined;
  all?: boolean;
  credential?: string;
  org?: string;
}

/** Only the specs go to standard output, so that it can be saved as a file. */
export async function importSpecs(context: Context, word: string, options: ImportOptions): Promise<ExitCode> {
  const { terminal } = context;
  const { name, all = false, credential, org } = options;
  const kind = checkedKind(word);
  if (all === (name !== undefined)) {
    throw new CliError("InvalidArguments", "Say what to import.", "Give either a name or --all.");
  }
  const { items, warnings } = await withService(context, ({ api }) =>
    api.query("import", kind, { name, credential, org }),
  );
  const resources = items.map(({ resource }) => resource);

  if (terminal.format === "json") terminal.data(resources);
  else if (resources.length > 0) process.stdout.write(resources.map(toYaml).join("---\n"));
  for (const warning of printable(warnings)) terminal.warn(`${yellow("warning:")} ${warning}`);
  const next =
    resources.length > 0 ? ` To manage what is printed, save it and run: ${hint("apply -f FILE --adopt")}` : "";
  terminal.warn(dim(`Found ${count(resources.length, "resource")}, and changed nothing.${next}`));
  return resources.length === 0 && warnings.length > 0 ? EXIT.failed : EXIT.ok;
}
