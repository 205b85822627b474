import { fork } from "node:child_process";
import { once } from "node:events";
import { access, constants } from "node:fs/promises";
import type { ModuleReading } from "./module-process.ts";

export const isModule = (path: string): boolean => /\.[cm]?[jt]s$/i.test(path);

/** In a process of its own, a module can neither write to our standard output, nor end or outlast the command. */
export async function runModule(file: string, env: NodeJS.ProcessEnv): Promise<ModuleReading> {
  await access(file, constants.R_OK);
  const { PROGRAM } = await import("./module-process.ts");
  const child = fork(PROGRAM, [file], { env, stdio: ["ignore", process.stderr.fd, "inherit", "ipc"] });
  let reading: ModuleReading | undefined;
  child.on("message", (message: { reading?: ModuleReading } | null) => {
    reading ??= message?.reading;
  });
  const [code, signal] = await once(child, "close");
  const message = `the module ended before it gave its resources, with ${signal ?? `exit code ${code}`}`;
  const remedy = "Look for a call of process.exit, or for a promise that never settles.";
  return reading ?? { definitions: [], problems: [{ file, message, remedy }] };
}
