import { describe, expect, it } from "vitest";
import { LIMITS } from "../../../schemas/api/limits.ts";
import { valueAt } from "../../../schemas/values/path.ts";
import { OVERSIZED, OVERSIZED_ENV } from "./oversized.ts";
import { K0SCTL, problemsIn, resourceIn } from "./reading.ts";

const range = (length: number): number[] => [...Array(length).keys()];
const withConfig = (yaml: string): string => `${K0SCTL}  k0s:\n    config: ${yaml}\n`;

function fleetOf(hosts: number): string {
  const worker = (index: number): string =>
    `  - { role: worker, installFlags: *flags, ssh: { <<: *ssh, address: node-${index}.example.com } }\n`;
  const controller = `${K0SCTL.replace("ssh:", "ssh: &ssh")}      user: ops\n    installFlags: &flags [--debug]\n`;
  return (
    controller +
    range(hosts - 1)
      .map(worker)
      .join("")
  );
}

describe("limits", () => {
  it("allow the most hosts, sharing anchors", () => {
    const hosts = valueAt(resourceIn(fleetOf(LIMITS.hosts)), ["spec", "hosts"]);
    expect(hosts).toHaveLength(LIMITS.hosts);
    expect(valueAt(hosts, [999, "ssh"])).toEqual({ address: "node-998.example.com", user: "ops", port: 22 });
  });

  it("allow the most hosts, each with fifty lines and six aliases", () => {
    const variables = range(44).map((at) => `      VARIABLE_${at}: ${at < 6 ? "*user" : "a"}\n`);
    const worker = (index: number): string =>
      `  - role: worker\n    ssh:\n      address: node-${index}.example.com\n    environment:\n${variables.join("")}`;
    const workers = range(LIMITS.hosts - 1).map(worker);
    const { spec } = resourceIn(`${K0SCTL}      user: &user ops\n${workers.join("")}`);
    expect(valueAt(spec, ["hosts"])).toHaveLength(LIMITS.hosts);
  });

  it("allow the deepest nesting", () => {
    const below = LIMITS.nestingDepth - 3;
    resourceIn(withConfig(`${"{ a: ".repeat(below)}1${" }".repeat(below)}`));
  });

  it.for(OVERSIZED)("refuse %s", ([, input, problem]) => {
    const problems = problemsIn(input(), { env: OVERSIZED_ENV });
    expect(problems).toContainEqual(expect.stringMatching(problem));
    expect(problems.length).toBeLessThanOrEqual(LIMITS.problems + 1);
  });
});
