import { describe, expect, it } from "vitest";
import { updateIncidents } from "../../../../lambdas/engine/notifications/incidents.ts";
import type { Incident } from "../../../../lambdas/engine/notifications/records.ts";
import type { Routed } from "../../../../lambdas/engine/notifications/routes.ts";
import { resourceSubject } from "../../../../lambdas/engine/notifications/subjects.ts";
import { newResource, type Status } from "../../../../lambdas/engine/records.ts";
import { notifySchema } from "../../../../schemas/kinds/settings/notify.ts";
import { MINUTE } from "../../../support/clock.ts";

const ROUTED: Routed = { receiver: { id: "r", to: "webhook" }, routes: [{ index: 0, where: "env=prod" }] };
const failure = (code: string) => ({ failure: { code, message: code, remedy: "Mend it." } });
const nodes = (status: string, rest: object = {}) => ({
  conditions: [{ type: "NodesReady", status, reason: "", message: "A node is down", since: 2, ...rest }],
});

const STATES = {
  ready: { phase: "Ready" },
  failed: { phase: "Failed", ...failure("Refused") },
  failedOtherwise: { phase: "Failed", ...failure("Quota") },
  failedAsUnhealthy: { phase: "Failed", ...failure("Refused"), checkedAt: 3, ...nodes("False", { isLasting: true }) },
  failedThenUnhealthy: { phase: "Failed", ...failure("Refused"), checkedAt: 1, ...nodes("False", { isLasting: true }) },
  inGrace: { phase: "Ready", ...nodes("False") },
  unhealthy: { phase: "Degraded", ...nodes("False") },
  unchecked: { phase: "Degraded", ...failure("Unavailable"), ...nodes("Unknown") },
  drifted: { phase: "Drifted" },
  approval: { phase: "AwaitingApproval" },
  window: { phase: "AwaitingWindow" },
};
type State = keyof typeof STATES | "gone" | "unreadable" | "relabelled";

/** Shows a receiver one fleet after another, and returns the messages that each brings. */
function watcher() {
  let incidents: Incident[] = [];
  return (states: State[], now = 0) => {
    const survey = { subjects: new Map(), unreadable: new Set<string>() };
    for (const [index, state] of states.entries()) {
      const name = `c${index}`;
      if (state === "unreadable") survey.unreadable.add(`doks/${name}`);
      if (state === "gone" || state === "unreadable") continue;
      const desired = { labels: { env: state === "relabelled" ? "dev" : "prod" }, policy: {} };
      const status = { message: state, ...STATES[state === "relabelled" ? "failed" : state] } as Status;
      const resource = newResource({ kind: "DigitalOceanCluster", name }, desired as never, 0);
      survey.subjects.set(`doks/${name}`, resourceSubject({ ...resource, status }));
    }
    const result = updateIncidents(ROUTED, incidents, survey, { now, hold: 5 * MINUTE });
    incidents = result.incidents;
    return result.messages;
  };
}

it.each<[State[], string[]]>([
  [
    ["failed", "failed", "ready", "failed"],
    ["+Failed", "", "-Failed", "+Failed"],
  ],
  [
    ["failed", "failedOtherwise", "failed", "ready"],
    ["+Failed", "+Failed", "", "-Failed -Failed"],
  ],
  [
    ["failed", "window", "failed", "gone"],
    ["+Failed", "", "", "-Failed"],
  ],
  [
    ["failed", "unreadable", "relabelled"],
    ["+Failed", "", "-Failed"],
  ],
  [
    ["failed", "failedAsUnhealthy", "failedThenUnhealthy", "unhealthy"],
    ["+Failed", "", "+Degraded", "-Failed"],
  ],
  [
    ["inGrace", "unhealthy", "unchecked", "unhealthy"],
    ["", "+Degraded", "+Degraded", ""],
  ],
  [
    ["drifted", "unchecked", "drifted"],
    ["+Drifted", "+Degraded", "-Degraded"],
  ],
  [
    ["window", "approval", "window", "ready"],
    ["", "+AwaitingApproval", "-AwaitingApproval", ""],
  ],
])("of %j, tells %j", (states, expected) => {
  const look = watcher();
  const told = states.map((state) =>
    look([state]).map(({ type, event }) => (type === "incident.resolved" ? "-" : "+") + event),
  );
  expect(told.map((each) => each.join(" "))).toEqual(expected);
});

describe("an outage of 200 clusters", () => {
  const fleet = (down: number): State[] => Array.from({ length: 200 }, (_, at) => (at < down ? "unchecked" : "ready"));

  it.each([
    [200, 1],
    [50, 4],
    [4, 5],
  ])("that takes %i every 10 seconds is one incident of %i messages, resolved by the last recovery", (step, count) => {
    const look = watcher();
    const times = Array.from({ length: 70 }, (_, round) => round);
    const messages = times.flatMap((round) => look(fleet((round + 1) * step), round * 10_000));
    expect([new Set(messages.map(({ incident }) => incident)).size, messages.length]).toEqual([1, count]);
    expect(new Set(messages.flatMap(({ subjects }) => subjects)).size).toBe(200);
    expect(look(fleet(1), 30 * MINUTE)).toEqual([]);
    expect(look(fleet(0), 31 * MINUTE)).toMatchObject([
      { incident: messages[0]!.incident, title: "Resolved: Degraded: doks/c0 (200 in all)" },
    ]);
  });

  it("is not hidden by an older incident with the same cause", () => {
    const look = watcher();
    look(fleet(1));
    expect(look(fleet(200), 21 * MINUTE)).toMatchObject([{ type: "incident.opened", total: 199 }]);
  });
});

const url = { secretRef: "hook" };

it.each([
  [[{ to: "slack" }], "0.url is required for slack"],
  [[{ to: "pagerduty", url }], "0.routingKey is required for pagerduty"],
  [[{ to: "slack", url, signingKey: url }], "0.signingKey is only for webhook"],
  [[{ to: "slack", url: "hook" }], "0.url is not an http or https URL"],
  [[{ to: "webhook", url, signingKey: "hunter2" }], "0.signingKey is not whsec_"],
  [
    [
      { to: "webhook", url },
      { to: "webhook", url, signingKey: url },
    ],
    "1.signingKey differs from that of notify[0]",
  ],
])("refuses the routes %j", (routes, problem) => {
  const issues = notifySchema
    .safeParse(routes)
    .error?.issues.map(({ path, message }) => `${path.join(".")} ${message}`);
  expect(issues).toEqual([expect.stringContaining(problem)]);
});
