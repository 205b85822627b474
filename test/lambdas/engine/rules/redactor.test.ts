import { expect, it } from "vitest";
import { Redactor } from "../../../../lambdas/engine/redactor.ts";

it.for([
  ["one that contains another", ["admin", "admin-Xk29fjq0zz"], "admin-Xk29fjq0zz as admin", "(hidden) as (hidden)"],
  ["one that is quoted with escapes", ['two"words\\'], 'Invalid value: "two\\"words\\\\"', 'Invalid value: "(hidden)"'],
  ["a URL's password", ["postgres://app:hunter2@db"], "password hunter2 failed", "password (hidden) failed"],
] as const)("hides %s", ([, secrets, text, expected]) => {
  const redactor = new Redactor();
  for (const secret of secrets) redactor.conceal(secret);
  expect(redactor.redact(text)).toBe(expected);
});
