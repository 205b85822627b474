import { execFile } from "node:child_process";
import { readFile, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, sep } from "node:path";
import { promisify } from "node:util";
import { LIMITS } from "../schemas/api/limits.ts";
import { COMMIT_HASH, type Reason } from "../schemas/api/reason.ts";
import { parseJson } from "../schemas/values/json.ts";
import { valueAt } from "../schemas/values/path.ts";
import type { ApiClient } from "./api.ts";
import { ClientError } from "./errors.ts";

export interface ReasonOptions {
  /** In place of the commit's subject. */
  message?: string | undefined;
  /** The files and folders that the change comes from. `-` stands for whatever the current folder has generated. */
  file?: string[] | undefined;
  /** Going ahead of a window needs a message of its own. */
  now?: boolean | undefined;
}

const GIT_TIMEOUT_MS = 5000;

/** The same client, whose changes carry the message and the commit. */
export async function withReason<Client extends { api: ApiClient; env?: NodeJS.ProcessEnv }>(
  client: Client,
  options: ReasonOptions,
): Promise<Client> {
  if (options.now && !options.message?.trim()) {
    throw new ClientError(
      "InvalidArguments",
      "Going ahead of a window needs a reason.",
      'Give one, as in: --now -m "Patch for the outage"',
    );
  }
  return { ...client, api: client.api.withReason(await findReason(options, client.env ?? process.env)) };
}

/** A change that comes from no file, such as a rollback, has nothing to do with the last commit's subject. */
export async function findReason({ message, file = [] }: ReasonOptions, env: NodeJS.ProcessEnv): Promise<Reason> {
  const found = (await fromCheckouts(file, env).catch(() => undefined)) ?? (await fromCi(env));
  const subject = file.length > 0 ? found?.message : undefined;
  return { ...found, message: shortened(message ?? subject ?? "") || undefined };
}

/** Only a repository that tracks one of the files counts: any folder may lie inside another, such as a home folder's. */
async function fromCheckouts(given: string[], env: NodeJS.ProcessEnv): Promise<Reason | undefined> {
  const files = await Promise.all(given.filter((path) => path !== "-").map((path) => realpath(path)));
  const folders = await Promise.all(
    files.map(async (path) => ((await stat(path)).isDirectory() ? path : dirname(path))),
  );
  for (const cwd of new Set(given.includes("-") && files.length === 0 ? ["."] : folders)) {
    // Without git, a repository or a commit there is nothing to record, and that must not stop a change.
    const found = await fromCheckout(cwd, files, env).catch(() => undefined);
    if (found) return found;
  }
  return undefined;
}

async function fromCheckout(cwd: string, all: string[], env: NodeJS.ProcessEnv): Promise<Reason | undefined> {
  const git = async (...args: string[]): Promise<string> => {
    // No lock is taken from the user's own git, and no monitor that the repository names is started.
    const quietly = ["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"];
    const options = { cwd, env, timeout: GIT_TIMEOUT_MS, maxBuffer: Infinity };
    return (await promisify(execFile)("git", [...quietly, ...args], options)).stdout.trim();
  };

  const top = await realpath(await git("rev-parse", "--show-toplevel"));
  const files = all.filter((path) => path === top || path.startsWith(top + sep));
  if (!(await git("ls-files", "--", ...files))) return undefined;
  if (all.length === 0 && top === (await realpath(homedir()))) return undefined;
  const [head, changed, untracked] = await Promise.all([
    git("log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%s"),
    git("status", "--porcelain", "--untracked-files=no"),
    // Elsewhere, untracked files are a job's own, such as a saved plan.
    files.length > 0 && git("ls-files", "--others", "--exclude-standard", "--", ...files),
  ]);
  const [commit, message] = head.split("\n");
  return { message, commit, isDirty: Boolean(changed || untracked) || files.length < all.length };
}

async function fromCi(env: NodeJS.ProcessEnv): Promise<Reason | undefined> {
  const commit = env.GITHUB_SHA || env.CI_COMMIT_SHA || "";
  if (!COMMIT_HASH.test(commit)) return undefined;
  const event = parseJson(await readFile(env.GITHUB_EVENT_PATH ?? "", "utf8").catch(() => ""));
  const text =
    env.CI_COMMIT_TITLE ?? valueAt(event, ["head_commit", "message"]) ?? valueAt(event, ["pull_request", "title"]);
  return { commit, message: typeof text === "string" ? text.split("\n")[0] : undefined };
}

/** On one line, and cut between characters. */
function shortened(text: string): string {
  const bytes = Buffer.from(text.replace(/\s+/g, " ").trim());
  if (bytes.length <= LIMITS.messageBytes) return bytes.toString();
  const start = bytes.subarray(0, LIMITS.messageBytes - Buffer.byteLength("…"));
  return `${new TextDecoder().decode(start, { stream: true })}…`;
}
