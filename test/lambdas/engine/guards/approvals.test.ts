import { expect, it } from "vitest";
import { REF, webCount } from "../../../support/digitalocean.ts";
import { planRollout, rollOut } from "../../../support/rollouts.ts";
import { aSettings, putInForce } from "../../../support/settings.ts";
import { aDoksCluster, pool } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";

const [ANN, BO] = ["ann", "bo"].map((name) => `arn:aws:iam::111122223333:user/${name}`) as [string, string];
const prod = (count: number) => aDoksCluster({ nodePools: [pool("web", count)] }, { labels: { env: "prod" } });

async function worldWith(...approvals: object[]) {
  const world = await startWorld();
  await world.signIn(ANN);
  await world.api.apply(prod(3));
  await putInForce(world, { approvals });
  return world;
}

it("is demanded from the risk that the settings name", async () => {
  const world = await worldWith({ where: "env=prod", from: "disruptive" }, { where: "env=prod", secondPerson: true });
  const { api } = world;
  expect((await api.apply(prod(4))).state).toBe("Succeeded");
  const shrinking = await api.apply(prod(2));
  expect([shrinking.state, webCount(world)]).toEqual(["AwaitingApproval", 4]);
  expect([(await api.approve(shrinking)).approvedBy, webCount(world)]).toEqual([ANN, 2]);

  const scaling = await api.ok("POST", `/v1/tasks/scale/${REF}`, { pools: { web: 1 }, hold: "1h", mayShrink: true });
  expect((await api.follow(scaling)).message).toContain("has to wait for approval");
  await expect(api.delete(REF)).rejects.toThrow("SecondPersonNeeded");
});

it("takes a second person, however early the first approves", async () => {
  const world = await worldWith({ where: "env=prod", from: "disruptive", secondPerson: true });
  const { api } = world;
  const { plan } = await api.preview(prod(2));
  await api.pause(REF);
  const early = await api.submitApproval({ ...(await api.submit(prod(2))), plan });
  await api.resume(REF);
  const waiting = await api.follow(early);
  expect([waiting.message, webCount(world)]).toEqual([expect.stringContaining("a second person's approval"), 3]);
  await expect(api.approve(waiting)).rejects.toThrow("has submitted it");
  await world.signIn("arn:aws:sts::111122223333:assumed-role/Approvers/bo");
  await expect(api.approve(waiting)).rejects.toThrow("does not say which person");
  await world.signIn(BO);
  expect([(await api.approve(waiting)).approvedBy, webCount(world)]).toEqual([BO, 2]);

  const { id, state } = await rollOut(api, await planRollout(api, [prod(1)], "100%"));
  expect(state).toBe("AwaitingApproval");
  await expect(api.ok("POST", `/v1/rollout-approvals/${id}`)).rejects.toThrow("has submitted it");
  await world.signIn(ANN);
  expect([(await rollOut(api, undefined, `/v1/rollout-approvals/${id}`)).state, webCount(world)]).toEqual([
    "Succeeded",
    1,
  ]);
});

it("refuses settings that would lock every administrator out", async () => {
  const world = await startWorld();
  const { api } = world;
  const strict = aSettings({ approvals: [{ secondPerson: true }] });
  for (const caller of ["tester", "arn:aws:sts::111122223333:assumed-role/Admin/ann"]) {
    await world.signIn(caller);
    await expect(api.apply(strict)).rejects.toThrow("LockOut");
  }

  // They come into force only once there have been two administrators.
  await world.signIn(ANN);
  await expect(api.approve(await api.apply(strict))).rejects.toThrow("SecondPersonNeeded");
  const rules = [{ name: "nothing", require: "false", message: "No." }];
  await api.pause("all");
  await putInForce(world, { rules, windows: [{ opens: "0 0 29 2 *", for: "15m" }] });
  const waiting = await api.apply(strict);
  await world.signIn(BO);
  expect((await api.approve(waiting)).state).toBe("Succeeded");
  await expect(api.delete("settings/default")).rejects.toThrow("SecondPersonNeeded");
  await expect(api.approve(await api.apply({ ...strict, policy: { ttl: "1h" } }))).rejects.toThrow(
    "SecondPersonNeeded",
  );
});

it("asks anew for a time to live that was approved under other labels", async () => {
  const { api } = await worldWith({ where: "env=prod", secondPerson: true });
  const expiring = (env: string) => aDoksCluster({}, { name: "review", labels: { env }, policy: { ttl: "4h" } });
  await api.approve(await api.apply(expiring("dev")));
  expect((await api.apply(expiring("prod"))).message).toBe(
    "Needs a second person's approval: Keep the countdown to its deletion",
  );
});

it("lets no settings come into force that their approver could not undo", async () => {
  const world = await startWorld();
  const { api } = world;
  const [personalRoles, pipelineRoles] = [["People"], ["Deploy"]].map(([name]) => [
    `arn:aws:iam::111122223333:role/${name}`,
  ]);
  const session = (role: string, name: string) =>
    world.signIn(`arn:aws:sts::111122223333:assumed-role/${role}/${name}`);
  const approvals = [{ secondPerson: true }];
  await session("People", "ann");
  await expect(api.apply(aSettings({ approvals, personalRoles }))).rejects.toThrow("LockOut");
  await putInForce(world, { personalRoles, pipelineRoles });
  await session("Deploy", "run");
  const waiting = await api.apply(aSettings({ approvals, pipelineRoles }));
  await session("People", "bo");
  const { state, plan } = await api.approve(waiting);
  expect([state, plan!.warnings.at(-1)]).toEqual(["AwaitingApproval", expect.stringContaining("does not count")]);
});
