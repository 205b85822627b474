import { isIP } from "node:net";
import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, rule, saying } from "../../values/check.ts";
import { isRecord } from "../../values/path.ts";
import { matching, type Secret, secretSchema } from "../fields.ts";
import { type SshOptions, sshOptionsSchema } from "./ssh-options.ts";

export const HOST_NAME = /^[A-Za-z0-9_]([\w.-]{0,251}[A-Za-z0-9_.])?$/;
export const MOST_BASTIONS = 8;

export interface SshSpec {
  address: string;
  port: number;
  user: string;
  keyPath?: string | undefined;
  key?: Secret | undefined;
  passphrase?: Secret | undefined;
  /** Logs in with the service's own key. */
  serviceKey?: boolean | undefined;
  /** Also tries the keys in the SSH agent of an embedded service. */
  agent?: boolean | undefined;
  hostKey?: string | undefined;
  options?: SshOptions | undefined;
  bastion?: SshSpec | undefined;
}

export const address = z
  .string()
  .refine(
    (text) => isIP(text) !== 0 || HOST_NAME.test(text),
    saying("is not a host name or an IP address", "Give the address alone; the port and the user have own fields."),
  );
export const port = z.int().min(1).max(65_535);
export const user = matching(/^[^\s\p{Cc}]+$/u, "is not a user name", "Use a name without spaces.");
export const path = z.string().min(1).optional();
const tooDeep = z
  .unknown()
  .refine(() => false, saying(`is more than ${MOST_BASTIONS} bastions deep`, "Use a shorter way."))
  .pipe(z.never());

export function sshSchema(bastionsLeft: number): z.ZodType<SshSpec> {
  return closed({
    address,
    port: port.default(22),
    user: user.default("root"),
    keyPath: path,
    key: secretSchema.optional(),
    passphrase: secretSchema.optional(),
    serviceKey: z.boolean().optional(),
    agent: z.boolean().optional(),
    hostKey: matching(
      /^[\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$/,
      "is not an SSH public key",
      'Give the type and the key, as in "ssh-ed25519 AAAA...".',
    ).optional(),
    options: sshOptionsSchema.optional(),
    bastion: (bastionsLeft > 0 ? sshSchema(bastionsLeft - 1) : tooDeep).optional(),
  }).check(rule(checkKeys));
}

function checkKeys(ssh: unknown): FieldProblem[] {
  return isRecord(ssh) ? onlyOneOf(["key", "keyPath", "serviceKey"].filter((field) => ssh[field])) : [];
}

/** Refuses all but the first of the fields that are given. */
export function onlyOneOf([first, ...others]: string[]): FieldProblem[] {
  return others.map((field) => ({
    path: [field],
    message: `cannot be used together with ${first}`,
    remedy: "Keep only one of the two.",
  }));
}

export const openSshSchema = closed({
  /** May be an alias in the SSH config. */
  address,
  port: port.optional(),
  user: user.optional(),
  keyPath: path,
  configPath: path,
  options: sshOptionsSchema.optional(),
  disableMultiplexing: z.boolean().optional(),
});
export type OpenSshSpec = z.infer<typeof openSshSchema>;
