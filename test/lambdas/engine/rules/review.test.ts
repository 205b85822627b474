import { describe, expect, it } from "vitest";
import { enforceReview, fingerprintOf, refuseIfPlanOutdated } from "../../../../lambdas/engine/rules/review.ts";
import { action, operation, plan, safe, upkeep } from "./records.ts";

const preview = operation("apply");
const changing = (field: string) => ({ changes: [{ field, to: 1 }] });
const scale = action("scale", changing("pools[web]"));
const restart = action("restart:a", { risk: "disruptive", host: "a" });
const destructive = action("wipe:c", { risk: "destructive", host: "c" });
const reviewedPlan = plan([[scale], [restart], [destructive]]);
const fingerprint = fingerprintOf("service", preview, reviewedPlan);

function mayRun(actions, stored?) {
  const now = plan([actions]);
  return "run" in enforceReview({ run: now.stages }, now, fingerprint, stored).decision;
}

describe("a reviewed request", () => {
  const submit = ({ service = "service", ...fields }, asked = {}) =>
    refuseIfPlanOutdated(service, { ...preview.resource, ...fields }, { ...preview.desired, ...asked }, fingerprint);

  it("is accepted as it was previewed", () => {
    expect(() => submit({})).not.toThrow();
  });

  it.each([
    [{ service: "another" }, {}],
    [{ uid: "u2" }, {}],
    [{ generation: 2 }, {}],
    [{}, { revision: "r2" }],
    [{}, { intent: "delete" }],
    [{}, { claim: "adopt" }],
    [{}, { set: "prod" }],
  ])("is refused with %j and %j", (stored, asked) => {
    expect(() => submit(stored, asked)).toThrow("was made for another spec, generation or service");
  });
});

describe("a reviewed plan", () => {
  it.each([
    ["is the same", [scale, restart, destructive], true],
    ["has gained upkeep", [scale, restart, destructive, upkeep], true],
    ["has gained an action", [scale, restart, destructive, safe], false],
    ["has lost an action", [scale, restart], false],
    ["destroys something else", [scale, restart, { ...destructive, key: "other" }], false],
  ])("that has not begun, and %s", (_, actions, expected) => {
    expect(mayRun(actions)).toBe(expected);
  });

  const { reviewed } = enforceReview({ run: reviewedPlan.stages }, reviewedPlan, fingerprint, undefined);

  it.each([
    ["a remainder", destructive, true],
    ["a wait", action("wait"), true],
    ["the end of a restart", action("finish:a", { risk: "disruptive", host: "a" }), true],
    ["a restart of another host", action("restart:b", { risk: "disruptive", host: "b" }), false],
    ["a part of a reviewed field", action("count", changing("pools[web].count")), true],
    ["a field with a similar name", action("other", changing("pools[web]x")), false],
    ["a reviewed action at a higher risk", { ...scale, risk: "disruptive" }, false],
    ["another destructive action on the same host", { ...destructive, key: "other" }, false],
  ])("that has begun, and now has %s", (_, next, expected) => {
    expect(mayRun([next], reviewed)).toBe(expected);
  });
});
