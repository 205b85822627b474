import type { Api } from "../../client/api.ts";
import { type Change, type ChangeOptions, type Consent, makeChanges } from "../../client/changes.ts";
import { resolveRefs } from "../../client/refs.ts";
import type { Selector } from "../../client/selector.ts";
import { DependencyGraph } from "../../schemas/kinds/dependencies.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import type { Context } from "../context.ts";
import { CliError, EXIT, type ExitCode } from "../errors.ts";
import { loadSpecs } from "../files/specs.ts";
import { report } from "../report.ts";
import { type Connected, withService } from "../service/connect.ts";
import { requireYes } from "../terminal/prompts.ts";

interface DeleteOptions extends ChangeOptions {
  orphan?: boolean;
  selector?: Selector;
  file?: string[];
}

export async function deleteResources(context: Context, names: string[], options: DeleteOptions): Promise<ExitCode> {
  if (names.length === 0 && options.file === undefined && options.selector === undefined) {
    throw new CliError(
      "InvalidArguments",
      "Say what to delete.",
      "Name resources, their files with -f, or their labels with -l.",
    );
  }
  const inFiles = options.file ? (await loadSpecs(context, options.file)).map(({ resource }) => refOf(resource)) : [];
  return await withService(context, (connected) => deleteNamed(connected, names, inFiles, options), { announce: true });
}

async function deleteNamed(
  connected: Connected,
  names: string[],
  inFiles: Ref[],
  options: DeleteOptions,
): Promise<ExitCode> {
  const { api, terminal } = connected;
  const stored = new Map(
    (await api.resources.list()).map((resource) => [formatRef(refOf(resource)), resource.relations]),
  );
  const named = await resolveRefs(api, names, options.selector);
  // What a file describes may be gone already, from an earlier try.
  const present = inFiles.filter((ref) => stored.has(formatRef(ref)));
  const refs = new Map([...named, ...present].map((ref) => [formatRef(ref), ref]));
  if (refs.size === 0) {
    terminal.result([], () => "None of those resources exists.");
    return EXIT.ok;
  }

  const graph = new DependencyGraph(stored);
  const changes = [...refs].map(([text, ref]): Change => {
    const alongWith = graph.dependentsOf(text).filter((other) => refs.has(other));
    return {
      ref,
      async send(intent) {
        const operation = await api.changes.delete(ref, intent, { orphan: options.orphan, alongWith });
        if (intent === "preview" && options.selector) await requireMatch(api, ref, options.selector);
        return operation;
      },
    };
  });

  const list = [...refs.keys()].join(", ");
  const question = options.orphan ? `Stop managing ${list}, and destroy nothing?` : `Destroy ${list} for good?`;
  const consent: Consent = async () => {
    if (!options.yes) await requireYes(terminal, question);
    return { destructive: true };
  };
  return report(terminal, await makeChanges(connected, changes, consent, options));
}

/** After each preview: a change of labels that comes later still outdates that preview, and so stops the deletion. */
async function requireMatch(api: Api, ref: Ref, selector: Selector): Promise<void> {
  if (selector.matches((await api.resources.get(ref)).metadata.labels)) return;
  const message = `It no longer matches ${selector.text}, so it was left as it is.`;
  throw new CliError("NoLongerSelected", message, `See who changed it with: slipway history ${formatRef(ref)}`);
}
