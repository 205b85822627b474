import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { unwritable } from "../../client/files/errors.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";
import { CliError } from "../errors.ts";

/** Writes a file for each resource, or none. A file that has the same text already is left as it is. */
export async function writeEach(folder: string, shortKind: string, resources: object[]): Promise<string[]> {
  const files = resources.map((resource) => {
    // The name is the provider's, and need not be one that a path can hold.
    const name = encodeURIComponent(String(valueAt(resource, ["metadata", "name"])));
    return { path: join(folder, `${shortKind}-${name}.yaml`), text: toYaml(resource) };
  });
  const written: string[] = [];
  const taken: string[] = [];
  const undo = (): Promise<unknown> => Promise.all(written.map((path) => rm(path, { force: true })));
  for (const { path, text } of files) {
    try {
      await mkdir(folder, { recursive: true });
      await writeFile(path, text, { flag: "wx" });
      written.push(path);
    } catch (error) {
      if (valueAt(error, ["code"]) === "EEXIST" && valueAt(error, ["syscall"]) === "open") {
        if ((await readFile(path, "utf8").catch(() => undefined)) !== text) taken.push(path);
        continue;
      }
      // A file that was cut short could still pass for a valid spec.
      if (valueAt(error, ["syscall"]) === "write") written.push(path);
      await undo();
      throw unwritable("FileNotWritten", path, error, "Name a folder that you may write to.");
    }
  }
  if (taken.length === 0) return files.map(({ path }) => path).sort();
  await undo();
  const remedy = "Move it away, import the others by name, or choose another folder.";
  const problems = taken.map((file) => ({ file, message: "exists already, with other content", remedy }));
  throw new CliError("FileExists", "No file was written, since none is ever overwritten.", remedy, problems);
}
