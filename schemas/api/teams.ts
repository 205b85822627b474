import * as z from "zod";
import type { Right } from "../kinds/settings/teams.ts";

/** What a route is about, which tells the check where to find the labels. */
export type Subject =
  // A request is refused unless the caller has the right there.
  | "anything"
  | "resource"
  | "spec"
  | "restore"
  | "backup"
  | "kubeconfig"
  | "revocation"
  | "sweep"
  | "join"
  | "credential"
  | "operation"
  | "rollout"
  | "previews"
  // A list loses the items on which the caller lacks it.
  | "resources"
  | "history"
  | "access"
  | "backups"
  | "rollouts"
  | "secrets"
  | "credentials";

/** `anyone` also lets in a role that is in no team. */
export type TeamRule = readonly [right: Right, on: Subject] | "anyone";

export const identitySchema = z.object({
  /** The ARN that signed the request, or an embedded service's user. */
  caller: z.string(),
  teams: z.array(
    z.object({
      name: z.string(),
      grants: z.array(
        z.object({
          may: z.array(z.string()),
          where: z.string().optional(),
          namespaces: z.array(z.string()).optional(),
        }),
      ),
      credentials: z.array(z.string()).optional(),
      secrets: z.array(z.string()).optional(),
    }),
  ),
});
export type Identity = z.infer<typeof identitySchema>;
