import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, it, type TestContext } from "vitest";
import { NOWHERE, runCli } from "../support/cli.ts";
import { folderWith } from "./fixtures.ts";

const EXAMPLES = fileURLToPath(new URL("../../examples", import.meta.url));
const AWS_SDK = /node_modules\/@(aws-sdk|smithy)\//;
const EMBEDDED = /^(local|lambdas|state-machines)\/|node_modules\/(ssh2|classic-level)\//;

/** V8's coverage lists every script that ran, and esbuild heads each module in a chunk with its source's path. */
async function modulesLoadedBy(test: TestContext, args: string[]): Promise<string[]> {
  const folder = folderWith(test);
  await runCli(args, { env: { NODE_V8_COVERAGE: folder } });
  const { result } = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]!), "utf8"));
  const files = result.filter(({ url }) => url.startsWith("file:")).map(({ url }) => fileURLToPath(url));
  return files.flatMap((file) => [file, ...(readFileSync(file, "utf8").match(/(?<=^\/\/ )\S+\.[cm]?[jt]s$/gm) ?? [])]);
}

describe.concurrent("what is loaded", () => {
  it.for([
    [["--help"], [AWS_SDK, EMBEDDED, /node_modules\/zod\//]],
    [
      ["__complete", "slipway get --"],
      [AWS_SDK, EMBEDDED, /node_modules\/zod\//],
    ],
    [
      ["validate", "-f", EXAMPLES],
      [AWS_SDK, EMBEDDED],
    ],
  ] as const)("by %j is light", async ([args, heavy], test) => {
    const modules = await modulesLoadedBy(test, [...args]);
    test.expect(modules).toContain("cli/run.ts");
    test.expect(modules.filter((path) => heavy.some((pattern) => pattern.test(path)))).toEqual([]);
  });

  it("is seen by this test when it is heavy", async (test) => {
    const modules = await modulesLoadedBy(test, ["resume", "--all", "--endpoint", NOWHERE]);
    test.expect([AWS_SDK, EMBEDDED].map((pattern) => modules.some((path) => pattern.test(path)))).toEqual([true, true]);
  });
});
