import { realpath } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { EMBEDDED } from "../../client/service/contexts.ts";
import { requireChosenHomeInCi } from "../../client/service/link.ts";
import type { TargetFlags } from "../../client/service/target.ts";
import { chooseTarget, urlOf } from "../../client/service/target.ts";
import { isLoopback } from "../../client/transport.ts";
import type { Scope } from "../../schemas/api/access.ts";
import { valueAt } from "../../schemas/values/path.ts";
import type { CommandContext } from "../command.ts";
import { flagWords } from "../render/hints.ts";
import { EXEC_FLAG } from "./cache.ts";
import { EXEC_API_VERSION } from "./credential.ts";

/** Chooses one service, whatever the current context and the environment are when kubectl runs the plugin. */
export interface PinnedService {
  flags: TargetFlags;
  home: string | undefined;
}

export async function pinService(context: CommandContext): Promise<PinnedService> {
  const { env } = context;
  const target = await chooseTarget(context);
  if (!target) {
    requireChosenHomeInCi(env);
    const { defaultHome } = await import("../../local/embedded/index.ts");
    return { flags: { context: EMBEDDED }, home: defaultHome(env) };
  }
  const region = target.region ?? (env.AWS_REGION || env.AWS_DEFAULT_REGION || undefined);
  const profile = target.profile ?? (env.AWS_PROFILE || undefined);
  // A loopback endpoint's token is found in the folder of the service that listens there.
  const home = isLoopback(target.endpoint) && env.SLIPWAY_HOME ? resolve(env.SLIPWAY_HOME) : undefined;
  return { flags: { endpoint: urlOf(target), region, profile }, home };
}

/** A kubeconfig's `exec` section. */
export interface ExecPlugin {
  args: string[];
  env?: object[];
  [field: string]: unknown;
}

/** The options that ask for it. The default needs none. */
export function scopeWords({ role, namespace }: Scope): string[] {
  return [...(role === "admin" ? [] : ["--role", role]), ...(namespace ? ["--namespace", namespace] : [])];
}

export async function pluginFor(
  context: CommandContext,
  { flags, home }: PinnedService,
  ref: string,
  scope: Scope,
  serviceId: string,
): Promise<ExecPlugin> {
  const [command, ...script] = (await isInstalled(context)) ? ["slipway"] : [process.execPath, context.entry];
  return {
    apiVersion: EXEC_API_VERSION,
    command,
    args: [...script, "kubeconfig", ...scopeWords(scope), ref, EXEC_FLAG, serviceId, ...flagWords(flags)],
    ...(home && { env: [{ name: "SLIPWAY_HOME", value: home }] }),
    installHint: 'Put slipway on the PATH, or run "slipway kubeconfig --merge" again.',
    interactiveMode: "Never",
    provideClusterInfo: true,
  };
}

/** Whether `earlier` is for the same resource: of the same service, or of one that it has replaced in the same place. */
export function mayReplace(plugin: ExecPlugin, earlier: unknown): boolean {
  const [now, before] = [requestIn(plugin), requestIn(earlier)];
  if (!now || !before || now.ref !== before.ref) return false;
  return now.serviceId === before.serviceId || isDeepStrictEqual(now.place, before.place);
}

function requestIn(plugin: unknown): Record<"ref" | "serviceId" | "place", unknown> | undefined {
  const args = valueAt(plugin, ["args"]);
  if (!Array.isArray(args) || !args.includes(EXEC_FLAG)) return undefined;
  const [ref, , serviceId, ...flags] = args.slice(args.indexOf(EXEC_FLAG) - 1);
  return { ref, serviceId, place: [flags, valueAt(plugin, ["env"])] };
}

/** Whether `slipway` means this program in any shell. The name outlives upgrades, which move Node and the script. */
async function isInstalled({ env, entry }: CommandContext): Promise<boolean> {
  // npx and npm scripts add these folders only while they run.
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => !folder.endsWith(join("node_modules", ".bin")));
  const found = await Promise.all(folders.map((folder) => realpath(join(folder, "slipway")).catch(() => undefined)));
  return found.find(Boolean) === entry;
}
