import type { ApiClient } from "../../client/api.ts";
import { resolveRef, selectResources } from "../../client/refs.ts";
import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import { findKind, type Kind, type Ref } from "../../schemas/kinds/registry.ts";
import type { Selector } from "../../schemas/values/selector.ts";
import type { CommandSpec } from "../command.ts";
import { invalidArguments } from "../errors.ts";
import { OUTPUT, SELECTOR } from "../options.ts";
import { renderResourceTable } from "../render/fleet.ts";
import { hint } from "../render/hints.ts";
import { type Connected, connect } from "../service/connect.ts";
import { showChanges } from "../terminal/watch.ts";

interface GetOptions {
  selector?: Selector;
  watch?: boolean;
}

export const getCommand: CommandSpec = {
  usage: "get [resource]",
  description: "list every resource, those of a kind, or one",
  options: [SELECTOR, { flags: "-w, --watch", description: "keep showing what changes, until Ctrl-C" }, OUTPUT],
  examples: [
    ["Watch the fleet", "slipway get --watch"],
    ["DigitalOcean clusters, by their labels", "slipway get doks -l 'env in (staging,prod),!legacy'"],
    ["One resource with its spec, for a program", "slipway get doks/staging -o json"],
  ],
  /** `name` is a resource, or else a kind. */
  async run(context, name: string | undefined, options: GetOptions) {
    if (options.selector && name !== undefined && !findKind(name)) {
      throw invalidArguments("A selector chooses among resources.", "Give it alone, or with a kind.");
    }
    const connected = await connect(context);
    const { api } = connected;
    if (name === undefined) await getMany(connected, undefined, options);
    else if (options.selector || (await meansKind(api, name))) await getMany(connected, findKind(name), options);
    else await getOne(connected, await resolveRef(api, name), options);
  },
};

/** A resource may be named like a kind. */
async function meansKind(api: ApiClient, word: string): Promise<boolean> {
  return (
    findKind(word) !== undefined && !(await api.list("listResources")).some(({ metadata }) => metadata.name === word)
  );
}

async function getMany(connected: Connected, kind: Kind | undefined, { selector, watch }: GetOptions): Promise<void> {
  const { api, terminal } = connected;
  const read = async (): Promise<ResourceSummary[]> =>
    (await selectResources(api, selector)).filter((resource) => kind === undefined || resource.kind === kind);
  if (watch) return await showChanges(connected, read);
  const resources = await read();
  const none =
    kind || selector ? "No resource matches." : `There are no resources yet. Add one with: ${hint("apply -f FILE")}`;
  terminal.result(resources, () => (resources.length > 0 ? renderResourceTable(resources, Date.now()) : none));
}

async function getOne(connected: Connected, ref: Ref, { watch }: GetOptions): Promise<void> {
  const { api, terminal } = connected;
  const resource = await api.call("getResource", ref);
  if (!watch) return terminal.result(resource, () => renderResourceTable([resource], Date.now()));
  await showChanges(connected, async () => {
    const present = await api.findResource(ref);
    return present ? [present] : [];
  });
}
