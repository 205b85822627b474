import { checkedName } from "../../client/refs.ts";
import type { CommandSpec } from "../command.ts";
import { OUTPUT } from "../options.ts";
import { hint } from "../render/hints.ts";
import { headings, table } from "../render/table.ts";
import { MARKS, printable } from "../render/text.ts";
import { connect } from "../service/connect.ts";
import { readSecretValue } from "../terminal/prompts.ts";

const set: CommandSpec = {
  usage: "set <secret>",
  description: "store a value, from standard input or a hidden prompt",
  examples: [["Store what { secretRef: deploy-key } stands for", "slipway secret set deploy-key < id_ed25519"]],
  async run(context, name: string) {
    const value = await readSecretValue(`Value of ${checkedName(name)}`);
    const { api, terminal } = await connect(context, { announce: true });
    await api.call("setSecret", { name, body: { value } });
    terminal.say(`${MARKS.done} Stored the secret. A spec names it as { secretRef: ${name} }.`);
  },
};

const list: CommandSpec = {
  usage: "list",
  description: "list the secrets, without their values",
  options: [OUTPUT],
  examples: [["See which are stored", "slipway secret list"]],
  async run(context) {
    const { api, terminal } = await connect(context);
    const secrets = await api.list("listSecrets");
    const rows = printable(secrets).map(({ name }) => [name]);
    const none = `There are no secrets yet. Add one with: ${hint("secret set NAME")}`;
    terminal.result(secrets, () => (rows.length > 0 ? table([headings("name"), ...rows]) : none));
  },
};

const remove: CommandSpec = {
  usage: "delete <secret>",
  description: "delete a secret",
  examples: [["Delete one", "slipway secret delete deploy-key"]],
  async run(context, name: string) {
    checkedName(name);
    const { api, terminal } = await connect(context, { announce: true });
    await api.call("deleteSecret", { name });
    terminal.say(`${MARKS.done} Deleted the secret "${name}".`);
  },
};

export const secretCommand: CommandSpec = {
  usage: "secret",
  description: "set, list or delete the secrets that specs name",
  subcommands: [set, list, remove],
};
