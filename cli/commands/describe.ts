import type { CommandSpec } from "../command.ts";
import { OUTPUT } from "../options.ts";
import { renderDescription } from "../render/description.ts";
import { connectTo } from "../service/connect.ts";

const OPERATIONS_SHOWN = 5;

export const describeCommand: CommandSpec = {
  usage: "describe <resource>",
  description: "show a resource's status, spec and recent operations",
  options: [OUTPUT],
  examples: [["Find out why it is not Ready", "slipway describe staging"]],
  async run(context, name: string) {
    const { api, terminal, ref } = await connectTo(context, name);
    const [resource, { items: recent }] = await Promise.all([
      api.call("getResource", ref),
      api.call("listOperations", ref),
    ]);
    const operations = recent.filter(({ preview }) => !preview).slice(0, OPERATIONS_SHOWN);
    // Asking only for a listed operation avoids one whose record has expired.
    const currentId = recent.find(({ id }) => id === resource.status.operationId)?.id;
    const current = currentId === undefined ? undefined : await api.call("getOperation", { id: currentId });
    terminal.result({ ...resource, operations, links: current?.links }, () =>
      renderDescription({ resource, operations, current }, Date.now()),
    );
  },
};
