import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";

const page = readFileSync("docs/reference/pull-requests.md", "utf8");

it("gives the subject of both old and new repositories", () => {
  for (const repository of ["repo:OWNER/REPO", "repo:OWNER@OWNER_ID/REPO@REPO_ID"]) expect(page).toContain(repository);
});

it("names each session after its run, so that history shows which one asked or approved", () => {
  const { jobs } = parse(/```yaml\n(.*?)```/s.exec(page)![1]!);
  const logins = Object.values<{ steps: { uses?: string; with: Record<string, string> }[] }>(jobs)
    .flatMap(({ steps }) => steps)
    .filter(({ uses }) => uses?.startsWith("aws-actions/"));
  expect(logins.map((step) => step.with["role-session-name"])).toEqual(
    Array(3).fill(expect.stringContaining("github.run_id")),
  );
});
