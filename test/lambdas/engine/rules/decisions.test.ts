import { describe, expect, it } from "vitest";
import type { ProviderPlan } from "../../../../lambdas/engine/provider.ts";
import {
  adoptionPart,
  type Decision,
  decideAdoption,
  decideCheck,
  decideSubmission,
  decideWhilePaused,
  previewOutcome,
  probeFailure,
} from "../../../../lambdas/engine/rules/decisions.ts";
import { unprotectActions } from "../../../../lambdas/engine/rules/record-changes.ts";
import { action, desired, destructive, disruptive, plan, resource, safe, upkeep } from "./records.ts";

/** The keys that run, or else the error code, the phase or the message. */
function shown(decision: Decision) {
  if ("run" in decision) return decision.run.flatMap(({ actions }) => actions.map(({ key }) => key));
  return decision.outcome.failure?.code ?? decision.outcome.phase ?? decision.outcome.message;
}

/** As without any settings. */
const verdict = ({ stages }: ProviderPlan, asked: object) => ({
  stages: [...stages, { actions: unprotectActions(desired(asked)) }],
  approval: desired(asked).approval,
  warnings: [],
});

const approving = (actions: string[] | "all") => ({ approval: { actions, by: "someone" } });
const PROTECTED = { policy: { drift: "repair", protect: true } } as const;
const LIFTING = { previous: { intent: "apply", revision: "r0", isProtected: true } } as const;
const REFUSED = { refusals: [{ message: "It cannot change.", remedy: "Put it back." }] };
const replacement = action("replace", { risk: "destructive", replaces: true });
const countdown = action("expire", { risk: "destructive", countdown: { ttl: "1h" } });

describe("a submission", () => {
  it.each([
    ["has nothing to do", plan([]), {}, "Ready"],
    ["has nothing to do, and is unhealthy", plan([], { degraded: "a node is down" }), {}, "Degraded"],
    ["has nothing left to delete", plan([]), { intent: "delete" }, "Deleted"],
    ["has nothing left to unmark", plan([]), { intent: "orphan" }, "Forgotten, and left running"],
    ["is disruptive", plan([[safe], [disruptive]]), {}, ["safe", "disruptive"]],
    ["is destructive in part", plan([[safe], [destructive]]), {}, "AwaitingApproval"],
    ["is approved", plan([[safe], [destructive]]), approving(["destructive"]), ["safe", "destructive"]],
    ["is approved in part", plan([[destructive, replacement]]), approving(["destructive"]), "AwaitingApproval"],
    ["is approved whole", plan([[destructive]]), approving("all"), ["destructive"]],
    ["is refused, though approved", plan([[destructive]], REFUSED), approving("all"), "Refused"],
    ["replaces what is protected", plan([[replacement]]), { ...PROTECTED, ...approving("all") }, "Protected"],
    ["gives what is protected a time to live", plan([[countdown]]), PROTECTED, "Protected"],
    ["removes a part of what is protected", plan([[destructive]]), PROTECTED, "AwaitingApproval"],
    ["lifts protection", plan([]), LIFTING, "AwaitingApproval"],
    ["lifts protection, approved", plan([]), { ...LIFTING, ...approving(["unprotect"]) }, "Ready"],
    ["lifts protection and replaces", plan([[replacement]]), { ...LIFTING, ...approving("all") }, "Protected"],
  ])("that %s", (_, planned, asked, expected) => {
    expect(shown(decideSubmission(planned, desired(asked), verdict(planned, asked)))).toEqual(expected);
  });
});

describe("an adoption", () => {
  const mark = action("mark", { adopts: true });
  it.each([
    ["runs only the mark and upkeep", plan([[mark], [safe, destructive], [upkeep]]), {}, ["mark", "upkeep"]],
    ["reports what else differs", plan([[safe]]), {}, "Drifted"],
    ["reports a refusal as drift", plan([], REFUSED), {}, "Drifted"],
    ["ends Ready if nothing differs", plan([]), {}, "Ready"],
    ["does not lift protection unapproved", plan([[mark]]), LIFTING, "AwaitingApproval"],
  ])("%s", (_, planned, asked, expected) => {
    expect(shown(decideAdoption(planned, verdict(adoptionPart(planned), asked)))).toEqual(expected);
  });
});

describe("a check", () => {
  const drift = (policy: string) => ({ desired: desired({ policy: { drift: policy, protect: false } }) });
  const later = action("later");

  it.each([
    ["finds nothing", plan([]), {}, "Ready"],
    ["repairs what is safe", plan([[safe], [upkeep]]), {}, ["safe", "upkeep"]],
    ["only reports what is disruptive", plan([[disruptive]]), {}, "Drifted"],
    ["only reports what is destructive", plan([[destructive]]), { desired: desired(approving("all")) }, "Drifted"],
    ["stops repairing after an unsafe stage", plan([[safe, disruptive], [later], [upkeep]]), {}, ["safe", "upkeep"]],
    ["does not repair beside a refusal", plan([[safe]], REFUSED), {}, "Drifted"],
    ["does not repair while a link is missing", plan([[safe]], { missing: ["location/edge"] }), {}, "Drifted"],
    ["does not repair what was adopted", plan([[safe]]), { adopted: "r1" }, "Drifted"],
    [
      "does not undo a change in progress",
      plan([[safe]]),
      { midChange: true, generation: 2 },
      "Nothing more is due now",
    ],
    ["reports under drift: report", plan([[safe]]), drift("report"), "Drifted"],
    ["says nothing under drift: ignore", plan([[safe]]), drift("ignore"), "Ready"],
    ["runs upkeep under drift: ignore", plan([[safe], [upkeep]]), drift("ignore"), ["upkeep"]],
  ])("%s", (_, planned, stored, expected) => {
    expect(shown(decideCheck(planned, "present", resource(stored), "all"))).toEqual(expected);
  });

  it.each(["repair", "report", "ignore"])("does not make again what has vanished, under drift: %s", (policy) => {
    expect(shown(decideCheck(plan([[safe, upkeep]]), "absent", resource(drift(policy)), "all"))).toBe("Vanished");
  });

  it.each([
    ["upkeep", ["upkeep"]],
    ["nothing", "Nothing more is due now"],
  ])("that may run %s, after a failure", (allowed, expected) => {
    expect(shown(decideCheck(plan([[safe], [upkeep]]), "present", resource(), allowed))).toEqual(expected);
  });

  it.each([
    [safe, "Drifted"],
    [upkeep, "Ready"],
  ])("runs nothing during a pause: $key", (due, expected) => {
    expect(shown(decideWhilePaused(plan([[due]]), "present", resource()))).toBe(expected);
  });
});

describe("a preview", () => {
  it.each([
    ["of the applied spec", plan([]), {}, resource(), "Up to date"],
    ["of a new resource", plan([]), {}, undefined, "Planned"],
    ["with an action", plan([[safe]]), {}, resource(), "Planned"],
    ["of another revision", plan([]), { revision: "r2" }, resource(), "Planned"],
    ["that joins a set", plan([]), { set: "prod" }, resource(), "Planned"],
    ["of what is unhealthy", plan([], { degraded: "a node is down" }), {}, resource(), "Planned"],
    ["of what has not converged", plan([]), {}, resource({ generation: 2 }), "Planned"],
    ["of what is busy", plan([]), {}, resource({ queued: { id: "op", type: "check" } }), "Planned"],
    ["of what was only adopted", plan([]), {}, resource({ adopted: "r1" }), "Planned"],
    ["with a refusal", plan([], REFUSED), {}, resource(), "It cannot change."],
  ])("%s", (_, planned, asked, stored, message) => {
    const outcome = previewOutcome(planned, desired(asked), stored);
    expect(outcome.message).toBe(message);
    expect(outcome.upToDate ?? false).toBe(message === "Up to date");
  });

  it.each([
    ["present", undefined, resource(), undefined],
    ["present", "a node is down", resource(), "Unhealthy"],
    ["absent", undefined, resource(), "Vanished"],
    ["absent", undefined, resource({ applied: undefined }), undefined],
  ])("as a probe of what is %s, with %s", (presence, degraded, stored, code) => {
    expect(probeFailure(plan([], { degraded }), presence, stored)?.failure?.code).toBe(code);
  });
});
