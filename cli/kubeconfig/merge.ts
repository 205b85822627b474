import pLimit from "p-limit";
import { ClientError, toFailure } from "../../client/errors.ts";
import { resolveRef, resolveRefs } from "../../client/refs.ts";
import type { Scope } from "../../schemas/api/access.ts";
import { formatRef, KINDS, type Ref } from "../../schemas/kinds/registry.ts";
import type { Selector } from "../../schemas/values/selector.ts";
import type { CommandContext } from "../command.ts";
import { CliError, EXIT, type ExitCode } from "../errors.ts";
import { renderFailure } from "../render/failure.ts";
import { bold, cyan, MARKS, printable, shellWord } from "../render/text.ts";
import { type Connected, connect } from "../service/connect.ts";
import { TokenCache } from "./cache.ts";
import { fetchKubeconfig, parseClusterAccess } from "./credential.ts";
import { editKubeconfigs, mergeInto, type NewContext } from "./edit.ts";
import { type PinnedService, pinService, pluginFor } from "./plugin.ts";

const AT_ONCE = 4;

type Pinned = Connected & { pin: PinnedService };

/** Asks as the plugin will, so that what would not work for kubectl fails now. */
async function connectPinned(context: CommandContext): Promise<Pinned> {
  const pin = await pinService(context);
  return { ...(await connect({ ...context, flags: pin.flags })), pin };
}

export async function mergeOne(
  context: CommandContext,
  resource: string,
  scope: Scope,
  options: { name?: string; use?: boolean },
): Promise<ExitCode> {
  const pinned = await connectPinned(context);
  const { api, env, terminal } = pinned;
  const ref = await resolveRef(api, resource);
  const usual = await contextFor(pinned, ref, scope);
  const name = options.name || usual.name;
  const { path, isCurrent } = await editKubeconfigs(env, (files) =>
    mergeInto(files, { ...usual, name, use: options.use === true }),
  );
  await TokenCache.clear(env);
  terminal.say(renderMerged(ref, name, path));
  terminal.say(isCurrent ? "  It is the current context." : `  To switch to it: ${switchTo(name)}`);
  return EXIT.ok;
}

/** A cluster that cannot be entered does not keep the others out. No context becomes the current one by chance. */
export async function mergeSelected(context: CommandContext, selector: Selector, scope: Scope): Promise<ExitCode> {
  const pinned = await connectPinned(context);
  const { api, env, terminal } = pinned;
  const refs = (await resolveRefs(api, [], selector)).filter(({ kind }) => KINDS[kind].isCluster);
  if (refs.length === 0) {
    throw new CliError("NotFound", `No cluster matches ${selector.text}.`, 'See what does with "slipway get -l".');
  }
  const found = await pLimit(AT_ONCE).map(refs, (ref) =>
    contextFor(pinned, ref, scope).then(
      (each) => [{ ...each, ref }],
      (error: unknown) => {
        if (!(error instanceof ClientError)) throw error;
        terminal.warn(renderFailure(toFailure(error), formatRef(ref)));
        return [];
      },
    ),
  );
  const contexts = found.flat();
  const taken = new Set<string>();
  const merged = await editKubeconfigs(env, (files) =>
    contexts.flatMap((each) => {
      try {
        return { ...each, path: mergeInto(files, each, { mayChoose: false }).path };
      } catch (error) {
        if (!(error instanceof CliError) || error.code !== "NameTaken") throw error;
        const remedy = `Merge it under another name: slipway kubeconfig ${formatRef(each.ref)} --merge --name NAME`;
        taken.add(renderFailure({ ...toFailure(error), remedy }, formatRef(each.ref)));
        return [];
      }
    }),
  );
  await TokenCache.clear(env);
  for (const text of taken) terminal.warn(text);
  for (const { ref, name, path } of merged) terminal.say(renderMerged(ref, name, path));
  if (merged[0]) terminal.say(`  To switch to one: ${switchTo(merged[0].name)}`);
  return merged.length === refs.length ? EXIT.ok : EXIT.failed;
}

async function contextFor(pinned: Pinned, ref: Ref, scope: Scope): Promise<NewContext> {
  const { cluster } = parseClusterAccess(await fetchKubeconfig(pinned, ref, scope));
  const { role, namespace } = scope;
  // A name for each scope, so that merging one never changes the rights of another's context.
  const suffix = namespace ? `-${role}-${namespace}` : role === "admin" ? "" : `-${role}`;
  const exec = await pluginFor(pinned, pinned.pin, formatRef(ref), scope, pinned.service.id);
  return { name: `slipway-${formatRef(ref).replace("/", "-")}${suffix}`, cluster, exec, namespace, use: false };
}

function renderMerged(ref: Ref, name: string, path: string): string {
  return `${MARKS.done} ${bold(formatRef(ref))} is the context ${bold(printable(name))} in ${printable(path)}.`;
}

const switchTo = (name: string): string => cyan(printable(`kubectl config use-context ${shellWord(name)}`));
