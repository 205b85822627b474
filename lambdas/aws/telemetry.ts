import { Metrics, MetricUnit } from "@aws-lambda-powertools/metrics";
import type { EventBridgeClient, EventBridgeClientConfig } from "@aws-sdk/client-eventbridge";
import type { ServiceEvent, Telemetry } from "../engine/ports.ts";

const SENDS_AT_MOST = 3;

/** `deployment` tells this service's metrics and events from those of another in the same account. */
export function awsTelemetry(deployment: string, config: EventBridgeClientConfig): Telemetry {
  const metrics = new Metrics({ namespace: "Slipway", serviceName: deployment, singleMetric: true });
  let client: EventBridgeClient | undefined;
  return {
    count: (metric) => void metrics.addMetric(metric, MetricUnit.Count, 1),

    async publish(event) {
      // Most calls of a function publish nothing, so they need not load this.
      const { EventBridgeClient, PutEventsCommand } = await import("./event-bridge.ts");
      client ??= new EventBridgeClient(config);
      const entry = {
        Source: "slipway",
        DetailType: typeOf(event),
        Detail: JSON.stringify({ deployment, ...event }),
      };
      for (let sends = 1; ; sends++) {
        // The call can succeed while its entry fails.
        const { FailedEntryCount, Entries } = await client.send(new PutEventsCommand({ Entries: [entry] }));
        if (!FailedEntryCount) return;
        if (sends === SENDS_AT_MOST) throw new Error(`EventBridge refused it: ${Entries?.[0]?.ErrorCode}`);
      }
    },
  };
}

function typeOf(event: ServiceEvent): string {
  if ("rolloutId" in event) return `Rollout ${event.state}`;
  if ("person" in event) return "Access BreakGlass";
  if ("machine" in event) return "Resource Healing";
  return `Resource ${event.expiresAt ? "Expiring" : event.phase}`;
}
