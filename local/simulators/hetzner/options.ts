import type { Hardware } from "../machines.ts";
import { type SimulatorOptions, withDefaults } from "../options.ts";

export const HETZNER_TOKEN = "simulated-hetzner-token";
export const MAIN_PROJECT = "main";

export interface Grant {
  token: string;
  /** Without one, that of `HETZNER_TOKEN`. */
  project?: string;
  isReadOnly?: boolean;
}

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
  serverLimit?: number;
  /** How many requests a project has. One is refilled each second. */
  rateLimit?: number;
}

export function settingsFrom(options: HetznerSimulatorOptions) {
  const { serverLimit = 200, rateLimit = 3600 } = options;
  return { ...withDefaults(options, DEFAULT_DURATIONS, {}), serverLimit, rateLimit };
}
export type HetznerSettings = ReturnType<typeof settingsFrom>;
