import { MINUTE } from "../engine/clock.ts";
import { randomId } from "../engine/ids.ts";
import type { Ports } from "../engine/ports.ts";
import { recordsIn } from "../engine/store/records.ts";
import type { Table } from "../engine/store/table.ts";
import type { SweepRound } from "../engine/sweep/scan.ts";
import type { StepHandler } from "../engine/worker.ts";

/** After this, a sweep that never reached its last check is taken for dead. */
const PATIENCE = 20 * MINUTE;

/** Passed to a round's last check over SSH, which releases the lock when it ends. */
interface RoundLock {
  round: string;
  by: string;
}

/**
 * Hosts that do not answer can make a sweep outlast its interval. The next one then does all of its work but the checks
 * over SSH that the earlier one is still going through, or sweeps would pile up.
 */
export function withoutOverlap(worker: StepHandler, { store, clock }: Ports, table: Table): StepHandler {
  const rounds = recordsIn<string, { by: string; until: number }>(table, store.documents, {
    keyOf: (round) => ({ pk: "sweep-rounds", sk: `from ${round}` }),
    attributesOf: ({ until }) => ({ ttl: Math.ceil(until / 1000) }),
  });

  async function claimed(found: SweepRound, round: string): Promise<SweepRound> {
    const last = found.batches.findLast(isCheckOverSsh);
    if (last === undefined) return found;
    const claim: RoundLock = { round, by: randomId() };
    const now = clock.now();
    const held = await rounds.update(round, (other) =>
      other && other.until > now ? other : { by: claim.by, until: now + PATIENCE },
    );
    const batches =
      held?.by === claim.by
        ? found.batches.map((batch) => (batch === last ? { ...batch, claim } : batch))
        : found.batches.filter((batch) => !isCheckOverSsh(batch));
    return { ...found, batches };
  }

  return async (event) => {
    const result = await worker(event);
    if (event.step === "scan" && !event.input.rest) return claimed(result as SweepRound, event.input.cursor ?? "");
    const { claim } = event.input as { claim?: RoundLock };
    if (claim) await rounds.update(claim.round, (held) => (held?.by === claim.by ? undefined : held));
    return result;
  };
}

function isCheckOverSsh(batch: SweepRound["batches"][number]): boolean {
  return batch.worker === "ssh" && !("chore" in batch);
}
