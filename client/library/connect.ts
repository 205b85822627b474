import { setMaxListeners } from "node:events";
import { fileURLToPath } from "node:url";
import { ApiClient } from "../api.ts";
import { ClientError, toFailure } from "../errors.ts";
import type { Connection } from "../service/connection.ts";
import { EMBEDDED } from "../service/contexts.ts";
import { openLink } from "../service/link.ts";
import { AbortableTransport, unlessAborted } from "./abort.ts";
import { accessOver } from "./access.ts";
import { eventHost } from "./progress.ts";
import { resourcesOver } from "./resources.ts";
import { rolloutsOver } from "./rollouts.ts";
import type { CallOptions, Client, ConnectOptions } from "./types.ts";

/** This code runs from dist/client, and from its source in tests. */
const CLI = new URL(import.meta.url.endsWith(".ts") ? "../../dist/cli/main.js" : "../cli/main.js", import.meta.url);

/** Finds a service as the CLI does, and starts the embedded one if that is meant. It never prints or asks. */
export async function connect(options: ConnectOptions = {}): Promise<Client> {
  const { home, token, context, stack, endpoint, region, profile } = options;
  if ([home, context, stack, endpoint].filter((choice) => choice !== undefined).length > 1 || home === "") {
    throw new ClientError(
      "InvalidArguments",
      "Say which service is meant.",
      "Give one of context, stack, endpoint and home.",
    );
  }
  const env = { ...process.env, ...(home && { SLIPWAY_HOME: home }), ...(token && { SLIPWAY_TOKEN: token }) };
  const warn = (message: string): void => options.onProgress?.({ type: "warning", message });
  const opening = openLink({
    env,
    flags: { context: home ? EMBEDDED : context, stack, endpoint, region, profile },
    cli: [process.execPath, fileURLToPath(CLI)],
    onAwsWarning: warn,
  });
  const link = await unlessAborted(opening, options.signal).catch((error: unknown) => {
    const { code, message, remedy } = toFailure(error);
    // The embedded service's errors are of a class of their own.
    throw error instanceof ClientError ? error : new ClientError<string>(code, message, remedy);
  });
  const apiWith = (signal: AbortSignal | undefined) => new ApiClient(new AbortableTransport(link, signal));
  const service = await apiWith(options.signal).call("getService");

  function open(call: CallOptions = {}): Connection {
    const signal = AbortSignal.any([options.signal, call.signal].filter((each) => each !== undefined));
    // Every request in flight listens, and Node would print a warning of that.
    setMaxListeners(0, signal);
    const io = eventHost((event) => {
      for (const listener of [options.onProgress, call.onProgress]) listener?.(event);
    });
    const keyOwner = { warn: (text: string) => io.notify({ type: "warning", text }) };
    return { api: apiWith(signal), io, signal, service, place: link.place, env, keyOwner };
  }
  return {
    service,
    ...resourcesOver(open),
    rollouts: rolloutsOver(open),
    access: accessOver(open),
    close: () => link.detach?.(),
  };
}
