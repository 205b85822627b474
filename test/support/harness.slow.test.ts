import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { firstCut } from "./crash.ts";

it.each([
  [3, "00000000aa", 1],
  [3, "00000001aa", 2],
  [3, "fffffffeaa", 3],
  [1, "fffffffeaa", 1],
  [3, undefined, 1],
])("with a stride of %i and the seed %s, starts at cut %i", (stride, seed, first) => {
  expect(firstCut(stride, seed)).toBe(first);
});

it.each([
  ['it("runs", () => {})', 0],
  ['describe.runIf(false)("needs a program", () => it("is left out", () => {}))', 1],
  ['it("gives up", (test) => test.skip())', 1],
])("where nothing may be skipped, ends %s with status %i", (source, status) => {
  const root = mkdtempSync(join(tmpdir(), "no-skips-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, "a.test.js"), source);
  const reporter = resolve("test/support/no-skips.ts");
  const vitest = [resolve("node_modules/vitest/vitest.mjs"), "run", "--globals", "--reporter", reporter];
  const run = spawnSync(process.execPath, vitest, { cwd: root, encoding: "utf8" });
  expect(run.status).toBe(status);
  expect(run.stderr.includes("Skipped, under NO_SKIPS")).toBe(status === 1);
});
