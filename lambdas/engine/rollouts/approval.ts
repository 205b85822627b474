import { publishRollout } from "../events.ts";
import type { Ports } from "../ports.ts";
import { APPROVAL_DAYS, ended, hasExpired, type RolloutRecord } from "./records.ts";

/** Tells people, once, of a rollout that waits for them, and calls it off if they do not come. */
export async function remindOrExpire(ports: Ports, seen: RolloutRecord): Promise<void> {
  const { id, state, attempt, isAnnounced } = seen;
  const { store, clock, log } = ports;
  if (state !== "AwaitingApproval") return;
  const change = (next: (current: RolloutRecord) => RolloutRecord): Promise<RolloutRecord | undefined> =>
    store.rollouts.update(id, (current) =>
      current?.state === state && current.attempt === attempt ? next(current) : current,
    );

  if (hasExpired(seen, clock.now())) {
    const stored = await change((current) => unlessExpired(current, clock.now()));
    if (stored?.failure?.code !== "Expired") return;
    log.error("Rollout expired", { rolloutId: id });
    await publishRollout(ports, stored, "Expired", stored.failure);
  } else if (!isAnnounced) {
    log.info("Rollout awaits approval", { rolloutId: id });
    const why = {
      message: "Its destructive actions need approval.",
      remedy: `Review them with: slipway rollout approve ${id}`,
    };
    if (await publishRollout(ports, seen, state, why)) await change((current) => ({ ...current, isAnnounced: true }));
  }
}

/** The rollout as it stands by now, whether or not a sweep has come to store that. */
export function unlessExpired(rollout: RolloutRecord, now: number): RolloutRecord {
  if (!hasExpired(rollout, now)) return rollout;
  return ended(rollout, "Cancelled", now, {
    code: "Expired",
    message: `Nobody approved it within ${APPROVAL_DAYS} days`,
    remedy: "Apply the files with --waves again, for a new plan.",
  });
}
