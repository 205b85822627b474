import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";

/** Unlike Vitest's own, these are not written when they are missing, nor by `-u`. */
export function expectSnapshot(name: string, text: string) {
  const file = new URL(`../snapshots/${name}`, import.meta.url);
  if (process.env.REWRITE_SNAPSHOTS) writeFileSync(file, text);
  expect(text, `${name} has changed. See test/released/README.md`).toBe(readFileSync(file, "utf8"));
}
