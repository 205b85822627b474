import { ClientError } from "../errors.ts";
import { bearer, isLoopback, type Signer } from "../transport.ts";
import { chooseTarget, placeOf, regionInHost, type ServiceChoice, type ServiceTarget } from "./target.ts";

export interface Link {
  endpoint: URL;
  signer: Signer;
  /** How people know the service: its URL, or the folder of an embedded one. */
  place: string;
  /** Lets an embedded service end before this process does. */
  detach?: (() => void) | undefined;
}

interface LinkOptions extends ServiceChoice {
  /** The command that runs the CLI, which starts the embedded service. Without it, none is started. */
  cli: string[] | undefined;
}

/** Finds the chosen service, and how to sign in to it. */
export async function openLink(options: LinkOptions): Promise<Link> {
  const { env, cli } = options;
  const target = await chooseTarget(options);
  if (target) return { endpoint: target.endpoint, signer: await signerFor(target, options), place: placeOf(target) };
  requireChosenHomeInCi(env);
  const { attach, runningAt } = await import("../../local/embedded/attach.ts");
  const { defaultHome } = await import("../../local/embedded/home.ts");
  const home = defaultHome(env, { sandbox: false });
  const attachment = cli && (await attach({ home, launch: [...cli, "serve", "--until-idle"] }));
  const found = attachment ?? (await runningAt(home));
  if (!found) throw new ClientError("NoService", `No service is running for ${home}.`, "Start it with: slipway serve");
  return { endpoint: new URL(found.url), signer: bearer(found.token), place: home, detach: attachment?.detach };
}

/** A runner's home folder is thrown away, and with it the only record of the clusters that it made. */
export function requireChosenHomeInCi(env: NodeJS.ProcessEnv): void {
  if (!env.CI || env.SLIPWAY_HOME) return;
  throw new ClientError(
    "NoService",
    "CI is set, so Slipway will not keep clusters in this machine's home folder by default.",
    "Set SLIPWAY_ENDPOINT or SLIPWAY_STACK to your service, or SLIPWAY_HOME to a folder that outlives this job.",
  );
}

async function signerFor(target: ServiceTarget, { env, onAwsWarning }: ServiceChoice): Promise<Signer> {
  const { endpoint, profile } = target;
  const token = await tokenOf(target, env);
  if (token) return bearer(token);
  const { awsSigner } = await import("../aws/sigv4.ts");
  const signer = await awsSigner(endpoint, {
    region: regionInHost(endpoint) ?? target.region,
    profile,
    onWarning: onAwsWarning,
  });
  return signer ?? (async () => ({}));
}

async function tokenOf({ endpoint, stack }: ServiceTarget, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (isLoopback(endpoint)) return env.SLIPWAY_TOKEN || (await localTokenFor(endpoint, env));
  // A token that was left set for another service is not sent to AWS.
  return stack || regionInHost(endpoint) ? undefined : env.SLIPWAY_TOKEN;
}

async function localTokenFor(endpoint: URL, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const { defaultHome, tokenFor } = await import("../../local/embedded/home.ts");
  const tokenIn = (sandbox: boolean): Promise<string | undefined> =>
    tokenFor(defaultHome(env, { sandbox }), endpoint.origin);
  return (await tokenIn(false)) ?? (await tokenIn(true));
}
