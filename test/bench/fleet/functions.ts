/** Lambda, as far as the benchmarks need it: a process serves one invocation at a time, and then stays warm. */
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { BUNDLE_ENV } from "../bundle-env.ts";
import { connect } from "./channel.ts";

const FUNCTION = join(mkdtempSync(join(tmpdir(), "slipway-bench-")), "function.cjs");
process.on("exit", () => rmSync(dirname(FUNCTION), { recursive: true }));

export async function bundleFunction() {
  const entryPoints = [fileURLToPath(new URL("function.ts", import.meta.url))];
  const options = {
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    external: ["cpu-features", "*.node"],
  } as const;
  await build({ ...options, entryPoints, outfile: FUNCTION, minifyWhitespace: true, logLevel: "error" });
}

/** `answer` gets each call that a function makes to one of `ports`. */
export function startFunctions(ports: object, env: object, answer: (call) => Promise<unknown>) {
  const methods = Object.fromEntries(Object.entries(ports).map(([name, port]) => [name, Object.keys(port)]));
  const all: { child: ChildProcess; log: Promise<string> }[] = [];
  const warm: Record<string, ReturnType<typeof connect>[]> = {};

  function coldStart() {
    // With 512 MB, Lambda gives the heap about this much.
    const child = fork(FUNCTION, [JSON.stringify(methods)], {
      env: { ...BUNDLE_ENV, ...env },
      execArgv: ["--max-old-space-size=460"],
      serialization: "advanced",
      stdio: ["ignore", "pipe", "inherit", "ipc"],
    });
    child.on("exit", (code) => {
      if (!child.killed) throw new Error(`A function ended with ${code}.`);
    });
    all.push({ child, log: text(child.stdout!) });
    return connect(child, answer);
  }

  return {
    invoke(name: string, request: object) {
      warm[name] ??= [];
      const call = warm[name].pop() ?? coldStart();
      return call<Record<string, never>>(request).finally(() => warm[name]!.push(call));
    },

    /** Returns all that they have logged. */
    async stop() {
      for (const { child } of all) {
        child.disconnect();
        child.kill();
        await once(child, "exit");
      }
      return (await Promise.all(all.map(({ log }) => log))).join("");
    },
  };
}
