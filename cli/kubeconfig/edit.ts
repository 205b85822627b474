import { realpath, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RetryDelays } from "../../client/backoff.ts";
import { unwritable } from "../../client/files/errors.ts";
import { makePrivateFolderFor, writePrivateFile } from "../../client/files/private-file.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { CliError } from "../errors.ts";
import { KubeconfigFile, type Section } from "./file.ts";
import { type ExecPlugin, mayReplace } from "./plugin.ts";

const WHEN_LOCKED = { longestMs: 400, totalMs: 3000 };

/**
 * Edits the files that kubectl reads. `edit` changes nothing else, for it runs twice: to learn which files it changes,
 * and again once those are locked. The others may be read-only.
 */
export async function editKubeconfigs<T>(env: NodeJS.ProcessEnv, edit: (files: KubeconfigFile[]) => T): Promise<T> {
  const locked = new Set<string>();
  try {
    for (;;) {
      const files = await Promise.all(pathsIn(env).map(KubeconfigFile.read));
      const result = edit(files);
      const changed = files.filter(({ isChanged }) => isChanged);
      const unlocked = changed.find(({ path }) => !locked.has(path));
      if (!unlocked) {
        for (const file of changed) await save(file);
        return result;
      }
      await lock(unlocked.path);
      locked.add(unlocked.path);
    }
  } finally {
    await Promise.all([...locked].map((path) => rm(lockOf(path), { force: true })));
  }
}

function pathsIn({ KUBECONFIG = "" }: NodeJS.ProcessEnv): string[] {
  const named = KUBECONFIG.split(delimiter).filter(Boolean);
  return named.length > 0 ? [...new Set(named.map((path) => resolve(path)))] : [join(homedir(), ".kube", "config")];
}

/** The same lock that kubectl takes. */
const lockOf = (path: string): string => `${path}.lock`;

async function lock(path: string): Promise<void> {
  const backoff = new RetryDelays(WHEN_LOCKED);
  await makePrivateFolderFor(path).catch((error: unknown) => Promise.reject(notSaved(path, error)));
  for (;;) {
    try {
      return await writeFile(lockOf(path), "", { flag: "wx" });
    } catch (error) {
      if (valueAt(error, ["code"]) !== "EEXIST") throw notSaved(path, error);
    }
    const delay = backoff.next();
    if (delay === undefined) {
      const remedy = `If none is running, delete ${lockOf(path)}.`;
      throw new CliError("KubeconfigLocked", `Another program is changing ${path}.`, remedy);
    }
    await sleep(delay);
  }
}

async function save(file: KubeconfigFile): Promise<void> {
  try {
    // A link stays a link.
    await writePrivateFile(file.exists ? await realpath(file.path) : file.path, file.toString());
  } catch (error) {
    throw notSaved(file.path, error);
  }
}

function notSaved(path: string, error: unknown): CliError {
  return unwritable("UnwritableKubeconfig", path, error, "Check its folder's permissions, or set KUBECONFIG.");
}

export interface NewContext {
  /** Of the context, and of its cluster and its user. */
  name: string;
  cluster: object;
  exec: ExecPlugin;
  namespace?: string | undefined;
  use: boolean;
}

export interface Merged {
  path: string;
  isCurrent: boolean;
}

/** Follows kubectl: the first file that sets something wins, and what is new goes to the first that exists. */
export function mergeInto(files: KubeconfigFile[], newContext: NewContext, { mayChoose = true } = {}): Merged {
  const { name, cluster, exec, namespace, use } = newContext;
  const holderOf = (section: Section): KubeconfigFile | undefined => files.find((file) => file.get(section, name));
  const earlierUser = holderOf("users")?.get("users", name);
  const taken = holderOf("users") ?? holderOf("contexts") ?? holderOf("clusters");
  if (taken && !mayReplace(exec, valueAt(earlierUser, ["user", "exec"]))) {
    const message = `${taken.path} already uses the name "${name}" for something else.`;
    throw new CliError("NameTaken", message, "Choose another with --name, or delete that context, cluster and user.");
  }

  const home = taken ?? files.reduceRight((later, file) => (file.exists ? file : later));
  (holderOf("clusters") ?? home).set("clusters", name, cluster);
  (holderOf("contexts") ?? home).set("contexts", name, { cluster: name, user: name, ...(namespace && { namespace }) });
  home.set("users", name, { exec });

  const chooser = files.find(({ currentContext }) => currentContext);
  if (use || (mayChoose && !chooser)) (chooser ?? home).use(name);
  return { path: home.path, isCurrent: (chooser ?? home).currentContext === name };
}
