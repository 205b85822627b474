import { existsSync, readFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import SSHConfig from "ssh-config";
import { globSync } from "tinyglobby";
import { MOST_BASTIONS, type SshSpec } from "../../schemas/kinds/k0s/ssh.ts";
import { whyUnreadable } from "./errors.ts";
import { expandHome, unusable } from "./reading.ts";

/** As in OpenSSH. */
const DEEPEST_INCLUDE = 16;

/** What applies to one host, by keyword in lower case. */
type SshSettings = Record<string, string[] | undefined>;

/** An ssh_config file. It runs no command, since a spec may choose the file. */
export class SshConfig {
  /** It has a `Match exec` block, which is taken not to match. */
  readonly hasMatchExec: boolean;
  readonly #parsed: SSHConfig;

  /** Without a path, the user's own, which need not exist. */
  constructor(path: string | undefined) {
    const lines = linesOf(path ?? join(homedir(), ".ssh", "config"), { mayBeMissing: path === undefined });
    this.hasMatchExec = lines.some((line) => /^\s*match\b.*\bexec\b/i.test(line));
    const text = lines
      // The library would run nslookup for these, and knows two keywords only in this spelling.
      .filter((line) => !/^\s*canonicaldomains\b/i.test(line))
      .map((line) => line.replace(/^\s*hostname\b/i, "HostName").replace(/^\s*user\b/i, "User"))
      .join("\n");
    try {
      this.#parsed = SSHConfig.parse(text);
    } catch {
      // The parser's message would quote the file.
      throw unusable(`${path ?? "~/.ssh/config"} is not an SSH config`, "Check it with: ssh -G HOST");
    }
  }

  settingsFor(alias: string, user: string | undefined): SshSettings {
    const found = this.#parsed.compute(
      { Host: alias, ...(user && { User: user }) },
      { ignoreCase: true, matchExec: false },
    );
    return Object.fromEntries(Object.entries(found).map(([keyword, value]) => [keyword, [value].flat()]));
  }
}

function linesOf(path: string, { mayBeMissing = false, depth = 0, section = "Host *" }): string[] {
  if (depth > DEEPEST_INCLUDE) throw unusable(`${path} includes itself`, "Remove the Include that leads back to it.");
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    if (mayBeMissing && ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return [];
    throw unusable(`${path} ${whyUnreadable(error)}`, "Check the path.");
  }
  let current = section;
  return text.split(/\r?\n/).flatMap((line) => {
    if (/^\s*(host|match)[\s=]/i.test(line)) current = line;
    const patterns = /^\s*include[\s=]+(.*)/i.exec(line)?.[1]?.match(/"[^"]*"|\S+/g);
    if (!patterns) return [line];
    const files = patterns.flatMap((pattern) =>
      globSync(expandHome(pattern.replaceAll('"', "")), {
        cwd: join(homedir(), ".ssh"),
        absolute: true,
        expandDirectories: false,
      }).sort(),
    );
    // After an included file, the block that it interrupted carries on.
    return files.flatMap((file) => [...linesOf(file, { depth: depth + 1, section: current }), current]);
  });
}

/** A hop as a file or a ProxyJump gives it. */
interface SshHop extends Omit<SshSpec, "port" | "user"> {
  port?: number | undefined;
  user?: string | undefined;
  /** The hop before it in a ProxyJump list. */
  jump?: SshHop | undefined;
}

/** Keywords that decide where a connection goes or how it logs in, with the values that switch them off. */
const CANNOT_HONOUR = { ProxyCommand: "none", CertificateFile: "none", CanonicalizeHostname: "no" };

/** Resolves a hop and its bastions. Its own fields win, then its `options`, then the SSH config. */
export function resolveRoute(hop: SshHop, config: SshConfig, depth = 0): SshSpec {
  if (depth > MOST_BASTIONS)
    throw unusable(`is more than ${MOST_BASTIONS} bastions deep`, "Look for a ProxyJump that leads back to itself.");
  const { options = {}, address: alias, jump, ...own } = hop;
  const given: SshSettings = Object.fromEntries(
    Object.entries(options).map(([keyword, value]) => [keyword.toLowerCase(), [String(value)]]),
  );
  const configured = config.settingsFor(alias, own.user ?? given.user?.[0]);
  const settings = { ...configured, ...given };
  refuseUnhonoured(alias, settings, Boolean(own.bastion ?? jump ?? given.proxyjump));

  const address = settings.hostname?.[0]?.replaceAll("%h", alias) ?? alias;
  const port = own.port ?? Number(settings.port?.[0] ?? 22);
  const user = own.user ?? settings.user?.[0] ?? userInfo().username;
  const tokens: Record<string, string> = { "%": "%", d: homedir(), h: address, n: alias, p: String(port), r: user };
  const fill = (path: string): string =>
    expandHome(path).replace(/%(.)/g, (token, name: string) =>
      name === "u" ? userInfo().username : (tokens[name] ?? token),
    );
  // Like ssh, pass over a configured file that is not there. One that the spec names has to be.
  const identity = given.identityfile?.map(fill)[0] ?? configured.identityfile?.map(fill).find(existsSync);
  const keyPath = own.key || own.serviceKey ? undefined : (own.keyPath ?? identity);

  const bastion = own.bastion ? toHop(own.bastion) : (jump ?? jumpsIn(settings.proxyjump?.[0]));
  return { ...own, address, port, user, keyPath, bastion: bastion && resolveRoute(bastion, config, depth + 1) };
}

/** An `ssh` block has its defaults filled in. So 22 counts as no port, and root as no user if `options` has one. */
export function toHop(ssh: SshSpec): SshHop {
  const namesUser = Object.keys(ssh.options ?? {}).some((keyword) => keyword.toLowerCase() === "user");
  return {
    ...ssh,
    port: ssh.port === 22 ? undefined : ssh.port,
    user: namesUser && ssh.user === "root" ? undefined : ssh.user,
  };
}

function refuseUnhonoured(alias: string, settings: SshSettings, hasOwnBastion: boolean): void {
  const keywords = Object.keys(settings);
  // Of the two ways through a proxy, ssh takes the one that it reads first.
  const jumpsFirst = keywords.find((keyword) => keyword === "proxyjump" || keyword === "proxycommand") === "proxyjump";
  for (const [keyword, off] of Object.entries(CANNOT_HONOUR)) {
    const value = settings[keyword.toLowerCase()]?.[0] ?? off;
    if (value.toLowerCase() === off || (keyword === "ProxyCommand" && (hasOwnBastion || jumpsFirst))) continue;
    throw unusable(
      `has ${keyword} set for ${alias} in the SSH config, which Slipway cannot honour`,
      `Set "${keyword} ${off}" for that host. A jump host can be given as ProxyJump or as ssh.bastion.`,
    );
  }
}

/** `[user@]host[:port]`, with commas between. The last is the nearest to the host. */
function jumpsIn(proxyJump: string | undefined): SshHop | undefined {
  if (proxyJump === undefined || proxyJump.toLowerCase() === "none") return undefined;
  return proxyJump.split(",").reduce<SshHop | undefined>((outer, jump) => {
    const [, user, bracketed, name, port] =
      /^(?:ssh:\/\/)?(?:(.+)@)?(?:\[(.+)\]|([^:@]+))(?::(\d+))?$/.exec(jump.trim()) ?? [];
    const address = bracketed ?? name;
    if (address === undefined) throw unusable(`has a ProxyJump of "${jump}"`, "Write it as [user@]host[:port].");
    return { address, user, port: port ? Number(port) : undefined, jump: outer };
  }, undefined);
}
