import { expect, it } from "vitest";
import { advanceApply, advanceRemoval } from "../../cdk/resources/handler/change.ts";
import { ApiClient } from "../../client/api.ts";
import { bearer, Transport } from "../../client/transport.ts";
import { checkResource } from "../../schemas/kinds/resource.ts";
import { webCount } from "../support/digitalocean.ts";
import { aMember } from "../support/rollouts.ts";
import { putInForce } from "../support/settings.ts";
import { pool } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";

it("fails a deploy that would wait for a window or a second person, and leaves a guarded resource managed", async () => {
  const world = await startWorld();
  const { url, token } = world.runtime;
  const api = new ApiClient(new Transport(new URL(url), bearer(token)));
  await world.api.apply(aMember("prod", [pool("web", 3)]), "?set=cdk-team");
  async function run(advance, options = {}) {
    const Options = JSON.stringify({ wait: true, allowDestructive: true, onRemoval: "orphan", ...options });
    const request = { PhysicalResourceId: "doks/prod:cdk-team:made", ResourceProperties: { Options } };
    const job = { request, resource: checkResource(aMember("prod")).value };
    while (!(await advance(api, job))) await world.runtime.workflows.idle();
  }

  await putInForce(world, { approvals: [{ where: "env=prod", from: "disruptive", secondPerson: true }] });
  await expect(run(advanceApply)).rejects.toMatchObject({
    code: "ApprovalNeeded",
    remedy: expect.stringContaining("second"),
  });
  await putInForce(world, { windows: [{ opens: "0 0 29 2 *", for: "15m" }] });
  await expect(run(advanceApply)).rejects.toMatchObject({ code: "WindowClosed" });
  await run(advanceRemoval);
  expect((await world.api.get("doks/prod")).metadata.generation).toBe(1);

  await run(advanceApply, { wait: false });
  await world.runtime.workflows.idle();
  expect([(await world.api.status("doks/prod")).phase, webCount(world)]).toEqual(["AwaitingWindow", 3]);
});
