import type { Failure } from "../../../schemas/api/problem.ts";
import { secondsIn } from "../../../schemas/values/duration.ts";
import { MINUTE, SECOND } from "../clock.ts";
import { dispatch } from "../dispatch.ts";
import { LeaseLostError, SlipwayError, TransientError, toFailure } from "../errors.ts";
import { publishRollout } from "../events.ts";
import type { Batch, Ports, RolloutRun } from "../ports.ts";
import { awaitsWindow } from "../state.ts";
import { startDueWork } from "../sweep/due-work.ts";
import { launch, startRolloutRun } from "./launch.ts";
import {
  hasSettled,
  pauseOfWave,
  readWave,
  refuseIfChanged,
  refuseIfRepaired,
  submitMember,
  type WaveMember,
} from "./members.ts";
import { ended, isDeletion, type Progress, type RolloutRecord, started } from "./records.ts";
import { newSoak, nextInSoak } from "./soak.ts";

/** What the machine does before the next step. */
interface Move {
  more: boolean;
  batches: Batch[];
  waitSeconds: number;
}

/** `events` is how much of the execution's history has been spent, at most. */
export type RolloutExecutionState = RolloutRun & Move & { events: number };

/** Outlasts a step. */
const LEASE = 20 * MINUTE;
const LONGEST_POLL_SECONDS = 30;
const WINDOW_POLL_SECONDS = 300;
/** With every retry of a crash. An execution may have 25,000. */
const EVENTS = { perStep: 40, perBatch: 50, perExecution: 20_000 };

const STOP: Move = { more: false, batches: [], waitSeconds: 0 };
const GO_ON: Move = { ...STOP, more: true };

/** The one step of the rollout machine. All that it knows is stored, so it may be repeated, or its run replaced. */
export async function advanceRollout(
  ports: Ports,
  execution: RolloutRun & { events?: number },
): Promise<RolloutExecutionState> {
  const { rolloutId, runId, events = 0 } = execution;
  const move = await step(ports, execution, events).catch((error: unknown) => {
    if (error instanceof LeaseLostError) return STOP;
    throw error;
  });
  return { rolloutId, runId, ...move, events: events + EVENTS.perStep + EVENTS.perBatch * move.batches.length };
}

async function step(ports: Ports, run: RolloutRun, events: number): Promise<Move> {
  const rollout = await acquireLease(ports, run, events === 0);
  if (events > EVENTS.perExecution) {
    await startRolloutRun(ports, rollout.id, run.runId);
    return STOP;
  }
  const wave = await readWave(ports, rollout);
  const pause = await pauseOfWave(ports, wave);
  if (pause) {
    // The pause may have been lifted while this run still had the lease.
    await launch(ports, await save(ports, rollout, { ...rollout, lease: undefined, pausedBy: pause.by }));
    return STOP;
  }
  try {
    return await (rollout.progress ? watch(ports, rollout, rollout.progress, wave) : submit(ports, rollout, wave));
  } catch (error) {
    if (!(error instanceof SlipwayError) || error instanceof TransientError) throw error;
    await end(ports, rollout, toFailure(error));
    ports.log.error("Rollout halted", { rolloutId: rollout.id, code: error.name, error: error.message });
    ports.telemetry?.count("OperationsFailed");
    return STOP;
  }
}

async function acquireLease({ store, clock }: Ports, run: RolloutRun, isNewRun: boolean): Promise<RolloutRecord> {
  const { rolloutId, runId, replaces } = run;
  const rollout = await store.rollouts.update(rolloutId, (current) => {
    if (current?.state !== "Running") return current;
    const { lease: held, progress } = current;
    const lease = { runId, expiresAt: clock.now() + LEASE };
    if (held && [runId, replaces].includes(held.runId)) return { ...current, lease };
    if (!isNewRun || (held && held.expiresAt > clock.now())) return current;
    // Nobody has been watching, so a soak starts again.
    return { ...current, lease, pausedBy: undefined, progress: progress && { ...progress, soak: undefined } };
  });
  return stillHeld(rollout, runId);
}

function stillHeld(rollout: RolloutRecord | undefined, runId: string | undefined): RolloutRecord {
  if (rollout?.lease === undefined || rollout.lease.runId !== runId) throw new LeaseLostError();
  return rollout;
}

/** Every other writer of a running rollout removes its lease, so this never overwrites their change. */
async function save({ store }: Ports, held: RolloutRecord, next: RolloutRecord): Promise<RolloutRecord> {
  await store.rollouts.update(held.id, (current) => stillHeld(current, held.lease?.runId) && next);
  return next;
}

/** Without a failure, it has succeeded. */
async function end(ports: Ports, rollout: RolloutRecord, failure?: Failure): Promise<void> {
  const state = failure ? "Halted" : "Succeeded";
  await save(ports, rollout, ended(rollout, state, ports.clock.now(), failure));
  await publishRollout(ports, rollout, state, failure);
}

async function submit(ports: Ports, rollout: RolloutRecord, wave: WaveMember[]): Promise<Move> {
  // Every member is checked first, so that a wave does not stop half submitted.
  for (const waveMember of wave) refuseIfChanged(rollout, waveMember);
  for (const { member } of wave) {
    // A cancellation stops it between members.
    stillHeld(await ports.store.rollouts.get(rollout.id), rollout.lease?.runId);
    await submitMember(ports, rollout, member);
  }
  const progress = { submittedAt: ports.clock.now(), ready: 0 };
  await save(ports, rollout, { ...rollout, wavesSubmitted: rollout.wavesDone + 1, progress });
  return { ...GO_ON, waitSeconds: 1 };
}

async function watch(ports: Ports, rollout: RolloutRecord, progress: Progress, wave: WaveMember[]): Promise<Move> {
  const now = ports.clock.now();
  const settled = wave.filter((waveMember) => hasSettled(rollout, progress, waveMember));
  const record = (soak?: Progress["soak"]): Promise<unknown> =>
    save(ports, rollout, { ...rollout, progress: { ...progress, ready: settled.length, soak } });
  const windowed = wave.flatMap(({ stored }) => (stored && awaitsWindow(stored) ? stored : []));
  // An embedded service may have no sweep to restart a member's abandoned operation, or to see its window open.
  for (const { stored } of wave) if (stored) await dispatch(ports, stored);
  for (const member of windowed) await startDueWork(ports, member);

  if (settled.length < wave.length) {
    if (settled.length !== progress.ready) await record();
    const waited = (now - progress.submittedAt) / SECOND;
    const longest = settled.length + windowed.length < wave.length ? LONGEST_POLL_SECONDS : WINDOW_POLL_SECONDS;
    return { ...GO_ON, waitSeconds: Math.min(Math.ceil(waited / 4) || 1, longest) };
  }

  const ready = wave.flatMap(({ member, stored }) => (isDeletion(member) ? [] : (stored ?? [])));
  await refuseIfRepaired(ports, rollout, progress, ready);
  const soak = rollout.waves[rollout.wavesDone]?.soak ?? rollout.soak;
  const move = nextInSoak(rollout.id, progress.soak ?? newSoak(now, secondsIn(soak)), ready, now);
  if (move === "passed") return pass(ports, rollout);
  if ("waitSeconds" in move) return { ...GO_ON, ...move };
  await record(move.soak);
  return { ...GO_ON, batches: await move.check.finish(ports) };
}

async function pass(ports: Ports, rollout: RolloutRecord): Promise<Move> {
  const next = started({ ...rollout, wavesDone: rollout.wavesDone + 1, progress: undefined });
  const isLast = next.wavesDone === next.waves.length;
  await (isLast ? end(ports, next) : save(ports, rollout, next));
  ports.log.info("Wave passed", { rolloutId: rollout.id, wave: next.wavesDone, of: next.waves.length });
  if (isLast) return STOP;
  if (next.state === "Running") return GO_ON;
  await launch(ports, next);
  return STOP;
}
