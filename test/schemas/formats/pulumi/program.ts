import { expect } from "vitest";
import { read } from "../reading.ts";

/** The resources of a valid program, which is given as `{ key: [type, properties] }`. */
export function translate(resources: Record<string, [type: string, properties: object]>) {
  const declared = Object.entries(resources).map(([key, [type, properties]]) => [key, { type, properties }]);
  const reading = read(JSON.stringify({ resources: Object.fromEntries(declared) }));
  expect(reading.problems).toEqual([]);
  return reading.resources.map(({ resource }) => resource);
}

/** The first half of each `[in Pulumi, at the provider]`. */
export const inPulumi = (fields: Record<string, unknown[]>) =>
  Object.fromEntries(Object.entries(fields).map(([name, [value]]) => [name, value]));
