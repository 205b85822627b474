import { ApiClient } from "../../client/api.ts";
import type { ClientContext } from "../../client/io.ts";
import { resolveRef } from "../../client/refs.ts";
import { bearer, isLoopback, type Signer, Transport } from "../../client/transport.ts";
import type { ServiceInfo } from "../../schemas/api/bodies.ts";
import type { Ref } from "../../schemas/kinds/registry.ts";
import type { CommandContext } from "../command.ts";
import { CliError } from "../errors.ts";
import { bold, dim, printable, yellow } from "../render/text.ts";
import { TerminalIoHost } from "../terminal/io-host.ts";
import { chooseTarget, placeOf, regionInHost, type ServiceTarget } from "./target.ts";

/** A command's context once it has a service to talk to. */
export interface Connected extends CommandContext, ClientContext {
  service: ServiceInfo;
  /** How people know the service: its URL, or the folder of an embedded one. */
  place: string;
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
  const connected = await connectOver(context, await openLink(context, start));
  const { place, service } = connected;
  if (announce) terminal.say(dim(printable(`Service: ${place} (${service.mode}, ${service.id})`)));
  if (announce && service.paused) terminal.say(yellow("The whole service is paused."));
  if (service.paused?.reason) terminal.warn(yellow(printable(service.paused.reason)));
  if (service.mode === "sandbox") {
    // Output that is meant to be piped stays clean.
    if (announce) terminal.say(SIMULATED);
    else terminal.warn(SIMULATED);
  }
  return { ...connected, reconnect: async () => (await openLink(context, false)).transport };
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
  return { ...context, api, io, signal: io.signal, service, place, reconnect: async () => transport };
}

async function openLink(context: CommandContext, start: boolean): Promise<Link> {
  const { env, entry, terminal } = context;
  const target = await chooseTarget(context);
  if (target) {
    const onThrottled = (): void => terminal.warn(dim("The service is busy. Trying again for up to a minute."));
    return {
      transport: new Transport(target.endpoint, await signerFor(target, env), onThrottled),
      place: placeOf(target),
    };
  }
  requireChosenHomeInCi(env);
  const { attach, defaultHome, runningAt } = await import("../../local/embedded/index.ts");
  const home = defaultHome(env, { sandbox: false });
  const linkTo = ({ url, token }: { url: string; token: string }): Link => ({
    transport: new Transport(new URL(url), bearer(token)),
    place: home,
  });
  if (start) {
    const launch = [process.execPath, ...process.execArgv, entry, "serve", "--until-idle"];
    return linkTo(await attach({ home, launch }));
  }
  const running = await runningAt(home);
  if (running) return linkTo(running);
  throw new CliError("NoService", `No service is running for ${home}.`, "Start it with: slipway serve");
}

/** A runner's home folder is thrown away, and with it the only record of the clusters that it made. */
export function requireChosenHomeInCi(env: NodeJS.ProcessEnv): void {
  if (!env.CI || env.SLIPWAY_HOME) return;
  throw new CliError(
    "NoService",
    "CI is set, so Slipway will not keep clusters in this machine's home folder by default.",
    "Set SLIPWAY_ENDPOINT or SLIPWAY_STACK to your service, or SLIPWAY_HOME to a folder that outlives this job.",
  );
}

async function signerFor(target: ServiceTarget, env: NodeJS.ProcessEnv): Promise<Signer> {
  const { endpoint, profile } = target;
  const token = await tokenOf(target, env);
  if (token) return bearer(token);
  const { awsSigner } = await import("../aws/sigv4.ts");
  const signer = await awsSigner(endpoint, { region: regionInHost(endpoint) ?? target.region, profile });
  return signer ?? (async () => ({}));
}

async function tokenOf({ endpoint, stack }: ServiceTarget, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (isLoopback(endpoint)) return env.SLIPWAY_TOKEN || (await localTokenFor(endpoint, env));
  // A token that was left set for another service is not sent to AWS.
  return stack || regionInHost(endpoint) ? undefined : env.SLIPWAY_TOKEN;
}

async function localTokenFor(endpoint: URL, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const { defaultHome, tokenFor } = await import("../../local/embedded/index.ts");
  const tokenIn = (sandbox: boolean): Promise<string | undefined> =>
    tokenFor(defaultHome(env, { sandbox }), endpoint.origin);
  return (await tokenIn(false)) ?? (await tokenIn(true));
}
