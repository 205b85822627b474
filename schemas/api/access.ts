import * as z from "zod";
import { nameSchema } from "../kinds/fields.ts";
import { refSchema } from "../kinds/resource.ts";
import { closed, saying } from "../values/check.ts";

export const ROLES = ["view", "edit", "admin"] as const;
export type Role = (typeof ROLES)[number];
export const roleSchema = z.enum(ROLES);

/** How long a personal credential works. No API server may cut a token to less. */
export const TOKEN_SECONDS = 3600;

/** Where people's identities are kept in each cluster. */
export const ACCESS_NAMESPACE = "slipway-access";

export const namespaceSchema = nameSchema.refine(
  (name) => name !== ACCESS_NAMESPACE,
  saying("holds everyone's identities, so no role is given in it", "Name another namespace."),
);

/** What someone asks to be in a cluster. */
export interface Scope {
  role: Role;
  namespace?: string | undefined;
}

/** Starts a kubeconfig's first line, if there is something that its holder has to know. */
export const NOTICE = "# Notice: ";

export const accessSchema = z.object({
  cluster: z.string(),
  person: z.string(),
  role: roleSchema,
  namespace: z.string().optional(),
  /** Only a `token` can be revoked. The others are a vendor's credential for an hour, and the stored one. */
  via: z.enum(["token", "vendor", "break-glass"]),
  /** The user in the cluster's audit log. */
  username: z.string().optional(),
  expiresAt: z.string(),
  state: z.enum(["Active", "Revoking", "Revoked"]),
  /** Why it is still `Revoking`, if the cluster has been tried. */
  problem: z.string().optional(),
});
export type Access = z.infer<typeof accessSchema>;

export const revocationSchema = closed({
  /** A whole ARN, or the name at its end, which matches under every role. */
  person: z.string().min(1).max(2048).optional(),
  all: z.literal(true).optional(),
  cluster: refSchema.optional(),
}).refine(
  ({ person, all }) => (person === undefined) !== (all === undefined),
  saying("does not say whose access to revoke", "Give person or all, and not both."),
);
export type Revocation = z.infer<typeof revocationSchema>;
