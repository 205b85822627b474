import pLimit from "p-limit";
import { DAY, HOUR, MINUTE } from "../clock.ts";
import { messageOf } from "../errors.ts";
import { readPauses } from "../pause.ts";
import type { Ports } from "../ports.ts";
import { collectionJobs } from "./collect.ts";
import { markPage } from "./mark.ts";
import type { GcSchedule } from "./ports.ts";

const INTERVAL = DAY;
/** When a step that failed, or was killed, is tried again. */
const RETRY_AFTER = HOUR;
/** For scanning, and again for removing. The next sweep carries on with what is left. */
const BUDGET = 3 * MINUTE;
const JOBS_AT_ONCE = 8;
const JOBS_BETWEEN_PAUSE_CHECKS = 100;

/** The state of a collection that takes more than one step. */
interface Progress {
  startedAt: number;
  /** Where the scan goes on. Without one, it is complete. */
  scan?: { cursor?: string | undefined } | undefined;
  references: string[];
  pruned: string[];
}

export async function isGcDue(ports: Ports): Promise<boolean> {
  return isDue(await ports.store.gc.schedule.get("latest"), ports.clock.now()) && !(await isServicePaused(ports));
}

/** Prunes histories and removes what nothing refers to, if that is due. It stops at the first error. */
export async function collectGarbage(ports: Ports): Promise<void> {
  const { store, clock } = ports;
  const { schedule } = store.gc;
  if (await isServicePaused(ports)) return;
  let isOurs = false;
  const claimed = await schedule.update("latest", (record) => {
    isOurs = isDue(record, clock.now());
    return isOurs ? { ...record, dueAt: clock.now() + RETRY_AFTER } : record;
  });
  if (!isOurs) return;

  try {
    const from: Progress = claimed?.progress
      ? await store.documents.get<Progress>(claimed.progress)
      : { startedAt: clock.now(), scan: {}, references: [], pruned: [] };
    const left = await advance(ports, from);
    const next = left
      ? { dueAt: clock.now(), progress: await store.documents.put(left) }
      : { dueAt: from.startedAt + INTERVAL };
    await schedule.update("latest", () => next);
  } catch (error) {
    reportFailedGc(ports, messageOf(error));
    // The saved progress may be what is unreadable, so the next try starts without it.
    await schedule.update("latest", () => ({ dueAt: clock.now() + RETRY_AFTER }));
  }
}

export function reportFailedGc({ log, telemetry }: Ports, error: string): void {
  log.error("Tidying failed", { error });
  telemetry?.count("ChecksFailed");
}

/** Returns what is left of the round, if anything. */
async function advance(ports: Ports, progress: Progress): Promise<Progress | undefined> {
  const { startedAt } = progress;
  const findings = { references: new Set(progress.references), pruned: new Set(progress.pruned) };
  const removed = { items: 0, objects: 0 };

  let { scan } = progress;
  for (const hasTime = budget(ports); scan && (await hasTime()); ) {
    const { items, next } = await ports.store.gc.scan(scan.cursor);
    removed.items += await markPage(ports, items, findings);
    scan = next === undefined ? undefined : { cursor: next };
  }

  const jobs = scan ? [] : await collectionJobs(ports, findings.references, startedAt);
  for (const hasTime = budget(ports); jobs.length > 0 && (await hasTime()); ) {
    const done = await pLimit(JOBS_AT_ONCE).map(jobs.splice(0, JOBS_BETWEEN_PAUSE_CHECKS), (job) => job());
    removed.objects += done.filter(Boolean).length;
  }

  const isComplete = scan === undefined && jobs.length === 0;
  ports.log.info("Tidied", { ...removed, isComplete });
  if (isComplete) return undefined;
  return { startedAt, scan, references: [...findings.references], pruned: [...findings.pruned] };
}

function budget(ports: Ports): () => Promise<boolean> {
  const deadline = ports.clock.now() + BUDGET;
  return async () => ports.clock.now() < deadline && !(await isServicePaused(ports));
}

function isDue(record: GcSchedule | undefined, now: number): boolean {
  return (record?.dueAt ?? 0) <= now;
}

async function isServicePaused(ports: Ports): Promise<boolean> {
  return (await readPauses(ports))() !== undefined;
}
