import { checkedName } from "../../client/refs.ts";
import { DEFAULT_CREDENTIAL, VENDOR_NAMES, type VendorName } from "../../schemas/kinds/vendors.ts";
import type { CommandSpec } from "../command.ts";
import { OUTPUT } from "../options.ts";
import { hint } from "../render/hints.ts";
import { headings, table } from "../render/table.ts";
import { MARKS, printable } from "../render/text.ts";
import { connect } from "../service/connect.ts";
import { readSecretValue } from "../terminal/prompts.ts";

const PROVIDER = { name: "<provider>", description: "whose API it is for", choices: VENDOR_NAMES };
const NAME = { flags: "--name <name>", description: "the credential's name", default: DEFAULT_CREDENTIAL };

const set: CommandSpec = {
  usage: "set",
  description: "store a token, from standard input or a hidden prompt",
  arguments: [PROVIDER],
  options: [NAME],
  examples: [
    ["Store a token from a file", "slipway credential set digitalocean < token.txt"],
    ["Type in a second account's", "slipway credential set controlplane --name acme"],
  ],
  async run(context, provider: VendorName, { name }: { name: string }) {
    const title = describeCredential(provider, name);
    const value = (await readSecretValue(`Token for ${title}`)).trim();
    const { api, terminal } = await connect(context, { announce: true });
    await api.call("setCredential", { provider, name, body: { value } });
    terminal.say(`${MARKS.done} Stored ${title}.`);
  },
};

const list: CommandSpec = {
  usage: "list",
  description: "list the credentials, without their values",
  options: [OUTPUT],
  examples: [["See which are stored", "slipway credential list"]],
  async run(context) {
    const { api, terminal } = await connect(context);
    const credentials = await api.list("listCredentials");
    const rows = printable(credentials).map(({ provider, name }) => [provider, name]);
    const none = `There are no credentials yet. Add one with: ${hint("credential set PROVIDER")}`;
    terminal.result(credentials, () => (rows.length > 0 ? table([headings("provider", "name"), ...rows]) : none));
  },
};

const remove: CommandSpec = {
  usage: "delete",
  description: "delete a credential",
  arguments: [PROVIDER],
  options: [NAME],
  examples: [["Delete one", "slipway credential delete controlplane --name acme"]],
  async run(context, provider: VendorName, { name }: { name: string }) {
    const title = describeCredential(provider, name);
    const { api, terminal } = await connect(context, { announce: true });
    await api.call("deleteCredential", { provider, name });
    terminal.say(`${MARKS.done} Deleted ${title}.`);
  },
};

export const credentialCommand: CommandSpec = {
  usage: "credential",
  description: "set, list or delete providers' API tokens",
  subcommands: [set, list, remove],
};

function describeCredential(provider: VendorName, name: string): string {
  return `the ${provider} credential "${checkedName(name)}"`;
}
