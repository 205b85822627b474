import type { Lag } from "./faults.ts";

/** What every simulator takes. */
export interface SimulatorOptions<Durations, Quirks> {
  /** The time in milliseconds. Nothing runs on a timer, so this clock may skip. */
  now?: () => number;
  durations?: Partial<Durations>;
  /** Where to keep state across restarts. */
  stateFile?: string;
  quirks?: Partial<Quirks>;
  /** Takes any VPC, registry, service account or the like that a request needs to exist, for users who cannot make one. */
  assumePrerequisites?: boolean;
}

export function withDefaults<D, Q>(options: NoInfer<SimulatorOptions<D, Q>>, durations: D, quirks: Q) {
  return {
    lag: { lists: 0, reads: 0 } satisfies Lag,
    now: options.now ?? (() => Date.now()),
    durations: { ...durations, ...options.durations },
    quirks: { ...quirks, ...options.quirks },
    assumePrerequisites: options.assumePrerequisites ?? false,
  };
}
