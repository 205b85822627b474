import { once } from "node:events";
import { createInterface } from "node:readline";
import { describe, it, type TestContext } from "vitest";
import { folderWith } from "../cli/fixtures.ts";
import { spawnCli } from "../support/cli.ts";
import { runConsole } from "../support/console.ts";
import { sharedBrowser, shows } from "./page.ts";

const open = sharedBrowser();

async function serve(test: TestContext, env: Record<string, string>, ...args: string[]) {
  const child = spawnCli(["serve", "--sandbox", ...args], { env });
  const exited = once(child, "exit");
  const stop = (signal: NodeJS.Signals = "SIGINT") => child.kill(signal) && exited;
  test.onTestFinished(async () => void (await stop("SIGKILL")));
  const [line] = await once(createInterface(child.stdout), "line");
  return { child, stop, port: /:(\d+)/.exec(line)![1]! };
}

async function pageOnServe(test: TestContext) {
  const env = { SLIPWAY_HOME: folderWith(test) };
  const service = await serve(test, env);
  const running = await runConsole(env);
  test.onTestFinished(async () => void (await running.stop()));
  const page = await open(test, running.link);
  await shows(page.locator("main"), "No resources yet");
  return { env, service, page, alert: page.getByRole("alert") };
}

describe.concurrent("the page of an embedded service", () => {
  it.for(["the same", "another"])("recovers when it is started again on %s port", async (port, test) => {
    const { env, service, alert } = await pageOnServe(test);
    await service.stop();
    await shows(alert, "The service cannot be reached");
    await serve(test, env, ...(port === "the same" ? ["--port", service.port] : []));
    await alert.waitFor({ state: "detached" });
  });

  it("says when it is frozen, and recovers", async (test) => {
    const { service, alert } = await pageOnServe(test);
    service.child.kill("SIGSTOP");
    await shows(alert, "The service does not answer", /read \d+ s ago/);
    service.child.kill("SIGCONT");
    await alert.waitFor({ state: "detached" });
  });
});
