import { expect, it } from "vitest";
import { table } from "../../cli/render/table.ts";
import { red } from "../../cli/render/text.ts";

it.for([
  ["wide characters", "東京", 4],
  ["an emoji", "👩‍💻", 2],
  ["a combining accent", "e\u0301", 1],
  ["colour", red("abc"), 3],
] as const)("lines up the column after %s", ([, cell, columns]) => {
  const rows = [cell, "abcdef"].map((first) => [first, "next"]);
  expect(table(rows)).toBe(`${cell}${" ".repeat(9 - columns)}next\nabcdef   next`);
});
