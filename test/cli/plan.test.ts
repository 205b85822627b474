import { stripVTControlCharacters } from "node:util";
import { expect, it } from "vitest";
import { renderChange } from "../../cli/render/diff.ts";
import { describeCost, describeCosts } from "../../cli/render/plan.ts";
import { Terminal } from "../../cli/terminal/terminal.ts";
import { totalCost } from "../../schemas/values/words.ts";

it.for([
  [1, 2, ["~ f: 1 → 2"]],
  [{ a: 1, b: 2, c: { d: 3 } }, { b: 2, c: { d: 4 }, e: 5 }, ["- f.a: 1", "~ f.c.d: 3 → 4", "+ f.e: 5"]],
  [
    ["a", "b"],
    ["b", "c"],
    ["~ f:", "-   a", "+   c"],
  ],
  [["a", "b"], ["b", "a", "c"], ['~ f: ["a","b"] → ["b","a","c"]']],
  ["one\ntwo\nthree\n", "one\n2\nthree\n", ["~ f:", "-   two", "+   2"]],
  ["a\na\n", "a\na\na\n", ["~ f:", "+   a"]],
  [undefined, { a: { b: 1 }, c: ["d"] }, ["+ f.a.b: 1", '+ f.c: ["d"]']],
  [{ a: { b: 1 } }, null, ["- f.a.b: 1"]],
  [undefined, {}, ["+ f: {}"]],
  [
    [
      { name: "a", n: 1 },
      { name: "b", n: 1 },
    ],
    [{ name: "b", n: 2 }],
    ["- f.a.n: 1", "~ f.b.n: 1 → 2"],
  ],
  [[{ key: "a", effect: "x" }], [{ effect: "y", key: "a" }], ["~ f[0].effect: x → y"]],
  [[{ key: "a" }, { key: "b" }], [{ key: "b" }], ["- f[0].key: a"]],
] as const)("shows what differs between %j and %j", ([from, to, lines]) => {
  expect(renderChange({ field: "f", from, to }).map(stripVTControlCharacters)).toEqual(lines);
});

it.for([
  [[72, 72, 120, 192], "$72 → $120 to $192 a month (+$48 to +$120)"],
  [[1200.1, 1200.1, 0, 0], "$1,200.10 → $0 a month (saves $1,200.10)"],
  [[24, 96, 24, 48], "$24 to $96 → $24 to $48 a month (saves $0 to $48)"],
  [[48, 48, 24, 96], "$48 → $24 to $96 a month (-$24 to +$48)"],
] as const)("puts the costs %j in words", ([[a, b, c, d], words]) => {
  expect(describeCost({ before: { least: a, most: b }, after: { least: c, most: d } })).toBe(words);
});

it("adds up costs of one currency only", () => {
  const adding = (most: number, currency?: string) => ({
    before: { least: 0, most: 0 },
    after: { least: most, most },
    currency,
  });
  expect(
    describeCosts([adding(24), adding(19.99, "EUR"), adding(6, "USD"), adding(7.49, "EUR"), adding(9, "CHF")]),
  ).toBe("CHF 0 → CHF 9 a month (+CHF 9) and €0 → €27.48 a month (+€27.48) and $0 → $30 a month (+$30)");
  const outputs = [
    { monthlyCost: 24 },
    { monthlyCost: 19.99, currency: "EUR" },
    { currency: "CHF" },
    { monthlyCost: 6 },
  ];
  expect([totalCost(outputs), totalCost([{}])]).toEqual(["€19.99 and $30", ""]);
});

it.for([
  [{}, true, true],
  [{}, false, false],
  [{ TERM: "dumb" }, true, false],
  [{ NO_COLOR: "1" }, true, false],
  [{ NO_COLOR: "" }, true, true],
  [{ FORCE_COLOR: "1" }, false, true],
  [{ FORCE_COLOR: "0" }, true, false],
  [{ FORCE_COLOR: "false" }, false, false],
  [{ FORCE_COLOR: "1", NO_COLOR: "1" }, true, false],
] as const)("with %o, on a terminal: %s, has colour: %s", ([env, isTTY, hasColour]) => {
  const [line] = renderChange({ field: "f", to: 1 });
  const painted = Terminal.prototype.paint.call({ env }, line!, { isTTY } as NodeJS.WriteStream);
  expect(painted).toBe(hasColour ? "\x1b[32m+\x1b[39m f: \x1b[32m1\x1b[39m" : "+ f: 1");
});
