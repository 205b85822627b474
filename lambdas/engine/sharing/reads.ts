import { SECOND } from "../clock.ts";
import { randomId } from "../ids.ts";
import type { Ports } from "../ports.ts";

/** Someone began to read at that time, or had this answer. */
export type SharedRead = { at: number; reader: string } | { at: number; reader?: undefined; answer: unknown };

/** After this, a reader may have been killed, and another takes its place. */
const READING_TIME = 10 * SECOND;
const PAUSE = { shortest: 25, longest: SECOND };

/**
 * An answer of at most that age, which one step reads for all that ask, whatever their processes. The others wait for
 * it, and read for themselves once their patience is over. A failure is never shared.
 */
export async function shareRead<T>(
  { store: { sharedReads }, clock }: Ports,
  { key, maxAgeSeconds, patienceSeconds }: { key: string; maxAgeSeconds: number; patienceSeconds: number },
  read: () => Promise<T>,
): Promise<T> {
  const [reader, askedAt] = [randomId(), clock.now()];
  const waited = (): number => Math.abs(clock.now() - askedAt);
  // Ages are absolute, so that a clock that is set back keeps nothing fresh.
  const holds = (entry: SharedRead): boolean =>
    Math.abs(clock.now() - entry.at) < (entry.reader ? READING_TIME : maxAgeSeconds * SECOND + waited());

  for (;;) {
    const entry = await sharedReads.update(key, (stored) =>
      stored && holds(stored) ? stored : { at: clock.now(), reader },
    );
    if (entry && entry.reader === undefined) return entry.answer as T;
    if (entry?.reader === reader || waited() >= patienceSeconds * SECOND) break;
    await clock.sleep(Math.min(Math.max(waited() / 2, PAUSE.shortest), PAUSE.longest));
  }

  const answer = await read().catch(async (error: unknown) => {
    await sharedReads.update(key, (stored) => (stored?.reader === reader ? undefined : stored));
    throw error;
  });
  await sharedReads.update(key, () => ({ at: clock.now(), answer }));
  return answer;
}
