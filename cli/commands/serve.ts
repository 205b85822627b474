import type { CommandContext, CommandSpec } from "../command.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { PORT } from "../options.ts";
import { bold, cyan, dim, printable, shellWord, yellow } from "../render/text.ts";
import { requireChosenHomeInCi, SIMULATED } from "../service/connect.ts";
import { catchStopRequest } from "../terminal/signals.ts";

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
  run: serve,
};

interface ServeOptions {
  port?: number;
  sandbox?: boolean;
  untilIdle?: boolean;
}

async function serve({ env, terminal }: CommandContext, options: ServeOptions): Promise<ExitCode> {
  const { sandbox = false } = options;
  if (!sandbox) requireChosenHomeInCi(env);
  const local = await import("../../local/embedded/index.ts");
  const home = local.defaultHome(env, { sandbox });
  const stop = catchStopRequest();
  const service = await local.serve({ ...options, home, env, tell: (news) => terminal.warn(yellow(printable(news))) });

  terminal.say(`Slipway is listening on ${bold(service.url)}`);
  if (service.mode === "sandbox") terminal.say(SIMULATED);
  terminal.say(`${dim("To use it from another terminal:")} ${cyan(`export SLIPWAY_HOME=${shellWord(home)}`)}`);

  await Promise.race([service.stopped, stop.requested.then(() => service.stop())]);
  return EXIT.ok;
}
