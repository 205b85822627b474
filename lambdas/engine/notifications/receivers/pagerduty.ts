import type { NotifyEvent } from "../../../../schemas/kinds/settings/notify.ts";
import { iso } from "../../clock.ts";
import { shorten } from "../messages.ts";
import type { Message } from "../records.ts";

export const PAGERDUTY_URL = "https://events.pagerduty.com/v2/enqueue";

/** It takes 1,024 characters, however it counts one that needs four bytes. */
const LONGEST_SUMMARY = 256;

const SEVERITIES: Record<NotifyEvent, "error" | "warning" | "info"> = {
  Failed: "error",
  Degraded: "error",
  Halted: "error",
  Drifted: "warning",
  Expiring: "warning",
  BreakGlass: "warning",
  WindowOverridden: "warning",
  Healing: "info",
  AwaitingApproval: "info",
  AwaitingPromotion: "info",
};

/** Events of its API v2. An update has its incident's key, and so pages nobody again. A test resolves itself. */
export function pagerDutyBodies(message: Message, service: string, routingKey: string | undefined): object[] {
  const { type, at, incident, event, title, total, subjects, details } = message;
  const alert = { routing_key: routingKey, dedup_key: `slipway/${service}/${incident}` };
  const resolve = { ...alert, event_action: "resolve" };
  if (type === "incident.resolved") return [resolve];
  const payload = {
    summary: shorten(`${title}. ${details[0]?.message}`.replace(/\s+/g, " "), LONGEST_SUMMARY),
    source: `slipway/${service}`,
    severity: event ? SEVERITIES[event] : "info",
    timestamp: iso(at),
    class: event,
    custom_details: { details, subjects, total },
  };
  const trigger = { ...alert, event_action: "trigger", client: "Slipway", payload };
  return type === "test" ? [trigger, resolve] : [trigger];
}
