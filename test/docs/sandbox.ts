import { once } from "node:events";
import { expect, type TestContext } from "vitest";
import { folderWith } from "../cli/fixtures.ts";
import { spawnCli } from "../support/cli.ts";

/** Runs `slipway serve --sandbox` until the test ends, and returns the variables that point the CLI at it. */
export async function startSandbox(test: TestContext): Promise<Record<string, string>> {
  const env = { SLIPWAY_HOME: folderWith(test) };
  const service = spawnCli(["serve", "--sandbox"], { env });
  const exited = once(service, "exit");
  test.onTestFinished(async () => {
    service.kill();
    await exited;
  });
  await Promise.race([once(service.stdout, "data"), exited]);
  // With no service there, the next command would start a real one.
  expect(service.exitCode).toBeNull();
  return env;
}
