import { resolveRef } from "../../client/refs.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { renderDescription } from "../render/description.ts";
import { withService } from "../service/connect.ts";

const OPERATIONS_SHOWN = 5;

export function describe(context: Context, name: string): Promise<ExitCode> {
  return withService(context, async ({ api, terminal }) => {
    const ref = await resolveRef(api, name);
    const [resource, recent] = await Promise.all([api.resources.get(ref), api.operations.recent(ref)]);
    const operations = recent.filter(({ preview }) => !preview).slice(0, OPERATIONS_SHOWN);
    // Asking only for a listed operation avoids one whose record has expired.
    const currentId = recent.find(({ id }) => id === resource.status.operationId)?.id;
    const current = currentId === undefined ? undefined : await api.operations.get(currentId);
    terminal.result({ ...resource, operations, links: current?.links }, () =>
      renderDescription({ resource, operations, current }, Date.now()),
    );
    return EXIT.ok;
  });
}
