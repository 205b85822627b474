import { expect, it } from "vitest";
import { errorFor } from "../../../lambdas/vendors/kubernetes/errors.ts";

const wordsFor = (message: string) => errorFor(422, JSON.stringify({ message }), undefined).words;

it.each([
  ['Invalid value: "a b": no', 'Invalid value: "a b": no'],
  [`Invalid value: "${'se\\"cret '.repeat(200)}": no`, "Invalid value: …: no"],
  [`${"a ".repeat(245)}"the whole secret" ${"b ".repeat(500)}why`, `${"a ".repeat(245)}… ${"b ".repeat(248)}why`],
])("quotes a value whole or not at all (%#)", (message, words) => {
  expect(wordsFor(message)).toBe(words);
});
