import { expect, it } from "vitest";
import { isNamedBy, newIdentityName } from "../../../lambdas/engine/access/names.ts";

const SSO = "arn:aws:sts::111122223333:assumed-role/AWSReservedSSO_Dev_0a1b/Ada+ops@example.com";

it.each([
  [SSO, "ada-ops-example-com.awsreservedsso-dev-0a1b.edit"],
  ["arn:aws-cn:iam::111122223333:user/teams/web/_bob_", "bob.edit"],
  ["arn:aws:iam::111122223333:root", "root.edit"],
  ["arn:aws:sts::111122223333:federated-user/carol", "carol.edit"],
  ["CORP\\dan", "corp-dan.edit"],
  ["李", "edit"],
  [`${"e".repeat(63)}.long`, `${"e".repeat(63)}.edit`],
])("names the identity of %s like %s", (person, start) => {
  expect(newIdentityName(person, "edit").replace(/\.[0-9a-f]{12}$/, "")).toBe(start);
});

it.each([
  [SSO, true],
  ["ada+ops@EXAMPLE.com", true],
  ["ada", false],
  ["AWSReservedSSO_Dev_0a1b", false],
  [SSO.replace("1111", "9999"), false],
])("takes %s for that person: %s", (text, isMeant) => {
  expect(isNamedBy(SSO, text)).toBe(isMeant);
});
