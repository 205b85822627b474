import type { CommandSpec } from "../command.ts";
import { EXIT } from "../errors.ts";
import { OUTPUT } from "../options.ts";
import { renderReceivers, renderTests } from "../render/receivers.ts";
import { connect } from "../service/connect.ts";

const list: CommandSpec = {
  usage: "list",
  description: "list the receivers, their deliveries, and the key that verifies webhooks",
  options: [OUTPUT],
  examples: [["See whether messages are getting through", "slipway notify list"]],
  async run(context) {
    const { api, terminal } = await connect(context);
    const { items } = await api.call("listReceivers");
    terminal.result(items, () => renderReceivers(items, Date.now()));
  },
};

const test: CommandSpec = {
  usage: "test",
  description: "send a test message over each route; PagerDuty's alert is resolved at once",
  options: [OUTPUT],
  examples: [["Try the routes of the settings in force", "slipway notify test"]],
  async run(context) {
    const { api, terminal } = await connect(context, { announce: true });
    const { items } = await api.call("testReceivers");
    terminal.result(items, () => renderTests(items));
    return items.length === 0 || items.some(({ failure }) => failure) ? EXIT.failed : EXIT.ok;
  },
};

export const notifyCommand: CommandSpec = {
  usage: "notify",
  description: "list or test the receivers of notifications",
  subcommands: [list, test],
};
