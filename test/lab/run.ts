/** Runs vitest in a lab of real hosts: `tsx test/lab/run.ts [vitest arguments]`. See docs/contributing/lab.md. */
import { fileURLToPath } from "node:url";
import { runInLab } from "./enclosure.ts";

const nearby = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const vitest = [nearby("../../node_modules/vitest/vitest.mjs"), "run", "--config", nearby("vitest.config.ts")];
process.exitCode = await runInLab([process.execPath, ...vitest, ...process.argv.slice(2)]);
