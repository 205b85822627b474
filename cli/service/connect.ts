import { Api } from "../../client/api.ts";
import { isLoopback, type Signer, Transport } from "../../client/transport.ts";
import type { ServiceInfo } from "../../schemas/api/bodies.ts";
import type { Context } from "../context.ts";
import { CliError } from "../errors.ts";
import { bold, dim, printable, yellow } from "../render/text.ts";
import { chooseTarget, placeOf, regionInHost, type Target } from "./target.ts";

/** A command's context once it has a service to talk to. */
export interface Connected extends Context {
  api: Api;
  service: ServiceInfo;
  /** How people know the service: its URL, or the folder of an embedded one. */
  place: string;
  /** Looks for the service again, which after a restart may have another port and token. It starts none. */
  reconnect(): Promise<Transport>;
}

interface Link {
  transport: Transport;
  place: string;
  close?(): void;
}

export const SIMULATED = `${bold(yellow("Sandbox:"))} the providers are simulated, so no real cluster is made or changed.`;

interface ConnectOptions {
  /** First say which service it is. */
  announce?: boolean;
  /** Start the embedded service if it is not running. */
  start?: boolean;
}

/** Runs `use` against the configured service. */
export async function withService<T>(
  context: Context,
  use: (connected: Connected) => Promise<T>,
  { announce = false, start = true }: ConnectOptions = {},
): Promise<T> {
  const { terminal } = context;
  const link = await openLink(context, start);
  try {
    const api = new Api(link.transport);
    const service = await api.service();
    if (announce) terminal.say(dim(printable(`Service: ${link.place} (${service.mode}, ${service.id})`)));
    if (announce && service.paused) terminal.say(yellow("The whole service is paused."));
    if (service.paused?.reason) terminal.warn(yellow(printable(service.paused.reason)));
    if (service.mode === "sandbox") {
      // Output that is meant to be piped stays clean.
      if (announce) terminal.say(SIMULATED);
      else terminal.warn(SIMULATED);
    }
    const reconnect = async (): Promise<Transport> => (await openLink(context, false)).transport;
    return await use({ ...context, api, service, place: link.place, reconnect });
  } finally {
    link.close?.();
  }
}

export function bearer(token: string): Signer {
  return async () => ({ authorization: `Bearer ${token}` });
}

async function openLink(context: Context, start: boolean): Promise<Link> {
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
    const attached = await attach({ home, launch });
    return { ...linkTo(attached), close: () => attached.detach() };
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

async function signerFor(target: Target, env: NodeJS.ProcessEnv): Promise<Signer> {
  const { endpoint, profile } = target;
  const token = await tokenOf(target, env);
  if (token) return bearer(token);
  const { awsSigner } = await import("../aws/sigv4.ts");
  const signer = await awsSigner(endpoint, { region: regionInHost(endpoint) ?? target.region, profile });
  return signer ?? (async () => ({}));
}

async function tokenOf({ endpoint, stack }: Target, env: NodeJS.ProcessEnv): Promise<string | undefined> {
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
