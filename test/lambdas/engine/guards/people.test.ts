import { expect, it } from "vitest";
import { whyNoSecondPerson } from "../../../../lambdas/engine/guards/people.ts";

const user = (name: string, account = "111122223333") => `arn:aws:iam::${account}:user/${name}`;
const session = (role: string, name: string, account = "111122223333") =>
  `arn:aws:sts::${account}:assumed-role/${role}/${name}`;
const sso = (set: string, name: string) => session(`AWSReservedSSO_${set}_0123456789abcdef`, name);
const ROLES = {
  personalRoles: ["arn:aws:iam::111122223333:role/people/Pinned"],
  pipelineRoles: ["arn:aws:iam::111122223333:role/Deploy"],
};

it.each([
  ["another IAM user", [user("ann")], user("bo"), undefined],
  ["another user of Identity Center", [sso("Ops", "ann")], sso("Ops", "bo"), undefined],
  ["another session of a personal role", [user("ann")], session("Pinned", "bo"), undefined],
  ["a person, after a pipeline", [session("Deploy", "GitHubActions")], user("ann"), undefined],
  ["one who has only sent it again", [user("ann"), user("bo")], user("bo"), undefined],
  ["one who has sent a pipeline's change again", [session("Deploy", "x1"), user("bo")], user("bo"), undefined],
  ["the first of two who sent it", [user("ann"), user("bo")], user("ann"), "has submitted it"],
  ["the same user", [user("ann")], user("ann"), "has submitted it"],
  ["the same user, moved to a path", [user("ann")], user("ops/Ann"), "has submitted it"],
  ["the same person in another permission set", [sso("Ops", "ann")], sso("Admin", "ann"), "has submitted it"],
  ["the same user in a personal role", [user("ann")], session("Pinned", "ann"), "has submitted it"],
  ["the same user, after a pipeline too", [user("ann"), session("Deploy", "x1")], user("ann"), "has submitted it"],
  ["a session with a name of its own choice", [session("Ops", "ann")], session("Ops", "bo"), "does not say"],
  ["a session of another role", [user("ann")], session("Approvers", "bo"), "does not say"],
  ["a personal role's namesake elsewhere", [user("ann")], session("Pinned", "bo", "444455556666"), "does not say"],
  ["a pipeline", [user("ann")], session("Deploy", "bo"), "does not say"],
  ["the root user", [user("ann")], "arn:aws:iam::111122223333:root", "does not say"],
  ["the user of an embedded service", ["ann"], "bo", "does not say"],
  ["a person, after a session that anyone may have", [session("Ops", "ann")], user("bo"), "cannot be told"],
  ["a person from another directory", [user("ann")], sso("Ops", "ann.smith"), "cannot be told"],
  ["a user of another account", [user("ann")], user("bo", "444455556666"), "cannot be told"],
  ["a person, after a submitter who is not on record", undefined, user("bo"), "cannot be told"],
])("judges as a second person %s", (_, submitters, approver, why) => {
  expect(whyNoSecondPerson(approver, submitters, ROLES)?.message).toEqual(why && expect.stringContaining(why));
});
