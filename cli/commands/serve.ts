import * as local from "../../local/embedded/index.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { bold, cyan, dim, printable, shellWord, yellow } from "../render/text.ts";
import { requireChosenHomeInCi, SIMULATED } from "../service/connect.ts";
import { catchStopRequest } from "../terminal/signals.ts";

interface ServeOptions {
  port?: number;
  sandbox?: boolean;
  untilIdle?: boolean;
}

export async function serve({ env, terminal }: Context, options: ServeOptions): Promise<ExitCode> {
  const { sandbox = false } = options;
  if (!sandbox) requireChosenHomeInCi(env);
  const home = local.defaultHome(env, { sandbox });
  const stop = catchStopRequest();
  const service = await local.serve({ ...options, home, env, tell: (news) => terminal.warn(yellow(printable(news))) });

  terminal.say(`Slipway is listening on ${bold(service.url)}`);
  if (service.mode === "sandbox") terminal.say(SIMULATED);
  terminal.say(`${dim("To use it from another terminal:")} ${cyan(`export SLIPWAY_HOME=${shellWord(home)}`)}`);

  await Promise.race([service.stopped, stop.requested.then(() => service.stop())]);
  return EXIT.ok;
}
