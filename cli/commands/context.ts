import {
  contextNamed,
  EMBEDDED,
  readContexts,
  type SavedContext,
  writeContexts,
} from "../../client/service/contexts.ts";
import { chooseTarget, urlOf } from "../../client/service/target.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import { CliError } from "../errors.ts";
import { OUTPUT } from "../options.ts";
import { headings, table } from "../render/table.ts";
import { cyan, MARKS, printable } from "../render/text.ts";

/** Wide enough for any stack's name. */
const NAME = /^[a-z0-9][\w.-]{0,127}$/i;
const OVERRIDES = ["SLIPWAY_ENDPOINT", "SLIPWAY_STACK", "SLIPWAY_CONTEXT", "SLIPWAY_HOME"];

const addContext: CommandSpec = {
  usage: "add <name>",
  description: "remember the service of --stack or --endpoint, with --region and --profile",
  examples: [["Name a deployment", "slipway context add prod --stack Slipway --region eu-west-1 --profile ops"]],
  /** Adding a name again replaces it, which is how a context follows a stack that was made anew. */
  async run(context, name: string) {
    const { env, flags, terminal } = context;
    refuseBuiltIn(name);
    if (!NAME.test(name)) {
      throw new CliError(
        "InvalidName",
        "That is not a valid name.",
        "Use letters, digits, dots, hyphens and underscores.",
      );
    }
    const target = flags.stack === undefined && flags.endpoint === undefined ? undefined : await chooseTarget(context);
    if (!target) throw new CliError("NoService", "A context needs a service.", "Pass --stack NAME or --endpoint URL.");

    const { stack, region, profile } = target;
    const added: SavedContext = { name, endpoint: urlOf(target), stack, region, profile };
    const before = await readContexts(env);
    const others = before.contexts.filter((saved) => saved.name !== name);
    const current = before.contexts.length === 0 ? name : before.current;
    await writeContexts(env, { current, contexts: [...others, added] });

    const verb = others.length < before.contexts.length ? "Replaced" : "Added";
    terminal.say(`${MARKS.done} ${verb} the context "${name}", at ${added.endpoint}.`);
    if (current === name) sayCurrent(context, name);
    else terminal.say(`To make it current: ${cyan(`slipway context use ${name}`)}`);
  },
};

const useContext: CommandSpec = {
  usage: "use <context>",
  description: 'make a context the current one; "embedded" is built in',
  examples: [["Go back to the service on this machine", "slipway context use embedded"]],
  async run(context, name: string) {
    const contexts = await readContexts(context.env);
    contextNamed(contexts, name);
    await writeContexts(context.env, { ...contexts, current: name });
    sayCurrent(context, name);
  },
};

const listContexts: CommandSpec = {
  usage: "list",
  description: "list the contexts",
  options: [OUTPUT],
  examples: [["See which is current", "slipway context list"]],
  async run({ env, terminal }) {
    const { current, contexts } = await readContexts(env);
    const all: (Partial<SavedContext> & { name: string })[] = [{ name: EMBEDDED }, ...contexts];
    const items = all.map((item) => ({ ...item, current: item.name === current }));
    const columns = ["name", "endpoint", "stack", "region", "profile"] as const;
    const rows = printable(items).map((item) => [item.current ? "*" : "", ...columns.map((key) => item[key] ?? "")]);
    terminal.result(items, () => table([headings("current", ...columns), ...rows]));
  },
};

const deleteContext: CommandSpec = {
  usage: "delete <context>",
  description: "forget a context, and leave its service as it is",
  examples: [["Forget one", "slipway context delete prod"]],
  async run(context, name: string) {
    refuseBuiltIn(name);
    const before = await readContexts(context.env);
    const deleted = contextNamed(before, name);
    const current = before.current === name ? EMBEDDED : before.current;
    await writeContexts(context.env, { current, contexts: before.contexts.filter((saved) => saved !== deleted) });
    context.terminal.say(`${MARKS.done} Deleted the context "${name}". Its service is untouched.`);
    if (current !== before.current) sayCurrent(context, current);
  },
};

export const contextCommand: CommandSpec = {
  usage: "context",
  description: "add, use, list or delete names for deployed services",
  subcommands: [addContext, useContext, listContexts, deleteContext],
};

function sayCurrent({ env, terminal }: CommandContext, name: string): void {
  terminal.say(`The current context is "${name}".`);
  const override = OVERRIDES.find((variable) => env[variable]);
  if (override) terminal.warn(`${MARKS.attention} ${override} is set, and comes before the current context.`);
}

function refuseBuiltIn(name: string): void {
  if (name !== EMBEDDED) return;
  throw new CliError("BuiltInContext", `The context "${EMBEDDED}" is built in.`, "Name another one.");
}
