import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** A closed port: what a test does not point at a server of its own reaches nothing. */
export const NOWHERE = "http://127.0.0.1:1";

interface Options {
  env?: Record<string, string | undefined>;
  stdin?: string | Buffer;
  cwd?: string;
  /** A line of `sh` that runs the CLI as `"$@"`, such as under a limit. */
  shell?: string;
}

/** Starts the built CLI with none of this machine's settings. */
export function spawnCli(args: string[], { env, stdin, cwd, shell }: Options = {}) {
  const aws = Object.entries(process.env).filter(([name]) => name.startsWith("AWS_"));
  const [command, ...words] = [...(shell ? ["sh", "-c", shell, "sh"] : []), process.execPath, CLI, ...args];
  const child = spawn(command!, words, {
    cwd,
    env: {
      ...Object.fromEntries(aws),
      PATH: process.env.PATH,
      HOME: env?.SLIPWAY_HOME ?? "/nonexistent",
      DIGITALOCEAN_API_URL: NOWHERE,
      CPLN_ENDPOINT: NOWHERE,
      HETZNER_API_URL: NOWHERE,
      K0S_RELEASES_URL: NOWHERE,
      K0S_CHANNELS_URL: NOWHERE,
      ...env,
    },
  });
  child.stdin.on("error", () => {}).end(stdin);
  return child;
}

export async function runCli(args: string[], options: Options = {}) {
  const child = spawnCli(args, options);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { code: code as number, stdout, stderr };
}
