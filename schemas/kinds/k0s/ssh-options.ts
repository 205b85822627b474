import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { rule } from "../../values/check.ts";
import { isRecord } from "../../values/path.ts";
import { typoFor } from "../../values/suggest.ts";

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
