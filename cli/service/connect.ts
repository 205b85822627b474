import { ApiClient } from "../../client/api.ts";
import { resolveRef } from "../../client/refs.ts";
import type { Connection, KeyOwner } from "../../client/service/connection.ts";
import { openLink } from "../../client/service/link.ts";
import { Transport } from "../../client/transport.ts";
import type { Ref } from "../../schemas/kinds/registry.ts";
import type { CommandContext } from "../command.ts";
import { bold, dim, MARKS, printable, yellow } from "../render/text.ts";
import { TerminalIoHost } from "../terminal/io-host.ts";
import { askHidden, requireYes } from "../terminal/prompts.ts";
import type { Terminal } from "../terminal/terminal.ts";

/** A command's context once it has a service to talk to. */
export interface Connected extends CommandContext, Connection {
  /** Looks for the service again, which after a restart may have another port and token. It starts none. */
  reconnect(): Promise<Transport>;
}

interface Link {
  transport: Transport;
  place: string;
}

export const SIMULATED = `${bold(yellow("Sandbox:"))} the providers are simulated, so no real cluster is made or changed.`;

interface ConnectOptions {
  /** First say which service it is. */
  announce?: boolean;
  /** Start the embedded service if it is not running. */
  start?: boolean;
}

/** Connects to the chosen service. An embedded one that this starts stays up until the process ends. */
export async function connect(
  context: CommandContext,
  { announce = false, start = true }: ConnectOptions = {},
): Promise<Connected> {
  const { terminal } = context;
  const connected = await connectOver(context, await linkFor(context, start));
  const { place, service } = connected;
  if (announce) terminal.say(dim(printable(`Service: ${place} (${service.mode}, ${service.id})`)));
  if (announce && service.paused) terminal.say(yellow("The whole service is paused."));
  if (service.paused?.reason) terminal.warn(yellow(printable(service.paused.reason)));
  if (service.mode === "sandbox") {
    // Output that is meant to be piped stays clean.
    if (announce) terminal.say(SIMULATED);
    else terminal.warn(SIMULATED);
  }
  return { ...connected, reconnect: async () => (await linkFor(context, false)).transport };
}

/** Connects, and finds the resource that a command names. */
export async function connectTo(
  context: CommandContext,
  name: string,
  options?: ConnectOptions,
): Promise<Connected & { ref: Ref }> {
  const connected = await connect(context, options);
  return { ...connected, ref: await resolveRef(connected.api, name) };
}

export async function connectOver(context: CommandContext, { transport, place }: Link): Promise<Connected> {
  const api = new ApiClient(transport);
  const io = new TerminalIoHost(context.terminal);
  const service = await api.call("getService");
  const keyOwner = keyOwnerAt(context.terminal);
  return { ...context, api, io, signal: io.signal, service, place, keyOwner, reconnect: async () => transport };
}

async function linkFor({ env, flags, entry, terminal }: CommandContext, start: boolean): Promise<Link> {
  const cli = start ? [process.execPath, ...process.execArgv, entry] : undefined;
  const { endpoint, signer, place } = await openLink({ env, flags, cli });
  const onThrottled = (): void => terminal.warn(dim("The service is busy. Trying again for up to a minute."));
  return { transport: new Transport(endpoint, signer, onThrottled), place };
}

function keyOwnerAt(terminal: Terminal): KeyOwner {
  return {
    warn: (text) => terminal.warn(`${MARKS.attention} ${printable(text)}`),
    ...(terminal.canAsk && {
      askPassphrase: (label) => askHidden(terminal, printable(label)),
      requireYes: (question) => requireYes(terminal, printable(question)),
    }),
  };
}
