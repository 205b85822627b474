import { MINUTE } from "../clock.ts";
import type { SlipwayError } from "../errors.ts";
import type { ResourceRecord, StepRecord } from "../records.ts";
import type { Hold } from "./lease.ts";
import type { StepScope } from "./survey.ts";
import { advance, type Turn } from "./turn.ts";

const BOOT_MINUTES = 2;
const STEP = {
  key: "boot",
  summary: `Wait up to ${BOOT_MINUTES} minutes for new hosts to start`,
  state: "running",
} as const;

/** Waits if `error` is only that new hosts let nobody in yet. It stays as it is, for when the wait is in vain. */
export async function waitForBoot(
  { ports, hold, bench, turn }: StepScope,
  error: SlipwayError,
  resource: ResourceRecord | undefined,
): Promise<Turn | undefined> {
  const { run, type, keyTrial, steps } = hold.operation;
  // A newer request, which may well correct the address, must not be held up.
  const isOutdated = resource !== undefined && resource.generation !== hold.operation.resource.generation;
  if (run === undefined || type !== "apply" || keyTrial || isOutdated) return undefined;

  const paces = new Map(bench.bootFaults.map((fault) => [fault.error.message, fault.retryAfterSeconds]));
  if (paces.size === 0 || !(error.problems ?? [error]).every(({ message }) => paces.has(message))) return undefined;
  const now = ports.clock.now();
  const { bootingSince = now } = run;
  if (now - bootingSince >= BOOT_MINUTES * MINUTE) return undefined;

  await hold.updateOperation({
    run: { ...run, bootingSince, observeRetry: undefined },
    steps: [...withoutBootWait(steps), { ...STEP, note: bench.redactor.redact(error.message) }],
  });
  return advance(turn, "plan", Math.max(...paces.values()));
}

export async function endBootWait(hold: Hold): Promise<void> {
  const steps = withoutBootWait(hold.operation.steps);
  if (steps.length < hold.operation.steps.length) await hold.updateOperation({ steps });
}

function withoutBootWait(steps: StepRecord[]): StepRecord[] {
  return steps.filter(({ key }) => key !== STEP.key);
}
