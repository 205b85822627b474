import { secondsIn } from "../../../schemas/values/duration.ts";
import { DAY, iso, MINUTE, SECOND } from "../clock.ts";
import { withoutOneTimeFields } from "../desired.ts";
import { announce } from "../events.ts";
import { wakeNotifier } from "../notifications/wake.ts";
import { isPaused } from "../pause.ts";
import type { Ports } from "../ports.ts";
import { type Expiry, isBoundByProtection, type OperationRecord, type ResourceRecord } from "../records.ts";
import { accept } from "../requests/accept.ts";
import { usersBlocking } from "../rules/dependencies.ts";
import { stateOf } from "../state.ts";

/** If an outage or a pause delays the warning event, the deletion comes at least this long after it. */
const LEAST_NOTICE = 60 * MINUTE;

function noticePeriod({ ttl }: Expiry): number {
  return Math.min((secondsIn(ttl) * SECOND) / 4, DAY);
}

/** Submitting another `policy.ttl`, or none, suspends the countdown at once, whatever becomes of that apply. */
function countdownOf({ expiry, desired }: ResourceRecord): Expiry | undefined {
  return desired.intent === "apply" && !isBoundByProtection(desired) && expiry?.ttl === desired.policy.ttl
    ? expiry
    : undefined;
}

/** A countdown that was suspended goes on if its `ttl` comes back, perhaps long after its end. It is announced anew. */
export function withoutStaleAnnouncement(resource: ResourceRecord): ResourceRecord {
  const { expiry } = resource;
  return expiry && !countdownOf(resource) ? { ...resource, expiry: { ...expiry, announcedAt: undefined } } : resource;
}

export function expiryTimeOf(resource: ResourceRecord): number | undefined {
  const expiry = countdownOf(resource);
  if (expiry?.announcedAt === undefined) return expiry?.at;
  return Math.max(expiry.at, expiry.announcedAt + Math.min(noticePeriod(expiry) / 2, LEAST_NOTICE));
}

export async function announceExpiry(ports: Ports, seen: ResourceRecord): Promise<void> {
  const expiry = countdownOf(seen);
  const now = ports.clock.now();
  if (expiry === undefined || expiry.announcedAt !== undefined || now < expiry.at - noticePeriod(expiry)) return;
  const announced = { ...expiry, announcedAt: now };
  const at = expiryTimeOf({ ...seen, expiry: announced }) ?? expiry.at;
  if (!(await announce(ports, seen, iso(at)))) return;
  await ports.store.resources.update(seen, (current) =>
    current && countdownOf(current)?.at === expiry.at ? { ...current, expiry: announced } : current,
  );
  await wakeNotifier(ports);
}

/** Submits the deletion, under the approval that the countdown was started with. One that is in use waits. */
export async function deleteIfExpired(ports: Ports, seen: ResourceRecord): Promise<OperationRecord | undefined> {
  const isDue = (resource: ResourceRecord): boolean =>
    stateOf(resource).isIdle &&
    resource.expiry?.announcedAt !== undefined &&
    (expiryTimeOf(resource) ?? Number.POSITIVE_INFINITY) <= ports.clock.now();
  if (!isDue(seen) || (await isPaused(ports, seen))) return undefined;
  if ((await usersBlocking(ports.store, seen)).length > 0) return undefined;

  return await accept(ports, seen, (current) => {
    if (current?.expiry === undefined || !isDue(current)) return undefined;
    const approval = { actions: "all", by: current.expiry.approvedBy } as const;
    const desired = { ...withoutOneTimeFields(current.desired), intent: "delete", approval } as const;
    const resource = {
      ...current,
      desired,
      generation: current.generation + 1,
      expiry: undefined,
      setbacks: undefined,
    };
    return { resource, type: "delete", requestedBy: "policy.ttl" };
  });
}
