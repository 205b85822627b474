import { resolveRef } from "../../client/refs.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import { CliError, invalidArguments } from "../errors.ts";
import { asksForAnotherCluster, execCredential, readClusterAccess } from "../kubeconfig/credential.ts";
import { editKubeconfigs, mergeInto } from "../kubeconfig/edit.ts";
import { pinService, pluginFor } from "../kubeconfig/plugin.ts";
import { bold, cyan, MARKS, printable, shellWord } from "../render/text.ts";
import { connect, connectTo } from "../service/connect.ts";

interface KubeconfigOptions {
  merge?: boolean;
  name?: string;
  use?: boolean;
  /** The ID of the service that kubectl's context was merged from. */
  execCredential?: string;
}

export const kubeconfigCommand: CommandSpec = {
  usage: "kubeconfig <resource>",
  description: "print a cluster's admin kubeconfig, or add the cluster to yours",
  options: [
    { flags: "--merge", description: "add a context that fetches the current credential, and so outlives renewals" },
    { flags: "--name <name>", description: "the context's name (default: slipway-KIND-NAME)" },
    { flags: "--use", description: "make it the current context" },
    { flags: "--exec-credential <service>", description: "answer kubectl", conflicts: ["merge"], isHidden: true },
  ],
  examples: [
    ["Point kubectl at a cluster, through every renewal", "slipway kubeconfig staging --merge --use"],
    ["Save the present credential", "slipway kubeconfig staging > staging.kubeconfig"],
  ],
  run(context, name: string, options: KubeconfigOptions) {
    if (options.execCredential !== undefined) return answerKubectl(context, name, options.execCredential);
    if (options.merge) return merge(context, name, options);
    if (options.name === undefined && !options.use) return print(context, name);
    throw invalidArguments("--name and --use are about a merged context.", "Add --merge.");
  },
};

async function print(context: CommandContext, name: string): Promise<void> {
  const { api, terminal, ref } = await connectTo(context, name);
  terminal.say(printable(await api.call("getKubeconfig", ref)).trimEnd());
}

async function merge(context: CommandContext, resource: string, options: KubeconfigOptions): Promise<void> {
  const pin = await pinService(context);
  // Asks as the plugin will, so that what would not work for kubectl fails now.
  const { api, service, terminal, env, ref } = await connectTo({ ...context, flags: pin.flags }, resource);
  const { cluster } = await readClusterAccess(api, ref);
  const name = options.name || `slipway-${formatRef(ref).replace("/", "-")}`;
  const exec = await pluginFor(context, pin, formatRef(ref), service.id);
  const newContext = { name, cluster, exec, use: options.use === true };
  const { path, isCurrent } = await editKubeconfigs(env, (files) => mergeInto(files, newContext));

  terminal.say(`${MARKS.done} ${bold(formatRef(ref))} is the context ${bold(printable(name))} in ${printable(path)}.`);
  const switchTo = cyan(printable(`kubectl config use-context ${shellWord(name)}`));
  terminal.say(isCurrent ? "  It is the current context." : `  To switch to it: ${switchTo}`);
}

async function answerKubectl(context: CommandContext, name: string, serviceId: string): Promise<void> {
  const remedy = `Merge it again, with its --name if it had one: slipway kubeconfig ${name} --merge`;
  const outdated = (message: string): CliError => new CliError("ContextOutdated", message, remedy);
  const { api, service, place, terminal, env } = await connect(context);
  if (service.id !== serviceId) throw outdated(`The service at ${place} is not the one that this context came from.`);
  const access = await readClusterAccess(api, await resolveRef(api, name));
  if (asksForAnotherCluster(access, env)) {
    throw outdated(`${name} has another certificate authority than this context trusts. It may have been made anew.`);
  }
  terminal.say(JSON.stringify(execCredential(access, Date.now())));
}
