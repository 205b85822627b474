import { startConsole } from "../console/server.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { bold, cyan, dim } from "../render/text.ts";
import { type Connected, withService } from "../service/connect.ts";
import { catchStopRequest } from "../terminal/signals.ts";

interface ConsoleOptions {
  port?: number;
}

export function serveConsole(context: Context, options: ConsoleOptions): Promise<ExitCode> {
  return withService(context, (connected) => serveUntilStopped(connected, options), { announce: true });
}

async function serveUntilStopped(connected: Connected, { port }: ConsoleOptions): Promise<ExitCode> {
  const { link, stop } = await startConsole(connected, port);
  const { requested } = catchStopRequest();
  connected.terminal.say(`\n${bold("Console:")} ${cyan(link)}\n`);
  connected.terminal.say(dim("Whoever opens that link on this machine acts as you. Press Ctrl-C to stop."));
  await requested;
  stop();
  return EXIT.ok;
}
