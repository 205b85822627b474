import type { AwsChoice } from "../aws/settings.ts";
import { ClientError } from "../errors.ts";
import { isLoopback } from "../transport.ts";
import { contextNamed, EMBEDDED, readContexts } from "./contexts.ts";

/** The options that choose a service, which every command takes. */
export interface TargetFlags {
  context?: string | undefined;
  stack?: string | undefined;
  endpoint?: string | undefined;
  region?: string | undefined;
  profile?: string | undefined;
}

export interface ServiceChoice {
  env: NodeJS.ProcessEnv;
  flags: TargetFlags;
  /** Takes the AWS SDK's warnings, which it would otherwise print. */
  onAwsWarning?: (text: string) => void;
}

/** A service that has a URL, and what to sign requests to it with. */
export interface ServiceTarget extends Omit<TargetFlags, "endpoint"> {
  endpoint: URL;
}

/** Decides which service a command talks to. Gives nothing for the embedded one. */
export async function chooseTarget({ env, flags, onAwsWarning }: ServiceChoice): Promise<ServiceTarget | undefined> {
  const { region, profile } = flags;
  const chosen = flags.endpoint !== undefined || flags.stack !== undefined || flags.context !== undefined;
  const { endpoint, stack, context } = chosen ? flags : settingsOf(env);
  if (endpoint !== undefined) return { endpoint: parseEndpoint(endpoint), region, profile };
  if (stack !== undefined) return await targetOfStack(stack, { region, profile, onWarning: onAwsWarning });
  if (context === EMBEDDED) return undefined;

  const contexts = await readContexts(env);
  const saved = contextNamed(contexts, context ?? contexts.current);
  return (
    saved && {
      context: saved.name,
      endpoint: parseEndpoint(saved.endpoint),
      stack: saved.stack,
      region: region ?? saved.region,
      profile: profile ?? saved.profile,
    }
  );
}

function settingsOf(env: NodeJS.ProcessEnv): TargetFlags {
  return {
    endpoint: env.SLIPWAY_ENDPOINT || undefined,
    stack: env.SLIPWAY_STACK || undefined,
    context: env.SLIPWAY_CONTEXT || (env.SLIPWAY_HOME ? EMBEDDED : undefined),
  };
}

async function targetOfStack(stack: string, choice: AwsChoice): Promise<ServiceTarget> {
  const found = await (await import("../aws/stack.ts")).findEndpoint(stack, choice);
  return { endpoint: parseEndpoint(found.endpoint), stack, region: found.region, profile: choice.profile };
}

/** The region in one of API Gateway's own host names. A custom domain has none. */
export function regionInHost({ hostname }: URL): string | undefined {
  return /\.execute-api\.([a-z0-9-]+)\.(?:vpce\.)?amazonaws\.(?:com|com\.cn|eu)$/.exec(hostname)?.[1];
}

export function urlOf({ endpoint }: ServiceTarget): string {
  return endpoint.href.replace(/\/$/, "");
}

export function placeOf(target: ServiceTarget): string {
  if (target.context) return `context ${target.context} at ${urlOf(target)}`;
  return target.stack ? `stack ${target.stack} at ${urlOf(target)}` : urlOf(target);
}

function parseEndpoint(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isPrivate = url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url));
  if (url && isPrivate && !url.username && !url.password) return url;
  throw new ClientError(
    "InvalidEndpoint",
    "The endpoint is not a URL that secrets can safely be sent to.",
    "Use an https:// URL, or http:// on loopback, with no user name or password in it.",
  );
}
