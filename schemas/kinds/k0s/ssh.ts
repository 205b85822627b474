import { isIP } from "node:net";
import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, problemAt, rule, saying } from "../../values/check.ts";
import { isRecord } from "../../values/path.ts";
import { typoFor } from "../../values/suggest.ts";
import { flag, matching, type Secret, secretSchema } from "../fields.ts";

/** The ssh_config keywords that say where to go and as whom. */
const HONOURED = ["HostName", "User", "Port", "IdentityFile", "ProxyJump"];

/** Those that tune the ssh program or its known_hosts file. The service has its own timeouts and pinned keys. */
const WITHOUT_EFFECT = [
  ...["AddKeysToAgent", "BatchMode", "CheckHostIP", "Compression", "ConnectionAttempts", "ConnectTimeout"],
  ...["ControlMaster", "ControlPath", "ControlPersist", "GlobalKnownHostsFile", "HashKnownHosts", "IdentitiesOnly"],
  ...["LogLevel", "RequestTTY", "ServerAliveCountMax", "ServerAliveInterval", "StrictHostKeyChecking"],
  ...["TCPKeepAlive", "UpdateHostKeys", "UserKnownHostsFile"],
];

const ACCEPTED = new Set([...HONOURED, ...WITHOUT_EFFECT].map((name) => name.toLowerCase()));

export const sshOptionsSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).check(
  rule((options) =>
    Object.keys(isRecord(options) ? options : {})
      .filter((name) => !ACCEPTED.has(name.toLowerCase()))
      .map(explainOption),
  ),
);
export type SshOptions = z.infer<typeof sshOptionsSchema>;

function explainOption(name: string): FieldProblem {
  const meant = typoFor(name, [...HONOURED, ...WITHOUT_EFFECT]);
  if (meant) return { path: [name], message: "is not a known option", remedy: `Did you mean "${meant}"?` };
  return {
    path: [name],
    message: "cannot be honoured, because Slipway does not run the ssh program",
    remedy: `Remove it. These options are acted on: ${HONOURED.join(", ")}.`,
  };
}

export const HOST_NAME = /^[A-Za-z0-9_]([\w.-]{0,251}[A-Za-z0-9_.])?$/;
export const MOST_BASTIONS = 8;

export interface SshSpec {
  address: string;
  port: number;
  user: string;
  keyPath?: string | undefined;
  key?: Secret | undefined;
  passphrase?: Secret | undefined;
  serviceKey?: boolean | undefined;
  /** The ID of the key that Slipway has made for a cluster's machines. No file has it. */
  clusterKey?: string | undefined;
  agent?: boolean | undefined;
  hostKey?: string | undefined;
  options?: SshOptions | undefined;
  bastion?: SshSpec | undefined;
}

/** Before its defaults are filled in. */
export interface WrittenSsh extends Omit<SshSpec, "port" | "user" | "bastion" | "clusterKey"> {
  port?: number | undefined;
  user?: string | undefined;
  bastion?: WrittenSsh | undefined;
}

export const address = z
  .string()
  .refine(
    (text) => isIP(text) !== 0 || HOST_NAME.test(text),
    saying("is not a host name or an IP address", "Give the address alone; the port and the user have own fields."),
  );
export const port = z.int().min(1).max(65_535);
const user = matching(/^[^\s\p{Cc}]+$/u, "is not a user name", "Use a name without spaces.");
export const path = z.string().min(1).optional();
const options = sshOptionsSchema
  .optional()
  .describe("ssh_config options. HostName, User, Port, IdentityFile and ProxyJump are acted on.");
const tooDeep = z
  .unknown()
  .refine(() => false, saying(`is more than ${MOST_BASTIONS} bastions deep`, "Use a shorter way."))
  .pipe(z.never()) as z.ZodType<never, WrittenSsh>;

function loginShape(isBastion: boolean) {
  return {
    address: address.describe(
      isBastion
        ? "The bastion's host name or IP address."
        : "A host name or an IP address. With the port, it is the host's identity.",
    ),
    port: port.default(22).describe(isBastion ? "The bastion's SSH port." : "The SSH port."),
    user: user
      .default("root")
      .describe(
        isBastion ? "Who logs in to the bastion." : "Who logs in: root, or a user with sudo or doas and no password.",
      ),
    keyPath: path.describe("A private key on your machine, which apply sends to the service."),
    key: secretSchema.optional().describe("The private key itself, or { secretRef: NAME }."),
    passphrase: secretSchema.optional().describe("The key's passphrase, or { secretRef: NAME }."),
    serviceKey: flag.describe("Logs in with the service's own key. See: slipway ssh-key"),
    agent: flag.describe("Also tries the keys in the SSH agent of an embedded service."),
    hostKey: matching(
      /^[\w@.-]+ [A-Za-z0-9+/]+=*( .*)?$/,
      "is not an SSH public key",
      'Give the type and the key, as in "ssh-ed25519 AAAA...".',
    )
      .optional()
      .describe(
        'The host\'s public key, as in "ssh-ed25519 AAAA...". Without it, the first apply pins the one it sees.',
      ),
    options,
  };
}

const [hostShape, bastionShape] = [loginShape(false), loginShape(true)];

export function sshSchema(bastionsLeft: number): z.ZodType<SshSpec, WrittenSsh> {
  return closed({
    ...(bastionsLeft < MOST_BASTIONS ? bastionShape : hostShape),
    bastion: (bastionsLeft > 0 ? sshSchema(bastionsLeft - 1) : tooDeep)
      .optional()
      .describe("The host to go through, which may have a bastion of its own."),
  }).check(rule(checkKeys));
}

function checkKeys(ssh: unknown): FieldProblem[] {
  return isRecord(ssh) ? onlyOneOf(["key", "keyPath", "serviceKey"].filter((field) => ssh[field])) : [];
}

/** Refuses all but the first of the fields that are given. */
export function onlyOneOf([first, ...others]: string[]): FieldProblem[] {
  return others.map((field) =>
    problemAt([field], `cannot be used together with ${first}`, "Keep only one of the two."),
  );
}

export const openSshSchema = closed({
  address: address.describe("A host name, an IP address, or an alias in your SSH config."),
  port: port.optional().describe("The SSH port, in place of the config's."),
  user: user.optional().describe("Who logs in, in place of the config's user."),
  keyPath: path.describe("A private key on your machine, which apply sends to the service."),
  configPath: path.describe("The SSH config to read. Default: ~/.ssh/config."),
  options,
  disableMultiplexing: flag.describe("k0sctl's setting for the ssh program, which Slipway does not run."),
});
