import { resolveRef } from "../../client/refs.ts";
import { namespaceSchema, ROLES, type Role, type Scope } from "../../schemas/api/access.ts";
import { check } from "../../schemas/values/check.ts";
import type { Selector } from "../../schemas/values/selector.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import { CliError, EXIT, invalidArguments } from "../errors.ts";
import { TokenCache } from "../kubeconfig/cache.ts";
import {
  asksForAnotherCluster,
  execCredential,
  fetchKubeconfig,
  KEEP_FOR_MS,
  parseClusterAccess,
} from "../kubeconfig/credential.ts";
import { mergeOne, mergeSelected } from "../kubeconfig/merge.ts";
import { scopeWords } from "../kubeconfig/plugin.ts";
import { SELECTOR } from "../options.ts";
import { MARKS, printable } from "../render/text.ts";
import { connect, connectTo } from "../service/connect.ts";

interface KubeconfigOptions {
  role: Role;
  namespace?: string;
  merge?: boolean;
  selector?: Selector;
  name?: string;
  use?: boolean;
  breakGlass?: boolean;
  /** The ID of the service that kubectl's context was merged from. */
  execCredential?: string;
}

export const kubeconfigCommand: CommandSpec = {
  usage: "kubeconfig [resource]",
  description: "print a kubeconfig of your own for an hour, or add the cluster to yours",
  options: [
    { flags: "--role <role>", description: "what you may do in the cluster", choices: ROLES, default: "admin" },
    { ...SELECTOR, description: "with --merge, every cluster whose labels match", conflicts: ["name", "use"] },
    { flags: "--namespace <namespace>", description: "have the role only in this namespace" },
    { flags: "--merge", description: "add a context that fetches a new token whenever it needs one" },
    { flags: "--name <name>", description: "the context's name (default: slipway-KIND-NAME[-ROLE[-NAMESPACE]])" },
    { flags: "--use", description: "make it the current context" },
    {
      flags: "--break-glass",
      description: "print the stored admin credential instead, which is logged and sends an event",
      conflicts: ["role", "namespace", "merge", "execCredential"],
    },
    { flags: "--exec-credential <service>", description: "answer kubectl", conflicts: ["merge"], isHidden: true },
  ],
  examples: [
    ["Point kubectl at a cluster", "slipway kubeconfig staging --merge --use"],
    ["A context for each production cluster", "slipway kubeconfig --merge -l env=prod --role view"],
    ["Edit one namespace for an hour", "slipway kubeconfig staging --role edit --namespace web > web.kubeconfig"],
  ],
  async run(context, name: string | undefined, options: KubeconfigOptions) {
    const scope = scopeIn(options);
    const { selector, merge, execCredential } = options;
    if (selector && merge && name === undefined) return await mergeSelected(context, selector, scope);
    if (selector || name === undefined) {
      throw invalidArguments("Say which cluster is meant.", "Name one, or else give --merge with a selector.");
    }
    if (merge) return await mergeOne(context, name, scope, options);
    if (options.name !== undefined || options.use) {
      throw invalidArguments("--name and --use are about a merged context.", "Add --merge.");
    }
    if (execCredential !== undefined) await answerKubectl(context, name, scope, execCredential);
    else await (options.breakGlass ? breakGlass(context, name) : print(context, name, scope));
    return EXIT.ok;
  },
};

function scopeIn({ role, namespace }: KubeconfigOptions): Scope {
  const checked = check(namespaceSchema.optional(), namespace);
  const [problem] = checked.ok ? [] : checked.problems;
  if (problem) throw invalidArguments(`--namespace ${problem.message}.`, problem.remedy);
  return { role, namespace };
}

async function print(context: CommandContext, name: string, scope: Scope): Promise<void> {
  const connected = await connectTo(context, name);
  context.terminal.say(printable(await fetchKubeconfig(connected, connected.ref, scope)).trimEnd());
}

async function breakGlass(context: CommandContext, name: string): Promise<void> {
  const { api, terminal, ref } = await connectTo(context, name);
  terminal.say(printable(await api.call("breakGlass", ref)).trimEnd());
  terminal.warn(`${MARKS.attention} This is the stored admin credential. It is on record that you have it.`);
}

async function answerKubectl(context: CommandContext, name: string, scope: Scope, serviceId: string): Promise<void> {
  // Before connecting, since the AWS SDK adds to the environment.
  const cache = new TokenCache(context.args, context.env);
  const again = ["slipway kubeconfig", name, ...scopeWords(scope), "--merge"].join(" ");
  const outdated = (message: string): CliError =>
    new CliError("ContextOutdated", message, `Merge it again, with its --name if it had one: ${again}`);
  const connected = await connect(context);
  const { api, service, place, terminal, env } = connected;
  if (service.id !== serviceId) throw outdated(`The service at ${place} is not the one that this context came from.`);
  const since = Date.now();
  const access = parseClusterAccess(await fetchKubeconfig(connected, await resolveRef(api, name), scope));
  if (asksForAnotherCluster(access, env)) {
    throw outdated(`${name} has another certificate authority than this context trusts. It may have been made anew.`);
  }
  const until = since + KEEP_FOR_MS;
  const reply = JSON.stringify(execCredential(access, until));
  cache.write(process.ppid, { reply, since, until });
  terminal.say(reply);
}
