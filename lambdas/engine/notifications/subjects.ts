import { formatRef } from "../../../schemas/kinds/registry.ts";
import type { NotifyEvent } from "../../../schemas/kinds/settings/notify.ts";
import { iso } from "../clock.ts";
import { describe, failing, healthOf } from "../health/conditions.ts";
import type { ResourceRecord, Status, StoredCondition } from "../records.ts";
import type { Member, RolloutRecord } from "../rollouts/records.ts";
import { stateOf } from "../state.ts";
import { expiryTimeOf } from "../sweep/expiry.ts";
import type { Detail, Report } from "./records.ts";

// What the stored records have to report. These rules are pure.

/** A resource, a rollout or a notice, as it stands. */
export interface Subject {
  labels: Record<string, string>[];
  reports: Report[];
  /** The events that it does not report now, but has not been seen to recover from. */
  unsettled: NotifyEvent[];
  /** What the message that resolves an incident says of it. */
  state: Detail;
  /** For a notice: the only receivers that get it. */
  receivers?: string[];
}

const UNHEALTHY = "Look into it in the cluster or at its provider. Slipway checks it again at each sweep.";

export function resourceSubject(resource: ResourceRecord): Subject {
  const { status, desired, expiry } = resource;
  const { phase, message, failure } = status;
  const subject = formatRef(resource);
  const about = { subject, labels: desired.labels, command: `slipway describe ${subject}` };
  const reports: Report[] = [];
  const add = (event: NotifyEvent, words: Partial<Detail>): number =>
    reports.push({ ...about, message, event, cause: words.code ?? "", ...words });

  if (phase === "Failed" || phase === "Degraded" || phase === "Drifted") {
    // Without a name, the command would retry the whole fleet.
    const remedy = failure?.remedy.replace(/slipway reconcile$/, `$& ${subject}`);
    const otherwise = phase === "Drifted" ? "Apply its file again, or change the file to match." : UNHEALTHY;
    add(phase, { code: failure?.code, remedy: remedy ?? otherwise });
  }
  if (phase === "AwaitingApproval" && !stateOf(resource).isChanging) {
    const remedy = `Review and approve it, or call it off with: slipway cancel ${subject}`;
    add(phase, { remedy, command: `slipway approve ${subject}` });
  }
  const lasting = lastingFaults(status);
  if (phase !== "Degraded" && lasting.length > 0) add("Degraded", { message: describe(lasting), remedy: UNHEALTHY });
  const expiresAt = expiry?.announcedAt === undefined ? undefined : iso(expiryTimeOf(resource));
  if (expiresAt) {
    const remedy = "To keep it, apply it with another policy.ttl, or with none.";
    add("Expiring", { message: `Its policy.ttl has it deleted at ${expiresAt}.`, remedy });
  }
  const unsettled = unsettledBy(status);
  // Submitting it again is no answer.
  if (phase === "AwaitingApproval" && desired.approval === undefined) unsettled.push(phase);
  const state = { ...about, message: `It is now ${stateOf(resource).isChanging ? "being changed" : phase}.` };
  return { labels: [desired.labels], reports, unsettled, state };
}

/** Those that were there when a change failed are part of that failure. */
function lastingFaults(status: Status): StoredCondition[] {
  const failedAt = (status.phase === "Failed" && status.checkedAt) || 0;
  return failing(healthOf(status)).filter(({ isLasting, since }) => isLasting && since > failedAt);
}

function unsettledBy(status: Status): NotifyEvent[] {
  const { phase, failure } = status;
  if (phase === "Ready") return [];
  const isSynced = phase === "Degraded" && failure === undefined;
  const isHealthy = phase !== "Degraded" && healthOf(status).every((condition) => condition.status === "True");
  return [...(isSynced ? [] : (["Failed", "Drifted"] as const)), ...(isHealthy ? [] : (["Degraded"] as const))];
}

export function rolloutReport({ id, state, attempt, waves, wavesDone, failure }: RolloutRecord): Report | undefined {
  const about = { subject: `rollout/${id}`, cause: [id, attempt, wavesDone].join() };
  if (state === "Halted" && failure) {
    const { code, message, remedy } = failure;
    return { ...about, event: state, code, message, remedy, command: `slipway rollout watch ${id}` };
  }
  const remedy = `Let it go on, or call it off with: slipway rollout cancel ${id}`;
  if (state === "AwaitingApproval") {
    const message = "Its destructive actions need approval.";
    return { ...about, event: state, message, remedy, command: `slipway rollout approve ${id}` };
  }
  if (state !== "AwaitingPromotion") return undefined;
  const message = `Wave ${wavesDone + 1} (${waves[wavesDone]?.selector}) waits at its gate.`;
  return { ...about, event: state, message, remedy, command: `slipway rollout promote ${id}` };
}

/** It has the labels of the wave that it has stopped at. An approval is for all the waves that are left. */
export function rolloutSubject(rollout: RolloutRecord, waves: Member[][]): Subject {
  const { id, state, wavesDone, failure } = rollout;
  const concerned = waves.slice(wavesDone, state === "AwaitingApproval" ? undefined : wavesDone + 1);
  const report = rolloutReport(rollout);
  const message = failure?.message ?? `It is now ${state}.`;
  return {
    labels: concerned.flat().map(({ desired }) => desired.labels),
    reports: report ? [report] : [],
    unsettled: [],
    state: { subject: `rollout/${id}`, message, command: `slipway rollout watch ${id}` },
  };
}
