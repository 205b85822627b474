/** Runs the k0s benchmark in a lab of its own: `npm run bench:k0s`. See docs/operations/k0s-speed.md. */
import { fileURLToPath } from "node:url";
import { runInLab } from "../../lab/enclosure.ts";
import { missingPrograms, readOptions } from "./options.ts";

const main = [process.execPath, ...process.execArgv, fileURLToPath(new URL("main.ts", import.meta.url))];
process.exitCode = await runInLab([...main, ...process.argv.slice(2)], missingPrograms(readOptions()));
