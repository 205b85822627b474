import { expect, it } from "vitest";
import { runCli } from "../../../support/cli.ts";
import { at, CURRENT, NEXT, REF, worldWith } from "../../../support/k0s.ts";

it("rolls back to the applied version until an upgrade has begun, and then only around it", async () => {
  const roles = ["controller", "worker"];
  const world = await worldWith(roles, at(CURRENT));
  const { api, fleet, runtime } = world;
  const env = { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token };
  const rollback = (...flags: string[]) => runCli(["rollback", REF, "--yes", ...flags], { env });

  expect((await world.apply(["controller", undefined], at(NEXT))).state).toBe("AwaitingApproval");
  expect([(await rollback("--keep-version")).code, world.news()]).toEqual([0, []]);

  fleet.failDrain("host-2");
  await world.apply(roles, at(NEXT));
  fleet.failDrain("host-2", false);
  expect(await rollback()).toMatchObject({ code: 1, stderr: expect.stringContaining("--keep-version") });
  expect(await rollback("--keep-version")).toMatchObject({ code: 0 });
  expect((await api.status(REF)).outputs.version).toBe(NEXT);
  expect(world.cluster().nodes).toMatchObject([{ unschedulable: false, version: "v1.35.1+k0s" }]);
});
