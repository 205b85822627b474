import type { ApiClient } from "../../client/api.ts";
import { refString, resolveRef, selectResources } from "../../client/refs.ts";
import { findUpgrades } from "../../client/upgrades.ts";
import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import { findKind, type Kind, type Ref } from "../../schemas/kinds/registry.ts";
import type { Selector } from "../../schemas/values/selector.ts";
import type { CommandSpec } from "../command.ts";
import { EXIT, type ExitCode, invalidArguments } from "../errors.ts";
import { OUTPUT, SELECTOR } from "../options.ts";
import { renderFailure } from "../render/failure.ts";
import { renderResourceTable, renderUpgradeTable } from "../render/fleet.ts";
import { hint } from "../render/hints.ts";
import { type Connected, connect } from "../service/connect.ts";
import { showChanges } from "../terminal/watch.ts";

interface GetOptions {
  selector?: Selector;
  watch?: boolean;
  outdated?: boolean;
}

export const getCommand: CommandSpec = {
  usage: "get [resource]",
  description: "list every resource, those of a kind, or one",
  options: [
    SELECTOR,
    { flags: "-w, --watch", description: "keep showing what changes, until Ctrl-C" },
    { flags: "--outdated", description: "list the clusters that have an upgrade on offer", conflicts: ["watch"] },
    OUTPUT,
  ],
  examples: [
    ["Watch the fleet", "slipway get --watch"],
    ["DigitalOcean clusters, by their labels", "slipway get doks -l 'env in (staging,prod),!legacy'"],
    ["What production could be upgraded to", "slipway get --outdated -l env=prod"],
    ["One resource with its spec, for a program", "slipway get doks/staging -o json"],
  ],
  /** `name` is a resource, or else a kind. */
  async run(context, name: string | undefined, options: GetOptions) {
    if (options.selector && name !== undefined && !findKind(name)) {
      throw invalidArguments("A selector chooses among resources.", "Give it alone, or with a kind.");
    }
    const connected = await connect(context);
    const { api } = connected;
    if (name === undefined) return await getMany(connected, undefined, options);
    if (options.selector || (await meansKind(api, name))) return await getMany(connected, findKind(name), options);
    return await getOne(connected, await resolveRef(api, name), options);
  },
};

/** A resource may be named like a kind. */
async function meansKind(api: ApiClient, word: string): Promise<boolean> {
  return (
    findKind(word) !== undefined && !(await api.list("listResources")).some(({ metadata }) => metadata.name === word)
  );
}

async function getMany(
  connected: Connected,
  kind: Kind | undefined,
  { selector, watch, outdated }: GetOptions,
): Promise<ExitCode> {
  const { api, terminal } = connected;
  const read = async (): Promise<ResourceSummary[]> =>
    (await selectResources(api, selector)).filter((resource) => kind === undefined || resource.kind === kind);
  if (watch) return await showChanges(connected, read).then(() => EXIT.ok);
  const resources = await read();
  if (outdated && resources.length > 0) return await getOutdated(connected, resources);
  const none =
    kind || selector ? "No resource matches." : `There are no resources yet. Add one with: ${hint("apply -f FILE")}`;
  terminal.result(resources, () => (resources.length > 0 ? renderResourceTable(resources, Date.now()) : none));
  return EXIT.ok;
}

async function getOne(connected: Connected, ref: Ref, { watch, outdated }: GetOptions): Promise<ExitCode> {
  const { api, terminal } = connected;
  const resource = await api.call("getResource", ref);
  if (outdated) return await getOutdated(connected, [resource]);
  if (watch) await showChanges(connected, async () => [(await api.findResource(ref)) ?? []].flat());
  else terminal.result(resource, () => renderResourceTable([resource], Date.now()));
  return EXIT.ok;
}

async function getOutdated({ api, terminal }: Connected, resources: ResourceSummary[]): Promise<ExitCode> {
  const { outdated, unknown } = await findUpgrades(api, resources);
  const none = unknown.length > 0 ? "No upgrade was found for the others." : "No upgrade is on offer.";
  // The clusters of an account fail alike.
  for (const message of new Set(unknown.map(({ failure }) => failure.message))) {
    const alike = unknown.filter(({ failure }) => failure.message === message);
    if (alike[0])
      terminal.warn(renderFailure(alike[0].failure, alike.map(({ resource }) => refString(resource)).join(", ")));
  }
  terminal.result(outdated, () => (outdated.length > 0 ? renderUpgradeTable(outdated) : none));
  return unknown.length > 0 ? EXIT.failed : EXIT.ok;
}
