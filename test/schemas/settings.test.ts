import { describe, expect, it } from "vitest";
import { checkResource } from "../../schemas/kinds/resource.ts";
import { openingOf } from "../../schemas/kinds/settings/windows.ts";
import { formatPath } from "../../schemas/values/path.ts";
import { aSettings } from "../support/settings.ts";

function problemsOf(resource: object) {
  const checked = checkResource(resource);
  return checked.ok ? [] : checked.problems.map(({ path, message }) => `${formatPath(path)} ${message}`);
}

const rule = (require: string, rest?: object) => ({ name: "r", require, message: "No.", ...rest });

it.each([
  [
    { rules: [rule("spec.ha ==")] },
    "rules[0].require is not valid CEL at its line 1, column 11: Unexpected token: EOF",
  ],
  [
    { rules: [rule("spec.ha &&\n  spce.ha")] },
    "rules[0].require is not valid CEL at its line 2, column 3: Unknown variable",
  ],
  [
    { rules: [rule("size(plan.action) == 0")] },
    "rules[0].require is not valid CEL at its line 1, column 11: No such key",
  ],
  [{ rules: [rule("1 + 1")] }, "rules[0].require gives int, not true or false"],
  [{ rules: [rule("true", { kind: "dkos" })] }, "rules[0].kind is no kind"],
  [{ rules: [rule("true", { kind: "settings" })] }, "rules[0].kind is no kind"],
  [{ rules: [rule("true"), rule("false")] }, "rules[1].name is that of an earlier rule"],
  [{ rules: [rule("true", { where: "env==prod=" })] }, "rules[0].where is not a label selector"],
  [{ windows: [{ opens: "0 0 30 2 *", for: "1h" }] }, "windows[0].opens is no cron expression that ever comes due"],
  [{ windows: [{ opens: "0 0 2 * * SAT", for: "1h" }] }, "windows[0].opens is no cron"],
  [{ windows: [{ opens: "2040-01-01T00:00:00", for: "1h" }] }, "windows[0].opens is no cron"],
  [{ windows: [{ opens: "0 2 * * SAT" }] }, "windows[0].for is required"],
  [{ windows: [{ opens: "0 2 * * SAT", for: "5m" }] }, "windows[0].for is out of range"],
  [{ windows: [{ opens: "0 2 * * SAT", for: "1h", timeZone: "Berlin" }] }, "windows[0].timeZone is not a time zone"],
  [{ windows: [{ opens: "maintenancePolicy", for: "1h" }] }, "windows[0].for comes from the cluster's"],
  [{ approvals: [{ from: "safe" }] }, 'approvals[0].from cannot be "safe"'],
  [{ pipelineRoles: ["arn:aws:sts::111122223333:assumed-role/Deploy/x"] }, "pipelineRoles[0] is not the ARN"],
])("refuses %j", (spec, problem) => {
  expect(problemsOf(aSettings(spec))).toEqual([expect.stringContaining(`spec.${problem}`)]);
});

it("has only one name", () => {
  expect(problemsOf({ ...aSettings({}), metadata: { name: "other" } })).toEqual(["metadata.name is not default"]);
});

describe("a window", () => {
  // In 2027, Berlin's clocks skip 02:00 to 03:00 on 28 March, and repeat it on 31 October. Both are Sundays.
  it.each([
    ["in winter", "0 2 * * SAT", "4h", "2027-03-22T00:00Z", "2027-03-27T01:00Z"],
    ["in summer", "0 2 * * SAT", "4h", "2027-03-27T05:00Z", "2027-04-03T00:00Z"],
    ["in winter again", "0 2 * * SAT", "4h", "2027-10-30T04:00Z", "2027-11-06T01:00Z"],
    ["to its last minute", "0 2 * * SAT", "4h", "2027-03-27T04:59Z", "open"],
    ["when its time is skipped", "30 2 * * SUN", "1h", "2027-03-27T12:00Z", "2027-03-28T01:00Z"],
    ["for as long as ever then", "30 2 * * SUN", "1h", "2027-03-28T01:59Z", "open"],
    ["and no longer", "30 2 * * SUN", "1h", "2027-03-28T02:00Z", "2027-04-04T00:30Z"],
    ["the first time that its time comes", "30 2 * * SUN", "30m", "2027-10-31T00:45Z", "open"],
    ["and not the second", "30 2 * * SUN", "30m", "2027-10-31T01:45Z", "2027-11-07T01:30Z"],
    ["across the short night", "0 23 * * SAT", "6h", "2027-03-28T03:59Z", "open"],
    ["across the long night", "0 23 * * SAT", "6h", "2027-10-31T02:59Z", "open"],
    ["and no longer then", "0 23 * * SAT", "6h", "2027-10-31T03:00Z", "2027-11-06T22:00Z"],
  ])("opens %s", (_, opens, length, time, expected) => {
    const opening = openingOf({ opens, for: length, timeZone: "Europe/Berlin" }, Date.parse(time));
    expect(opening <= Date.parse(time) ? "open" : new Date(opening).toISOString().replace(":00.000", "")).toBe(
      expected,
    );
  });
});
