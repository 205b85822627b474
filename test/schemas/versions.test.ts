import { expect, it } from "vitest";
import { secondsIn } from "../../schemas/values/duration.ts";
import { compareVersions, isBelow } from "../../schemas/values/version.ts";

it.for([
  ["1.9.0", "1.10.0"],
  ["1.33.1-do.9", "1.33.1-do.10"],
  ["1.33.9-do.2", "1.33.10-do.0"],
  ["1.32.13-do.1", "1.33"],
  ["1.9", "1.10"],
  ["v1.34.3+k0s.9", "v1.34.3+k0s.10"],
  ["1.34.2+k0s.1", "v1.34.3+k0s.0"],
  ["v1.34.0-rc.1+k0s.1", "v1.34.0+k0s.0"],
  ["v1.34.0-0", "v1.34.0-alpha.1+k0s.0"],
] as const)("puts %s below %s", ([lower, higher]) => {
  expect(isBelow(lower, higher)).toBe(true);
  expect(compareVersions(higher, lower)).toBeGreaterThan(0);
});

it.for([
  ["1.33", "1.33.0-do.0"],
  ["1.33", "1.33.5-do.1"],
  ["1.34.3", "v1.34.3+k0s.1"],
  ["latest", "1.33.5-do.1"],
  [undefined, "1.33.5"],
] as const)("puts neither of %s and %s below the other", ([one, other]) => {
  expect([isBelow(one, other), isBelow(other, one)]).toEqual([false, false]);
});

it.for([
  ["0", 0],
  ["500ms", 0.5],
  ["1.5m", 90],
  ["10m0s", 600],
  ["1d2h3m4s", 93_784],
] as const)("reads %s as %d seconds", ([duration, seconds]) => {
  expect(secondsIn(duration)).toBe(seconds);
});
