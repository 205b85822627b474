import * as z from "zod";
import { closed, saying } from "../../values/check.ts";
import { matching, nameSchema } from "../fields.ts";
import { entries, MOST_ENTRIES, selects, where } from "./fields.ts";

const RIGHTS = ["view", "plan", "operate", "approve", "enter:view", "enter:edit", "enter:admin"] as const;
/** One to enter may be for a single namespace. */
export type Right = (typeof RIGHTS)[number] | `enter:${string} in ${string}`;

/** Besides `view`, which every right includes. */
const INCLUDED: Partial<Record<Right, Right[]>> = {
  operate: ["plan"],
  "enter:edit": ["enter:view"],
  "enter:admin": ["enter:view", "enter:edit"],
};

const ROLE = /^arn:([\w-]+):iam::(\d{12}):role\/(?:[^\s*]+\/)?([\w+=,.@-]{1,64}|AWSReservedSSO_[\w+=,.@-]+_\*)$/;
const SESSION = /^arn:([\w-]+):sts::(\d{12}):assumed-role\/([^/]+)\/[^/]+$/;

const roleSchema = matching(
  ROLE,
  "is not the ARN of an IAM role",
  "Write it like arn:aws:iam::111122223333:role/Developers. Only an Identity Center role's suffix may be a *.",
);

const grantSchema = closed({
  may: z.array(z.enum(RIGHTS)).min(1).describe("What the team may do. Each right includes view."),
  where,
  namespaces: z
    .array(nameSchema)
    .min(1)
    .max(MOST_ENTRIES)
    .optional()
    .describe("Limits the rights to enter to these namespaces."),
}).refine(
  ({ may, namespaces }) => !namespaces || may.every((right) => right === "view" || right.startsWith("enter:")),
  {
    ...saying("limits only the rights to enter", "Move plan, operate and approve to a grant of their own."),
    path: ["namespaces"],
  },
);
type TeamGrant = z.infer<typeof grantSchema>;

const credentialSchema = matching(
  /^[a-z]+\/[a-z0-9-]{1,63}$/,
  "does not name a credential",
  "Write it like digitalocean/default.",
);

const secretSchema = nameSchema.refine(
  (name) => !name.startsWith("inline-"),
  saying("is a secret that arrived inside a spec", "Name one that was stored with: slipway secret set NAME"),
);

const teamSchema = closed({
  name: nameSchema.describe("The team's name."),
  roles: z.array(roleSchema).min(1).max(MOST_ENTRIES).describe("The ARNs of its IAM roles."),
  grants: z.array(grantSchema).max(MOST_ENTRIES).describe("What it may do, and to which resources."),
  credentials: entries(credentialSchema, "The credentials that its specs may use, such as digitalocean/default."),
  secrets: entries(secretSchema, "The stored secrets that its specs may name."),
});
export type Team = z.infer<typeof teamSchema>;

export const teamsSchema = entries(teamSchema, "Who may touch what.").refine(
  (teams = []) => new Set(teams.map(({ name }) => name)).size === teams.length,
  saying("has two teams of one name", "Give each team a name of its own."),
);

/** AWS vouches for a session's account and role. Its ARN drops the role's path, and IAM's names ignore case. */
export function teamsOf(caller: string, teams: Team[] = []): Team[] {
  const session = SESSION.exec(caller)?.slice(1).join(":").toLowerCase();
  if (session === undefined) return [];
  const names = [session, session.replace(/_[0-9a-f]{16}$/, "_*")];
  const isCallers = (role: string): boolean => names.includes(ROLE.exec(role)?.slice(1).join(":").toLowerCase() ?? "");
  return teams.filter(({ roles }) => roles.some(isCallers));
}

export function rightToEnter(role: "view" | "edit" | "admin", namespace: string | undefined): Right {
  return namespace === undefined ? `enter:${role}` : `enter:${role} in ${namespace}`;
}

/** All that a grant gives, with what that includes. */
export function rightsOf({ may, namespaces }: TeamGrant): Right[] {
  const rights = may.flatMap((right) => [right, ...(INCLUDED[right] ?? [])]).filter((right) => right !== "view");
  return ["view", ...(namespaces?.flatMap((name) => rights.map((right) => `${right} in ${name}` as Right)) ?? rights)];
}

export function includes(grant: TeamGrant, right: Right): boolean {
  return rightsOf(grant).some((held) => right === held || right.startsWith(`${held} in `));
}

export function gives({ grants }: Team, right: Right, labels: Record<string, string>): boolean {
  return grants.some((grant) => includes(grant, right) && selects(grant, labels));
}
