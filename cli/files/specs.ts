import { closeSync, createReadStream, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { invalidFiles, whyUnreadable } from "../../client/files/errors.ts";
import { LIMITS } from "../../schemas/api/limits.ts";
import type { Problem } from "../../schemas/api/problem.ts";
import { inReadingOrder } from "../../schemas/formats/diagnostics.ts";
import { type Fleet, type InputFile, readFiles, type SourcedResource } from "../../schemas/formats/index.ts";
import { readUpToLimit } from "../../schemas/formats/source.ts";
import type { CommandContext } from "../command.ts";
import { CliError } from "../errors.ts";
import { renderWarning } from "../render/failure.ts";
import type { ModuleReading } from "./module-process.ts";
import { isModule, runModule } from "./modules.ts";

const STDIN = "-";
const SPEC_FILE = /\.(ya?ml|json)$/i;

export async function loadSpecs(context: CommandContext, paths: readonly string[]): Promise<SourcedResource[]> {
  return (await loadFleet(context, paths)).resources;
}

/** Reads what `-f` names, prints the warnings, and fails with every problem of every file. */
export async function loadFleet({ env, terminal }: CommandContext, paths: readonly string[]): Promise<Fleet> {
  const inputs: InputFile[] = [];
  const modules: ModuleReading[] = [];
  const unreadable: Problem[] = [];
  for (const path of await listFiles(paths)) {
    const file = path === STDIN ? "<stdin>" : path;
    try {
      if (isModule(path)) modules.push(await runModule(path, env));
      else inputs.push({ file, bytes: await readUpToLimit(path === STDIN ? process.stdin : createReadStream(path)) });
    } catch (error) {
      unreadable.push({ file, message: `the file ${whyUnreadable(error)}`, remedy: "Check the path." });
    }
  }

  const context = { env, readFile: readIncluded, listFolder, realPath };
  const definitions = modules.flatMap((module) => module.definitions);
  const { resources, policy, problems, warnings } = readFiles(inputs, context, definitions);
  for (const warning of warnings) terminal.warn(renderWarning(warning));
  const faults = inReadingOrder(modules.flatMap((module) => module.problems)).slice(0, LIMITS.problems);
  const all = [...unreadable, ...faults, ...problems];
  if (all.length > 0) throw invalidFiles(all);
  if (resources.length > 0) return { resources, policy };
  const remedy = "Name a file or a module with a resource in it, or a folder of .yaml, .yml or .json files.";
  throw new CliError("NoResources", `There is no resource in ${paths.join(", ")}.`, remedy);
}

/** Each file once, however often it is named or linked to. */
async function listFiles(paths: readonly string[]): Promise<string[]> {
  const files = await Promise.all(paths.map(async (path) => ((await isFolder(path)) ? specFilesIn(path) : [path])));
  const byTarget = new Map<string, string>();
  for (const file of files.flat()) {
    const target = realPath(file);
    if (!byTarget.has(target)) byTarget.set(target, file);
  }
  return [...byTarget.values()];
}

function realPath(file: string): string {
  try {
    return join(realpathSync.native(dirname(file)), basename(file));
  } catch {
    return resolve(file);
  }
}

async function isFolder(path: string): Promise<boolean> {
  return path !== STDIN && (await stat(path).catch(() => undefined))?.isDirectory() === true;
}

/** A linked folder counts, or `--prune` would delete what is in it. `above` keeps links from leading in a circle. */
async function specFilesIn(folder: string, above: string[] = []): Promise<string[]> {
  const real = await realpath(folder);
  if (above.includes(real)) return [];
  const found = (await readdir(folder))
    .filter((name) => !name.startsWith(".") && name !== "node_modules")
    .map(async (name) => {
      const path = join(folder, name);
      if (await isFolder(path)) return await specFilesIn(path, [...above, real]);
      return SPEC_FILE.test(name) ? [path] : [];
    });
  return (await Promise.all(found)).flat().sort();
}

function readIncluded(path: string): Uint8Array | undefined {
  let descriptor: number | undefined;
  try {
    // Opening a pipe could wait for ever.
    const stats = statSync(path);
    if (!stats.isFile()) return undefined;
    descriptor = openSync(path, "r");
    const bytes = Buffer.alloc(Math.min(stats.size, LIMITS.fileBytes + 1));
    return bytes.subarray(0, readSync(descriptor, bytes));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function listFolder(path: string): string[] {
  try {
    return readdirSync(path);
  } catch {
    return [];
  }
}
