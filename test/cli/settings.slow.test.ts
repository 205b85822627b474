import { expect, it } from "vitest";
import { runCli } from "../support/cli.ts";
import { webCount } from "../support/digitalocean.ts";
import { aMember } from "../support/rollouts.ts";
import { aSettings } from "../support/settings.ts";
import { pool } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";
import { folderWith } from "./fixtures.ts";

it("applies settings beside a fleet, and then waits for approval and a window", async (context) => {
  const world = await startWorld();
  await world.api.apply(aMember("prod", [pool("web", 3)]));
  const hour = (new Date(world.clock.now()).getUTCHours() + 12) % 24;
  const settings = aSettings({
    windows: [{ where: "env=prod", opens: `0 ${hour} * * *`, for: "1h" }],
    approvals: [{ where: "env=prod", from: "disruptive" }],
  });
  const files = { "settings.json": settings, "prod.json": aMember("prod", [pool("web", 2)]) };
  const cwd = folderWith(
    context,
    Object.fromEntries(Object.entries(files).map(([name, each]) => [name, JSON.stringify(each)])),
  );
  const env = { SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
  const slipway = (line: string) => runCli(line.split(" "), { env, cwd });

  expect((await slipway("apply -f . --waves 100% --yes")).stderr).toContain("Apply the settings first");
  expect((await slipway("apply -f settings.json --yes")).code).toBe(0);
  const opening = `opens at \\S+T${String(hour).padStart(2, "0")}:00Z`;
  expect(await slipway("apply -f . --yes --allow-destructive")).toMatchObject({
    code: 4,
    stdout: expect.stringMatching(`warning: It has to wait for its window, which ${opening}[^]*--now -m`),
  });
  expect((await slipway("get")).stdout).toMatch(new RegExp(`doks/prod +AwaitingWindow.*${opening}`));
  expect(await world.api.history("settings/default")).toHaveLength(1);

  expect((await slipway("apply -f . --yes --now")).stderr).toContain("needs a reason");
  expect([(await slipway("apply -f . --yes --now -m Outage")).code, webCount(world)]).toEqual([0, 2]);
  expect((await slipway("history doks/prod")).stdout).toMatch(/apply --now +tester +tester +Succeeded.*Outage/);
});
