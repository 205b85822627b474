import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { SlipwayError } from "../../lambdas/engine/errors.ts";
import { sha256 } from "../../lambdas/engine/ids.ts";
import { decodeVersioned, encodeVersioned } from "../../lambdas/engine/store/documents.ts";
import type { Vendor } from "../../schemas/kinds/definition.ts";
import { VENDORS } from "../../schemas/kinds/vendors.ts";
import { readIfPresent, writeWhole } from "./adapters/files.ts";

export type Mode = "embedded" | "sandbox";

/** How to reach the process that serves a folder. It may be left over from one that was killed. */
export interface Address {
  url: string;
  token: string;
  pid: number;
  /** Whether it ends by itself once it is idle. */
  isTransient: boolean;
  /** Digests of the settings that decide which account it writes to. A sandbox has none. */
  settings?: Record<string, string> | undefined;
}

const ACCOUNT_VARIABLES = [
  ...VENDORS.map(({ tokenVariable }) => tokenVariable),
  ...VENDORS.flatMap(({ api, accountVariables = [] }: Vendor) => [api.variable, ...accountVariables]),
];

export function digestSettings(env: NodeJS.ProcessEnv, salt: string): Record<string, string> {
  return Object.fromEntries(ACCOUNT_VARIABLES.flatMap((name) => (env[name] ? [[name, sha256(salt + env[name])]] : [])));
}

export function defaultHome(env: NodeJS.ProcessEnv, { sandbox = false }: { sandbox?: boolean } = {}): string {
  return env.SLIPWAY_HOME ? resolve(env.SLIPWAY_HOME) : join(homedir(), sandbox ? ".slipway-sandbox" : ".slipway");
}

export const addressFile = (home: string): string => join(home, "service.json");
export const logFile = (home: string): string => join(home, "service.log");

export async function readAddress(home: string): Promise<Address | undefined> {
  const text = await readIfPresent(addressFile(home));
  return text === undefined ? undefined : (JSON.parse(text) as Address);
}

/** The folder's token, but only for the folder's own service: no other endpoint is ever sent it. */
export async function tokenFor(home: string, url: string): Promise<string | undefined> {
  const address = await readAddress(home);
  const origin = URL.canParse(url) ? new URL(url).origin.replace("//localhost:", "//127.0.0.1:") : undefined;
  return address && address.url === origin ? address.token : undefined;
}

/** A folder is a sandbox or real for good, so that simulated clusters and real ones never meet. */
export async function settleMode(home: string, wantsSandbox: boolean): Promise<Mode> {
  const path = join(home, "home.json");
  const text = await readIfPresent(path);
  if (text === undefined) {
    const mode = wantsSandbox ? "sandbox" : "embedded";
    await writeWhole(path, encodeVersioned({ mode }));
    return mode;
  }
  const { mode } = decodeVersioned<{ mode: Mode }>(text);
  if (wantsSandbox && mode !== "sandbox") {
    throw new SlipwayError("NotASandbox", `${home} belongs to a service that manages real clusters.`, {
      remedy: "Unset SLIPWAY_HOME, or point it at an empty folder.",
    });
  }
  return mode;
}
