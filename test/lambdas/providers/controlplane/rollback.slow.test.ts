import { expect, it } from "vitest";
import { runCli } from "../../../support/cli.ts";
import { anMk8s, given } from "../../../support/controlplane.ts";
import { startWorld } from "../../../support/world.ts";

it("rolls an mk8s cluster back, all but its version", async () => {
  const world = await startWorld();
  const env = { SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
  const rollback = (...flags: string[]) => runCli(["rollback", "edge", "--yes", ...flags], { env });
  await given(world, anMk8s({ description: "first" }));
  await given(world, anMk8s({ description: "second", version: "1.35.3" }));

  expect(await rollback()).toMatchObject({ code: 1, stderr: expect.stringContaining("cannot go back") });
  expect(await rollback("--keep-version")).toMatchObject({ code: 0 });
  expect(world.controlPlane.get("mk8s", "edge")).toMatchObject({ description: "first", spec: { version: "1.35.3" } });
});
