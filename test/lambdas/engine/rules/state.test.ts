import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE } from "../../../../lambdas/engine/clock.ts";
import { afterCancellation, afterOutcome, afterRemoval } from "../../../../lambdas/engine/loop/transitions.ts";
import { allowedWork, backoffsAfter } from "../../../../lambdas/engine/rules/backoff.ts";
import { cancelled, failed } from "../../../../lambdas/engine/rules/decisions.ts";
import { stateOf } from "../../../../lambdas/engine/state.ts";
import { desired, operation, resource } from "./records.ts";

const entry = (type: string, fields = {}) => ({ id: "op", type, lease: { runId: "run", expiresAt: 1 }, ...fields });
const failure = { code: "Down", message: "It is down.", remedy: "Wait." };
const SUCCEEDED = { state: "Succeeded", phase: "Ready", message: "Up to date", finishedAt: 0 } as const;
const FAILED = { ...failed(failure), finishedAt: 0 };
const TRANSIENT = { ...failed(failure, true), finishedAt: 0 };
const CANCELLED = { ...cancelled("someone"), finishedAt: 0 };
const SECOND_CHANGE = { generation: 2, desired: desired({ revision: "r2" }) };

it.each([
  ["at rest", {}, { change: "done", isIdle: true, isCheckable: true, isInPlace: true, mayRepair: true }],
  ["being checked", { active: entry("check") }, { change: "done", isIdle: false, isCheckable: false, isInPlace: true }],
  ["applied again", { queued: entry("apply") }, { change: "underWay", isConverged: true, isInPlace: false }],
  ["queued behind a check", { ...SECOND_CHANGE, active: entry("check"), queued: entry("apply") }, { isChanging: true }],
  ["being cancelled", { active: entry("apply", { cancel: {} }) }, { change: "cancelling" }],
  [
    "submitted after a cancel",
    { active: entry("apply", { cancel: {} }), queued: entry("apply") },
    { change: "underWay" },
  ],
  ["stopped", SECOND_CHANGE, { change: "waiting", isConverged: false, isCheckable: true, isInPlace: false }],
  ["cancelled", { ...SECOND_CHANGE, status: CANCELLED }, { change: "cancelled" }],
  ["never applied", { applied: undefined }, { change: "waiting", isCheckable: false }],
  ["half changed", { ...SECOND_CHANGE, midChange: true }, { mayRepair: false }],
])("the state of a resource that is %s", (_, fields, expected) => {
  expect(stateOf(resource(fields))).toMatchObject(expected);
});

describe("when an operation ends", () => {
  it.each([
    ["a change succeeds", SECOND_CHANGE, operation("apply", 2), SUCCEEDED, "done", "Ready"],
    ["an overtaken change succeeds", { generation: 3 }, operation("apply", 2), SUCCEEDED, "waiting", "Ready"],
    ["a change fails", SECOND_CHANGE, operation("apply", 2), FAILED, "waiting", "Failed"],
    ["the applied spec fails", {}, operation("apply"), FAILED, "waiting", "Failed"],
    ["a check fails", {}, operation("check"), FAILED, "done", "Failed"],
    [
      "a check follows a failed change",
      { ...SECOND_CHANGE, status: FAILED },
      operation("check"),
      SUCCEEDED,
      "waiting",
      "Failed",
    ],
    ["a backup fails", {}, operation("backup"), FAILED, "done", "Ready"],
  ])("%s", (_, fields, ended, outcome, change, phase) => {
    const after = afterOutcome(resource({ ...fields, active: entry(ended.type) }), ended, outcome);
    expect({ change: stateOf(after).change, phase: after.status.phase }).toEqual({ change, phase });
  });

  it("an approval lasts until its generation has been applied", () => {
    const approval = { actions: ["wipe"], by: "someone" };
    const stored = resource({ generation: 2, desired: desired({ approval }) });
    expect(afterOutcome(stored, operation("apply", 2), FAILED).desired.approval).toEqual(approval);
    expect(afterOutcome(stored, operation("apply", 2), SUCCEEDED).desired.approval).toBeUndefined();
  });

  it.each([
    ["had not begun", {}, "r1", "done"],
    ["had begun", { midChange: true }, "r2", "cancelled"],
    ["was the first", { applied: undefined }, "r2", "cancelled"],
    ["has a successor", { queued: entry("apply") }, "r2", "underWay"],
  ])("a cancelled change that %s", (_, fields, revision, change) => {
    const after = afterCancellation(
      resource({ ...SECOND_CHANGE, ...fields }),
      operation("apply", 2),
      CANCELLED,
      desired(),
    );
    expect({ revision: after.desired.revision, change: stateOf(after).change }).toEqual({ revision, change });
  });

  it("a deletion leaves no record, or a new one for what is queued", () => {
    expect(afterRemoval(resource(), 0)).toBeUndefined();
    const next = afterRemoval(resource({ queued: entry("apply"), memo: { id: "old" } }), 0);
    expect(next).toMatchObject({ queued: { id: "op" }, uid: expect.not.stringMatching(/^u1$/) });
    expect(next).not.toHaveProperty("memo");
  });
});

describe("the sweep's next try", () => {
  const after = (failures: number, since = 0) => ({ since, failures, retryAt: 0 });

  it.each([
    ["change", operation("apply"), 0, 5 * MINUTE],
    ["change", operation("apply"), 2, 20 * MINUTE],
    ["change", operation("apply"), 12, 6 * HOUR],
    ["repair", operation("check"), 12, 6 * HOUR],
    ["upkeep", operation("check", 1, { upkeepOnly: true }), 12, HOUR],
  ])("at a %s backs off (%#)", (work, ended, failures, longest) => {
    const { retryAt } = backoffsAfter(resource({ setbacks: { [work]: after(failures) } }), ended, TRANSIENT)[work];
    expect(retryAt).toBeLessThanOrEqual(longest);
    expect(retryAt).toBeGreaterThanOrEqual(0.75 * longest);
  });

  it.each([
    ["a permanent failure", {}, FAILED],
    ["an overtaken change", { generation: 2 }, TRANSIENT],
    ["three days of failures", { setbacks: { change: after(9, -3 * DAY) } }, TRANSIENT],
    ["a success", { setbacks: { change: after(1) } }, SUCCEEDED],
  ])("does not come after %s", (_, fields, outcome) => {
    expect(backoffsAfter(resource(fields), operation("apply"), outcome)?.change).toBeUndefined();
  });

  it.each([
    [{}, "all"],
    [{ repair: { retryAt: 10 } }, "all"],
    [{ repair: { retryAt: 11 } }, "upkeep"],
    [{ repair: { retryAt: 11 }, upkeep: { retryAt: 11 } }, "nothing"],
  ])("at time 10, with %j, may run %s", (setbacks, expected) => {
    expect(allowedWork(resource({ setbacks }), 10)).toBe(expected);
  });
});
