import type { Settings } from "../../../schemas/kinds/settings/kind.ts";

// A caller chooses the last part of an assumed role's ARN, so most ARNs do not say who is calling.

type Roles = Pick<Settings, "personalRoles" | "pipelineRoles">;

/** Names can be compared only within one directory: a person may have one in each. */
interface Person {
  directory: string;
  name: string;
}

const USER = /^arn:aws[\w-]*:iam::(?<account>\d{12}):user\/(.+\/)?(?<name>[^/]+)$/;
const SESSION = /^arn:aws[\w-]*:sts::(?<account>\d{12}):assumed-role\/(?<role>[^/]+)\/(?<name>[^/]+)$/;
/** IAM lets nobody else name a role like this. */
const IDENTITY_CENTER = "AWSReservedSSO_";

/** A session's ARN lacks its role's path. */
export function hasRoleIn(roles: string[] = [], caller: string): boolean {
  const { account, role } = SESSION.exec(caller)?.groups ?? {};
  return roles.some((arn) => arn.includes(`::${account}:role/`) && arn.endsWith(`/${role}`));
}

export function personOf(caller: string, { personalRoles }: Roles): Person | undefined {
  const { account, role, name } = (USER.exec(caller) ?? SESSION.exec(caller))?.groups ?? {};
  if (account === undefined || name === undefined) return undefined;
  if (role?.startsWith(IDENTITY_CENTER)) return { directory: `Identity Center ${account}`, name: name.toLowerCase() };
  const isUser = role === undefined || hasRoleIn(personalRoles, caller);
  return isUser ? { directory: `IAM ${account}`, name: name.toLowerCase() } : undefined;
}

export const WHO_COUNTS =
  "A person is an IAM user, a user of Identity Center, or a session of one of the settings' personalRoles.";

/** Why the approver is no second person, unless they are one. */
export function whyNoSecondPerson(
  approver: string,
  submitters: string[] = [],
  roles: Roles,
): { message: string; remedy: string } | undefined {
  const second = personOf(approver, roles);
  if (second === undefined) {
    return { message: `${approver} does not say which person is approving.`, remedy: WHO_COUNTS };
  }
  // The change is that of the first who can be told from the approver. Sending it again makes it nobody else's.
  const first = submitters.find(
    (each) => hasRoleIn(roles.pipelineRoles, each) || personOf(each, roles)?.directory === second.directory,
  );
  if (first !== undefined) {
    const isSame = personOf(first, roles)?.name === second.name;
    return isSame ? { message: `${approver} has submitted it.`, remedy: "Have someone else approve it." } : undefined;
  }
  return {
    message: `It cannot be told that ${approver} is someone other than ${submitters.join(", ") || "its submitter"}.`,
    remedy: `Have it submitted again by a person who signs in the same way as the approver. ${WHO_COUNTS}`,
  };
}
