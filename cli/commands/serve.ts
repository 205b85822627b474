import { requireChosenHomeInCi } from "../../client/service/link.ts";
import type { CommandSpec } from "../command.ts";
import { PORT } from "../options.ts";
import { bold, cyan, dim, printable, shellWord, yellow } from "../render/text.ts";
import { SIMULATED } from "../service/connect.ts";
import { catchStopRequest } from "../terminal/signals.ts";

interface ServeOptions {
  port?: number;
  sandbox?: boolean;
  untilIdle?: boolean;
}

export const serveCommand: CommandSpec = {
  usage: "serve",
  description: "run the embedded service, with its schedule",
  options: [
    PORT,
    { flags: "--sandbox", description: "simulate the providers, in a folder of its own" },
    { flags: "--until-idle", description: "end when there are neither clients nor work", isHidden: true },
  ],
  examples: [
    ["Keep checking and repairing from this machine", "slipway serve"],
    ["Try things out, with no account", "slipway serve --sandbox"],
  ],
  async run({ env, terminal }, options: ServeOptions) {
    const { sandbox = false } = options;
    if (!sandbox) requireChosenHomeInCi(env);
    const local = await import("../../local/embedded/index.ts");
    const home = local.defaultHome(env, { sandbox });
    const stop = catchStopRequest();
    const service = await local.serve({
      ...options,
      home,
      env,
      tell: (news) => terminal.warn(yellow(printable(news))),
    });

    terminal.say(`Slipway is listening on ${bold(service.url)}`);
    if (service.mode === "sandbox") terminal.say(SIMULATED);
    terminal.say(`${dim("To use it from another terminal:")} ${cyan(`export SLIPWAY_HOME=${shellWord(home)}`)}`);

    await Promise.race([service.stopped, stop.requested.then(() => service.stop())]);
  },
};
