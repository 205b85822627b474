import type { Hardware } from "../machines.ts";
import { type SimulatorOptions, withDefaults } from "../options.ts";

export const HETZNER_TOKEN = "simulated-hetzner-token";
export const MAIN_PROJECT = "main";

/** How long things take, in seconds. */
const DEFAULT_DURATIONS = {
  createServer: 20,
  deleteServer: 5,
  power: 5,
  createBalancer: 10,
  /** Any other action, such as setting a firewall's rules. */
  change: 1,
};
export type HetznerDurations = typeof DEFAULT_DURATIONS;

export interface HetznerSimulatorOptions extends SimulatorOptions<HetznerDurations, Record<never, never>> {
  hardware?: Hardware;
  /** Besides `HETZNER_TOKEN`. One that names no project shares that token's. */
  tokens?: { token: string; project?: string; isReadOnly?: boolean }[];
  serverLimit?: number;
  /** How many requests a project has. One is refilled each second. */
  rateLimit?: number;
}

export function settingsFrom(options: HetznerSimulatorOptions) {
  const { tokens = [], serverLimit = 200, rateLimit = 3600 } = options;
  const all: typeof tokens = [{ token: HETZNER_TOKEN }, ...tokens];
  return { ...withDefaults(options, DEFAULT_DURATIONS, {}), tokens: all, serverLimit, rateLimit };
}
export type HetznerSettings = ReturnType<typeof settingsFrom>;
