import { formatRef } from "../../../schemas/kinds/registry.ts";
import { MINUTE, SECOND } from "../clock.ts";
import { SlipwayError } from "../errors.ts";
import { failing, healthOf } from "../health/conditions.ts";
import type { ResourceRecord } from "../records.ts";
import { stateOf } from "../state.ts";
import { Batcher } from "../sweep/batches.ts";
import type { Soak } from "./records.ts";

const CHECK_INTERVAL = MINUTE;
/** After the soak, for members that a repair or a backup has kept from their last check. */
const RECHECK_INTERVAL = 10 * SECOND;
const LAST_CHECK_PATIENCE = 30 * MINUTE;
/** The machine runs this many checks in two rounds, so that they end well inside the lease. */
const BATCHES_PER_STEP = 8;

export type SoakMove = "passed" | { waitSeconds: number } | { soak: Soak; check: Batcher };

export function newSoak(now: number, seconds: number): Soak {
  return { endsAt: now + seconds * SECOND, round: { at: now, reached: 0 } };
}

/** What to do next for a wave that is Ready. It has passed only when every member has been checked after the end. */
export function nextInSoak(id: string, soak: Soak, wave: ResourceRecord[], now: number): SoakMove {
  const { endsAt, busyAt = 0, round } = soak;
  const unchecked = wave.filter((member) => !stateOf(member).isIdle || isDue(member, endsAt));
  if (unchecked.length === 0 && now >= endsAt) return "passed";
  if (round.reached < wave.length) return checkOn(soak, wave, now);

  const missed =
    round.at > Math.max(endsAt, busyAt) + LAST_CHECK_PATIENCE
      ? unchecked.find((member) => stateOf(member).isIdle)
      : undefined;
  if (missed) {
    throw new SlipwayError("MemberNotChecked", `${formatRef(missed)} could not be checked after the soak.`, {
      remedy: `Look for it in the service's logs, then carry on with: slipway rollout resume ${id}`,
    });
  }
  const dueAt = round.at < endsAt ? Math.min(round.at + CHECK_INTERVAL, endsAt) : round.at + RECHECK_INTERVAL;
  if (now < dueAt) return { waitSeconds: Math.ceil((dueAt - now) / SECOND) };
  return checkOn({ ...soak, round: { at: now, reached: 0 } }, wave, now);
}

function checkOn({ endsAt, busyAt, round }: Soak, wave: ResourceRecord[], now: number): SoakMove {
  const check = new Batcher();
  let { reached } = round;
  for (const member of wave.slice(reached)) {
    if (check.size === BATCHES_PER_STEP) break;
    if (stateOf(member).isCheckable && isDue(member, endsAt)) check.add(member);
    reached++;
  }
  const isHeldUp = wave.some((member) => !stateOf(member).isIdle && isDue(member, endsAt));
  return { soak: { endsAt, busyAt: isHeldUp ? now : busyAt, round: { ...round, reached } }, check };
}

/** Health that is undecided, or ill within its grace, is watched until it is good or has made the member Degraded. */
function isDue({ status }: ResourceRecord, endsAt: number): boolean {
  const health = healthOf(status);
  return (status.checkedAt ?? 0) < endsAt || failing(health).length > 0 || health.some((each) => each.isUndecided);
}
