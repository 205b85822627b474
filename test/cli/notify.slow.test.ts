import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { runCli } from "../support/cli.ts";
import { startReceiver } from "../support/receivers.ts";
import { aSettings } from "../support/settings.ts";

it("delivers from a service that a command started, ends though the receiver is down, and retries at its next start", async () => {
  const home = mkdtempSync(join(tmpdir(), "slipway-notify-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
  const slipway = (line: string, file?: object) =>
    runCli(line.split(" "), { env: { SLIPWAY_HOME: home }, stdin: JSON.stringify(file) });
  const hasEnded = () => expect.poll(() => existsSync(join(home, "service.json"))).toBe(false);
  const hook = await startReceiver();
  const notify = [{ to: "webhook", url: hook.url }];
  hook.answer = () => 503;

  await slipway("apply -f - --yes", aSettings({ notify, rules: [{ name: "any", require: "true", message: "No." }] }));
  // Lifting a rule needs approval.
  await slipway("apply -f - --yes", aSettings({ notify }));
  await hasEnded();
  expect(hook.attempts).not.toEqual([]);

  hook.answer = () => 200;
  expect((await slipway("notify list")).stdout).toMatch(/notify\[0\] \(webhook\).*the key whpk_/s);
  await hasEnded();
  expect(hook.news()).toEqual(["Awaiting approval: settings/default"]);
});
