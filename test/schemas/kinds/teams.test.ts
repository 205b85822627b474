import { describe, expect, it } from "vitest";
import { teamsOf, teamsSchema } from "../../../schemas/kinds/settings/teams.ts";

describe("a team's role", () => {
  const [IAM, STS] = ["arn:aws:iam::111122223333", "arn:aws:sts::111122223333:assumed-role"];
  it.each([
    ["role/Web", `${STS}/Web/alice`, true],
    ["role/a/path/web", `${STS}/Web/alice`, true],
    ["role/Web", `${STS}/Web2/alice`, false],
    ["role/Web", `${STS}/Other/Web`, false],
    ["role/Web", "arn:aws:sts::999922223333:assumed-role/Web/alice", false],
    ["role/Web", `${IAM}:user/Web`, false],
    ["role/Web", `${STS}/Web_0123456789abcdef/alice`, false],
    ["role/AWSReservedSSO_Web_*", `${STS}/AWSReservedSSO_Web_0123456789abcdef/alice`, true],
    ["role/AWSReservedSSO_Web_*", `${STS}/AWSReservedSSO_Web_Admin_0123456789abcdef/alice`, false],
  ])("%s is that of %s: %s", (role, caller, expected) => {
    const teams = teamsSchema.parse([{ name: "web", roles: [`${IAM}:${role}`], grants: [] }]);
    expect(teamsOf(caller, teams).length > 0).toBe(expected);
  });

  it.each([`${IAM}:user/bob`, `${IAM}:role/*`, `${IAM}:role/Web_*`, `${STS}/Web/alice`])("cannot be %s", (role) => {
    expect(teamsSchema.safeParse([{ name: "web", roles: [role], grants: [] }]).success).toBe(false);
  });
});
