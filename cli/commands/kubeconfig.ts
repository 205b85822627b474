import { resolveRef } from "../../client/refs.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import type { Context } from "../context.ts";
import { CliError, EXIT, type ExitCode } from "../errors.ts";
import { asksForAnotherCluster, execCredential } from "../kubeconfig/credential.ts";
import { editKubeconfigs } from "../kubeconfig/edit.ts";
import { readIssued } from "../kubeconfig/issued.ts";
import { mergeInto } from "../kubeconfig/merge.ts";
import { pinService, pluginFor } from "../kubeconfig/plugin.ts";
import { bold, cyan, MARKS, printable, shellWord } from "../render/text.ts";
import { withService } from "../service/connect.ts";

interface KubeconfigOptions {
  merge?: boolean;
  name?: string;
  use?: boolean;
  /** The ID of the service that kubectl's context was merged from. */
  execCredential?: string;
}

export function kubeconfig(context: Context, name: string, options: KubeconfigOptions): Promise<ExitCode> {
  if (options.execCredential !== undefined) return answerKubectl(context, name, options.execCredential);
  if (options.merge) return merge(context, name, options);
  if (options.name === undefined && !options.use) return print(context, name);
  throw new CliError("InvalidArguments", "--name and --use are about a merged context.", "Add --merge.");
}

function print(context: Context, name: string): Promise<ExitCode> {
  return withService(context, async ({ api, terminal }) => {
    terminal.say(printable(await api.resources.kubeconfig(await resolveRef(api, name))).trimEnd());
    return EXIT.ok;
  });
}

async function merge(context: Context, resource: string, options: KubeconfigOptions): Promise<ExitCode> {
  const pin = await pinService(context);
  // Asks as the plugin will, so that what would not work for kubectl fails now.
  return await withService({ ...context, flags: pin.flags }, async ({ api, service, terminal, env }) => {
    const ref = await resolveRef(api, resource);
    const { cluster } = await readIssued(api, ref);
    const name = options.name || `slipway-${formatRef(ref).replace("/", "-")}`;
    const exec = await pluginFor(context, pin, formatRef(ref), service.id);
    const addition = { name, cluster, exec, use: options.use === true };
    const { path, isCurrent } = await editKubeconfigs(env, (files) => mergeInto(files, addition));

    terminal.say(
      `${MARKS.done} ${bold(formatRef(ref))} is the context ${bold(printable(name))} in ${printable(path)}.`,
    );
    const switchTo = cyan(printable(`kubectl config use-context ${shellWord(name)}`));
    terminal.say(isCurrent ? "  It is the current context." : `  To switch to it: ${switchTo}`);
    return EXIT.ok;
  });
}

function answerKubectl(context: Context, name: string, serviceId: string): Promise<ExitCode> {
  const outdated = (message: string): CliError =>
    new CliError(
      "ContextOutdated",
      message,
      `Merge it again, with its --name if it had one: slipway kubeconfig ${name} --merge`,
    );
  return withService(context, async ({ api, service, place, terminal, env }) => {
    if (service.id !== serviceId) throw outdated(`The service at ${place} is not the one that this context came from.`);
    const issued = await readIssued(api, await resolveRef(api, name));
    if (asksForAnotherCluster(issued, env)) {
      throw outdated(`${name} has another certificate authority than this context trusts. It may have been made anew.`);
    }
    terminal.say(JSON.stringify(execCredential(issued, Date.now())));
    return EXIT.ok;
  });
}
