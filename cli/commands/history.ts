import { resolveRef } from "../../client/refs.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";
import type { Context } from "../context.ts";
import { CliError, EXIT, type ExitCode } from "../errors.ts";
import { renderHistory, renderOperation, renderRevisions } from "../render/history.ts";
import { type Connected, withService } from "../service/connect.ts";

interface HistoryOptions {
  revisions?: boolean;
  revision?: number;
}

export function history(
  context: Context,
  name: string,
  id: string | undefined,
  { revisions, revision }: HistoryOptions,
): Promise<ExitCode> {
  if (id !== undefined && (revisions || revision)) {
    throw new CliError("InvalidArguments", "That asks for an operation and for revisions.", "Leave one of them out.");
  }
  return withService(context, async (connected) => {
    const { api, terminal } = connected;
    const ref = await resolveRef(api, name);
    if (revision) {
      const document = await api.resources.revision(ref, revision);
      terminal.result(document, () => toYaml(document).trimEnd());
    } else if (revisions) {
      const list = await api.resources.revisions(ref);
      terminal.result(list, () => renderRevisions(list));
    } else {
      await (id === undefined ? listOperations(connected, ref) : showOperation(connected, ref, id));
    }
    return EXIT.ok;
  });
}

async function listOperations({ api, terminal }: Connected, ref: Ref): Promise<void> {
  const operations = await api.operations.list(ref);
  if (operations.length === 0) {
    throw new CliError("NotFound", `${formatRef(ref)} has no history.`, 'Run "slipway get" to see what there is.');
  }
  terminal.result(operations, () => renderHistory(ref, operations));
}

async function showOperation({ api, terminal }: Connected, ref: Ref, id: string): Promise<void> {
  const operation = await api.operations.get(id);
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
