import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import SSHConfig from "ssh-config";
import { globSync } from "tinyglobby";
import { whyUnreadable } from "./errors.ts";
import { expandHome, unusable } from "./reading.ts";

/** As in OpenSSH. */
const DEEPEST_INCLUDE = 16;

/** What applies to one host, by keyword in lower case. */
export type HostSettings = Record<string, string[] | undefined>;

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

  settingsFor(alias: string, user: string | undefined): HostSettings {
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
