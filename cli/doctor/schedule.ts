import type { Health, ResourceSummary, ServiceInfo } from "../../schemas/api/bodies.ts";
import { duration } from "../render/text.ts";
import type { Finding } from "./findings.ts";

const MINUTE_MS = 60_000;
/** Three intervals allow for a sweep that was missed and one that is slow. */
const INTERVALS_OF_GRACE = 3;
const LEAST_GRACE_MS = 5 * MINUTE_MS;
/** Until two sweeps have shown what the schedule is. */
const FIRST_GRACE_MS = 25 * 60 * MINUTE_MS;

interface ScheduleState {
  mode: ServiceInfo["mode"];
  health: Health;
  /** Their ages show how long a service that has never swept has been there. */
  resources: ResourceSummary[];
}

export function scheduleFinding({ mode, health, resources }: ScheduleState, now: number): Finding {
  const { lastSweepAt, sweepIntervalSeconds: interval } = health;
  const since = lastSweepAt ?? resources.map(({ metadata }) => metadata.createdAt).sort()[0];
  const silence = since === undefined ? 0 : now - Date.parse(since);
  const grace = interval ? Math.max(INTERVALS_OF_GRACE * interval * 1000, LEAST_GRACE_MS) : FIRST_GRACE_MS;
  const pace = interval ? `, ${duration(interval * 1000)} after the one before` : "";
  const message = lastSweepAt ? `The last sweep ended ${duration(silence)} ago${pace}.` : "No sweep has ended yet.";
  const finding = { check: "schedule", message } as const;

  if (lastSweepAt && silence <= grace) return { ...finding, status: "ok" };
  if (mode !== "aws") {
    const remedy = 'An embedded service that a command started has no schedule. Run "slipway serve" to have one.';
    return { ...finding, status: "info", remedy };
  }
  if (silence <= grace) {
    return { ...finding, status: "info", remedy: "On a new deployment, look again once the schedule has fired." };
  }
  const remedy =
    "Drift is going unnoticed. Check that the stack's schedule is enabled, and read the sweep's latest execution in Step Functions.";
  return { ...finding, status: "fault", code: "SweepSilent", remedy };
}
