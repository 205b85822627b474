import { describe, expect, it, type TestContext } from "vitest";
import { editPool } from "../support/by-hand.ts";
import { cluster, fleetRepository, policy } from "./fleet-repository.ts";

const USUAL = policy({ where: "env=dev", soak: "1m" }, { where: "env=prod", gate: "manual", steps: [1] });

/** Two nodes are applied to dev, and wait at the gate for prod-a. */
async function atTheGate(test: TestContext) {
  const repo = await fleetRepository(test, [USUAL, cluster("dev"), cluster("prod-a"), cluster("prod-b")]);
  repo.write(cluster("dev", 2), cluster("prod-a", 2));
  await repo.plan();
  const first = await repo.merge();
  expect([first.code, first.state]).toEqual([3, "AwaitingPromotion"]);
  return { ...repo, id: first.id };
}

it("shows the waves in the comment, waits for approval and at the gate, and prunes last", async (test) => {
  const repo = await fleetRepository(test, [
    USUAL,
    ...["dev", "prod-a", "prod-b", "dev-old"].map((name) => cluster(name)),
  ]);
  repo.write(cluster("dev", 2), cluster("prod-a", 2), cluster("prod-b", 2));
  repo.remove("dev-old");
  expect((await repo.plan()).stdout).toContain(
    [
      "| 1 | `env=dev` | soak 1m | `doks/dev` |  |",
      "| 2 | `env=prod, up to 1` | manual gate | `doks/prod-a` |  |",
      "| 3 | `env=prod, up to 100%` |  | `doks/prod-b` |  |",
      "| 4 | `prune` |  | `doks/dev-old` |  |",
    ].join("\n"),
  );
  const { id, state } = await repo.merge("-m Grow");
  expect([state, (await repo.slipway(`rollout promote ${id}`)).code]).toEqual(["AwaitingApproval", 1]);
  expect(await repo.slipway(`rollout approve ${id} -y`)).toMatchObject({
    code: 3,
    stdout: expect.stringContaining(`rollout promote ${id}`),
  });
  expect(repo.nodes()).toEqual({ dev: 2, "prod-a": 1, "prod-b": 1, "dev-old": 1 });

  expect((await repo.slipway(`rollout promote ${id}`)).code).toBe(0);
  expect(repo.nodes()).toEqual({ dev: 2, "prod-a": 2, "prod-b": 2 });
  expect((await repo.world.api.history("doks/prod-b"))[0]!.reason).toEqual({ message: "Grow" });
  expect((await repo.plan("--detailed-exitcode")).code).toBe(0);
});

describe("a saved plan", () => {
  it("is refused if the policy has changed, and keeps the waves that were typed", async (test) => {
    const repo = await fleetRepository(test, [USUAL, cluster("dev"), cluster("prod-a")]);
    repo.write(cluster("prod-a", 2));
    await repo.plan();
    repo.write(policy({}));
    expect((await repo.merge()).stderr).toContain("The waves are not those that were reviewed");
    await repo.plan("--waves env=dev,100% --soak 1m");
    expect((await repo.merge()).waves).toMatchObject([{ selector: "env=dev", soak: "1m" }, { selector: "100%" }]);

    repo.write(USUAL, cluster("prod-a", 3));
    await repo.plan("--no-waves");
    expect([(await repo.merge()).code, repo.nodes()["prod-a"]]).toEqual([0, 3]);
  });

  it("holds a member to its reviewed actions when its turn comes", async (test) => {
    const repo = await fleetRepository(test, [USUAL, cluster("prod-a")]);
    repo.write(cluster("prod-a", 2));
    await repo.plan();
    const { id } = await repo.merge();
    await editPool(repo.world, "web", { count: 5 });
    expect((await repo.slipway(`rollout promote ${id}`)).stderr).toContain("has changed since the plan was reviewed");
    expect(repo.nodes()).toEqual({ "prod-a": 5 });
  });
});

describe("a second merge", () => {
  it("goes its own way if it changes other resources", async (test) => {
    const repo = await atTheGate(test);
    repo.write(cluster("dev", 3));
    expect((await repo.plan()).stdout).toContain(`| \`doks/prod-a\` | left to rollout \`${repo.id}\``);
    // The review outlasts the first rollout.
    await repo.slipway(`rollout promote ${repo.id}`);
    expect(await repo.merge()).toMatchObject({ code: 0, waves: [{ size: 1 }] });
    expect(repo.nodes()).toEqual({ dev: 3, "prod-a": 2, "prod-b": 1 });
  });

  it("replaces the rollout if it changes what that has yet to apply, and waits at the gate itself", async (test) => {
    const repo = await atTheGate(test);
    repo.write(cluster("prod-a", 3));
    expect((await repo.slipway("apply -f fleet --waves 100% -y")).stderr).toContain("has yet to apply another spec");
    expect((await repo.plan()).stdout).toContain(`This takes the place of rollout \`${repo.id}\``);
    const { id, state } = await repo.merge();
    expect([state, (await repo.rollout(repo.id)).message]).toEqual(["AwaitingPromotion", `Replaced by rollout ${id}`]);
    for (const verb of ["promote", "resume"]) expect((await repo.slipway(`rollout ${verb} ${repo.id}`)).code).toBe(1);
    await repo.slipway(`rollout promote ${id}`);
    expect(repo.nodes()).toEqual({ dev: 2, "prod-a": 3, "prod-b": 1 });
  });

  it("cancels the rollout if it takes back the rest of it", async (test) => {
    const repo = await atTheGate(test);
    repo.write(cluster("prod-a"));
    expect(await repo.plan("--detailed-exitcode")).toMatchObject({
      code: 2,
      stdout: expect.stringContaining("This cancels"),
    });
    await repo.merge();
    expect((await repo.rollout(repo.id)).state).toBe("Cancelled");
  });

  it("saves a cluster whose file it brings back from the rollout's pruning", async (test) => {
    const repo = await fleetRepository(test, [USUAL, cluster("prod-a"), cluster("prod-b")]);
    repo.write(cluster("prod-a", 2));
    repo.remove("prod-b");
    await repo.plan();
    await repo.merge("--allow-destructive");
    repo.write(cluster("prod-b"));
    await repo.plan();
    await repo.slipway(`rollout promote ${(await repo.merge()).id}`);
    expect(repo.nodes()).toEqual({ "prod-a": 2, "prod-b": 1 });
  });

  it("cancels the rollout if it removes the file that the first has added", async (test) => {
    const repo = await fleetRepository(test, [USUAL, cluster("dev")]);
    repo.write(cluster("prod-new"));
    await repo.plan();
    const { id } = await repo.merge();
    repo.remove("prod-new");
    await repo.plan();
    await repo.merge();
    expect((await repo.rollout(id)).state).toBe("Cancelled");
  });

  it("adds its pruning to what the rollout has left", async (test) => {
    const repo = await atTheGate(test);
    repo.remove("prod-b");
    await repo.plan();
    await repo.slipway(`rollout promote ${(await repo.merge("--allow-destructive")).id}`);
    expect(repo.nodes()).toEqual({ dev: 2, "prod-a": 2 });
  });
});

describe("a merge after a halt", () => {
  /** The change breaks dev, and has yet to reach prod-a. */
  async function halted(test: TestContext) {
    const members = ["dev", "prod-a", "prod-b"].map((name) => cluster(name));
    const repo = await fleetRepository(test, [policy({ where: "env=dev" }, {}), ...members]);
    const { digitalOcean } = repo.world;
    repo.write(cluster("dev", 2), cluster("prod-a", 2));
    await repo.plan();
    digitalOcean.intercept = ({ method }, when) => {
      if (method === "PUT" && when === "after") digitalOcean.setClusterState("dev", "degraded");
      return undefined;
    };
    const { id, state } = await repo.merge();
    digitalOcean.intercept = undefined;
    expect(state).toBe("Halted");
    return { ...repo, id };
  }

  it("does not get past the wave that failed, even by way of a replacement that never began", async (test) => {
    const repo = await halted(test);
    repo.remove("prod-b");
    await repo.plan();
    expect((await repo.merge()).state).toBe("AwaitingApproval");
    repo.write(cluster("prod-a", 3));
    await repo.plan();
    const message = expect.stringContaining("doks/dev is Degraded");
    expect(await repo.merge("--allow-destructive")).toMatchObject({ state: "Halted", message });
    expect(repo.nodes()).toEqual({ dev: 2, "prod-a": 1, "prod-b": 1 });
  });

  it("leaves nothing to resume of a change that it takes back", async (test) => {
    const repo = await halted(test);
    repo.write(cluster("prod-a"));
    repo.world.digitalOcean.clearClusterState("dev");
    await repo.plan();
    await repo.merge();
    expect([(await repo.slipway(`rollout resume ${repo.id}`)).code, repo.nodes()["prod-a"]]).toEqual([1, 1]);
  });
});

it("takes the canary that the plan has shown, whatever else depends on it", async (test) => {
  const user = { ...cluster("prod-a"), dependsOn: ["doks/prod-z"] };
  const repo = await fleetRepository(test, [USUAL, cluster("prod-z"), cluster("prod-b"), user]);
  repo.write(cluster("prod-b", 2), cluster("prod-z", 2));
  const { stdout } = await repo.plan();
  const [first] = (await repo.world.api.ok("GET", `/v1/rollouts/${(await repo.merge()).id}/members`)).items;
  expect(stdout).toContain(`| manual gate | \`${first.resource}\` |`);
});

it("names the policy's file when its waves leave a change out, and adopts nothing in waves", async (test) => {
  const repo = await fleetRepository(test, [USUAL, cluster("dev")]);
  repo.write(cluster("edge"));
  expect((await repo.slipway("plan -f fleet")).stderr).toMatch(/usual\.json:1.*leaves out doks\/edge/s);
  expect((await repo.slipway("plan -f fleet --adopt")).stderr).toContain("--no-waves");
});
