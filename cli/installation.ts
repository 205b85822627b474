import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Invocation } from "./command.ts";
import { CliError } from "./errors.ts";

/** Finds a file or folder by its path from the package's root, which is above both the sources and the bundle. */
export function installed({ entry }: Invocation, path: string): string {
  for (let folder = dirname(entry); ; folder = dirname(folder)) {
    if (existsSync(join(folder, path))) return join(folder, path);
    if (existsSync(join(folder, "package.json")) || dirname(folder) === folder) {
      const remedy = 'Install Slipway again, or in a clone run "npm run build".';
      throw new CliError("IncompleteInstallation", `${path} is missing from this installation.`, remedy);
    }
  }
}
