import { formatRef } from "../../../schemas/kinds/registry.ts";
import { SECOND } from "../clock.ts";
import { SlipwayError, TransientError, toFailure } from "../errors.ts";
import { announceHealing } from "../events.ts";
import type { Actor, PlannedAction } from "../provider.ts";
import type { StepRecord } from "../records.ts";
import { takeTurn } from "../sharing/turns.ts";
import { setCountdown } from "./countdown.ts";
import type { StepScope } from "./observe.ts";
import { LONGEST_WAIT_SECONDS, nextRetry } from "./retry.ts";
import type { StepLog } from "./step-log.ts";

export interface ActionRunner extends StepScope {
  actor: Actor;
  stepLog: StepLog;
  /** The keys of the actions that are not to be called again. */
  cancelled: Set<string>;
}

/** Calls the provider once for an action, and records whether it is done, waits, is to be retried or has failed. */
export async function attempt(runner: ActionRunner, action: PlannedAction): Promise<void> {
  const { ports, lease, session, actor, stepLog } = runner;
  const { clock, log } = ports;
  const record = (change: Partial<StepRecord>): void => {
    const { note, failure } = session.redactor.redact({ note: change.note, failure: change.failure });
    stepLog.set(action.key, { ...change, note, failure });
  };
  const fields = { resource: formatRef(lease.operation.resource), operationId: lease.operation.id, action: action.key };

  const cancel = await lease.checkPauseAndCancel();
  const { startedAt = clock.now(), checkpoint, retry, state, turnAt } = stepLog.get(action.key);
  if (cancel && (cancel.now || !outlivesCancel(action, stepLog.get(action.key)))) {
    runner.cancelled.add(action.key);
    return;
  }
  if (state === "pending" && action.pace) {
    // It stays pending meanwhile, so its time does not run. A long wait is cut up, to look for a cancel or a pause.
    const turn = turnAt ?? (await takeTurn(ports, action.pace));
    const notBefore = Math.min(turn, clock.now() + LONGEST_WAIT_SECONDS * SECOND);
    if (turn > clock.now())
      return record({ note: "Waits for its turn, to keep to the rate limit", turnAt: turn, notBefore });
  }
  if (state === "pending" && action.heals) await announceHealing(ports, lease.operation, action);
  if (state === "pending") record({ state: "running", startedAt });
  const elapsedSeconds = (clock.now() - startedAt) / SECOND;

  try {
    const result = action.countdown
      ? await setCountdown(lease, action.countdown, clock.now())
      : await actor.act(action.input, { elapsedSeconds, checkpoint, report: (note) => record({ note }) });
    if (result.status === "done") {
      record({ state: "done", finishedAt: clock.now() });
      log.info("Action done", fields);
      return;
    }
    if (elapsedSeconds >= action.timeoutSeconds) throw timedOut(action, result.note);
    const notBefore = clock.now() + Math.min(result.retryAfterSeconds, LONGEST_WAIT_SECONDS) * SECOND;
    record({ note: result.note, checkpoint: result.checkpoint, notBefore, retry: undefined });
  } catch (error) {
    if (!(error instanceof SlipwayError)) throw error;
    const next = nextRetry(error, retry, clock.now());
    if (next) {
      record({
        note: `${error.message} Trying again.`,
        retry: next.state,
        notBefore: clock.now() + next.seconds * SECOND,
      });
      return;
    }
    const failure = { host: action.host, ...toFailure(error), step: action.summary };
    // A disruptive action that timed out, such as a drain, needs a person, so the sweep does not retry it.
    const isTransient = error instanceof TransientError || (error.name === "TimedOut" && action.risk === "safe");
    record({ state: "failed", note: error.message, failure, isTransient });
    log.error("Action failed", { ...fields, code: failure.code });
  }
}

/**
 * An action that has begun is finished despite a cancel, so that a drained node comes back. The exceptions are a
 * destructive action, which may not have destroyed anything yet, and the retry of a request that a vendor refused.
 */
function outlivesCancel({ risk, host }: PlannedAction, { state, retry }: StepRecord): boolean {
  return state !== "pending" && risk !== "destructive" && (host !== undefined || retry === undefined);
}

function timedOut({ summary, timeoutSeconds }: PlannedAction, note: string): SlipwayError {
  const minutes = Math.round(timeoutSeconds / 60);
  return new SlipwayError("TimedOut", `"${summary}" did not finish in ${minutes} minutes. Last seen: ${note}`, {
    remedy: "Find out what holds it up, then carry on with: slipway reconcile",
  });
}
