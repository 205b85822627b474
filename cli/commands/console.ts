import type { CommandSpec } from "../command.ts";
import { startConsole } from "../console/server.ts";
import { PORT } from "../options.ts";
import { bold, cyan, dim } from "../render/text.ts";
import { connect } from "../service/connect.ts";
import { catchStopRequest } from "../terminal/signals.ts";

export const consoleCommand: CommandSpec = {
  usage: "console",
  description: "see the fleet in a browser, through a page on loopback",
  options: [PORT],
  examples: [
    ["See the fleet in a browser", "slipway console"],
    ["On a port that you forward over SSH", "slipway console --port 8800"],
  ],
  async run(context, { port }: { port?: number }) {
    const connected = await connect(context, { announce: true });
    const { link, stop } = await startConsole(connected, port);
    const { requested } = catchStopRequest();
    connected.terminal.say(`\n${bold("Console:")} ${cyan(link)}\n`);
    connected.terminal.say(dim("Whoever opens that link on this machine acts as you. Press Ctrl-C to stop."));
    await requested;
    stop();
  },
};
