import fc from "fast-check";
import { expect, it } from "vitest";
import { renderFailureComment, renderPlanComment } from "../../cli/render/markdown.ts";
import type { Operation } from "../../schemas/api/bodies.ts";
import type { Risk } from "../../schemas/api/plan.ts";

function preview(name: string, text: string, actions = 1, risk: Risk = "safe"): Operation {
  const action = { key: "k", summary: text, host: text, risk, changes: [{ field: text, from: text, to: [text] }] };
  return {
    id: "op-1",
    type: "apply",
    preview: true,
    resource: { kind: "K0sCluster", name, uid: "u", generation: 1 },
    state: "Succeeded",
    message: "Planned",
    requestedBy: "tester",
    createdAt: "",
    steps: [],
    plan: { stages: [{ actions: Array(actions).fill(action) }], warnings: [text] },
  };
}

const comment = (results: Operation[]) =>
  renderPlanComment({ service: { id: "abc", mode: "aws" }, set: "fleet", results, kept: [], skipped: [] });

/** In CommonMark, a block ends at the first line that is only backticks, and a carriage return ends a line. */
const outsideCode = (markdown: string) =>
  markdown.replace(/\r/g, "\n").replace(/^```\w+\n.*?^ {0,3}`{3,}[ \t]*$/gms, "");

it("asks no approval for what a standing one covers", () => {
  const healing = preview("edge", "Delete web-2", 1, "destructive");
  expect(comment([healing])).toContain("need approval");
  healing.plan!.stages[0]!.actions[0]!.approval = "standing";
  expect(comment([healing])).not.toContain("need approval");
  expect(comment([healing])).toContain("Delete web-2 (standing approval)");
});

it("lets no text of a spec or a provider out of its code block", () => {
  const pieces = ["`", "```", "\n", "\r", "\u0000", "\u001b[0m", " ", "~~~", "|", "</details>", "@team", "[a](b)"];
  const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => `x${parts.join("")}`);
  const failed = (text: string) => renderFailureComment({ code: "Any", message: text, remedy: text }, undefined);
  fc.assert(
    fc.property(hostile, (text) => {
      expect(outsideCode(comment([preview("edge", text)]))).toBe(outsideCode(comment([preview("edge", "x")])));
      expect(outsideCode(failed(text))).toBe(outsideCode(failed("x")));
    }),
    { numRuns: 500, seed: 1 },
  );
});

it("keeps the commands of a remedy", () => {
  const failure = { code: "Any", message: "No", remedy: "Run slipway reconcile" };
  expect(renderFailureComment(failure, undefined)).toContain(failure.remedy);
});

it.each([
  [1, 1000],
  [300, 3],
])("fits %d resources of %d actions into a comment, and keeps the destructive one", (resources, actions) => {
  const many = Array.from({ length: resources }, (_, index) => preview(`c${index}`, "é".repeat(200), actions));
  const markdown = comment([...many, preview("doomed", "Wipe it", 1, "destructive")]);
  expect(Buffer.byteLength(markdown)).toBeLessThan(61_000);
  expect(markdown).toContain("cut short");
  expect(markdown).toContain("- destructive: Wipe it");
  expect(outsideCode(markdown)).not.toMatch(/```|é/);
});
