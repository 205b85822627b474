import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, type TestContext } from "vitest";
import { editPool } from "../support/by-hand.ts";
import { runCli } from "../support/cli.ts";
import { HOUR } from "../support/clock.ts";
import { aDoksCluster, pool } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";
import { gatewayTo } from "./aws-stand-ins.ts";
import { folderWith } from "./fixtures.ts";

const cluster = (name: string, nodes = 1, rest: object = {}) => ({
  ...aDoksCluster({ nodePools: [pool("web", nodes)] }, { name }),
  ...rest,
});
type Document = { kind: string; metadata: { name: string } };

/** A repository with a `fleet` folder, and a service in which `members` are applied as the set of that name. */
async function repository(test: TestContext, ...members: Document[]) {
  const world = await startWorld();
  const cwd = folderWith(test, { "fleet/.keep": "" });
  const pathOf = (name: string) => join(cwd, "fleet", `${name}.json`);
  const write = (document: Document) => writeFileSync(pathOf(document.metadata.name), JSON.stringify(document));
  for (const member of members) {
    write(member);
    await world.api.apply(member, "?set=fleet");
  }
  const operator = { SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
  const planner = await gatewayTo(test, world.runtime, { deny: /^(?!GET |POST \/v1\/previews\/)/ });
  return {
    world,
    cwd,
    write,
    remove: (name: string) => rmSync(pathOf(name)),
    slipway: (line: string) => runCli(line.split(" "), { env: operator, cwd }),
    plan: (line: string) => runCli(`plan -f fleet --set fleet ${line}`.split(" "), { env: planner.env, cwd }),
    clusters: () => world.digitalOcean.clusters().map(({ name, node_pools }) => `${name}:${node_pools[0]!.count}`),
  };
}

describe("a pull request", () => {
  it("is planned with the planner's rights, applied, and approved apart", async (test) => {
    const user = cluster("app", 1, { dependsOn: ["doks/old"] });
    const repo = await repository(test, cluster("old"), user, cluster("same"));
    repo.remove("old");
    repo.write(cluster("app", 2));
    expect((await repo.plan("-o markdown")).stdout).toContain("in no file: `doks/old`. They stay");

    const { code, stdout } = await repo.plan("--prune --out plan.json -o markdown");
    expect(code).toBe(0);
    expect(stdout).toMatch(/^### Slipway plan for `fleet`\n\n\*\*Plan: 3 actions \(2 safe, 1 destructive\)/);
    expect(stdout).toContain("| `doks/old` | **delete** (its file is gone) |  |  | 1 |");
    expect(stdout).toContain("| `doks/app` | update | 2 |  |  | `$24 → $48 a month (+$24)` |");

    // Another pull request is merged first, which this one does not touch.
    repo.write(cluster("same", 3));
    await repo.world.api.apply(cluster("same", 3));
    expect((await repo.slipway("apply --plan plan.json")).code).toBe(3);
    const { uid, generation, set } = (await repo.world.api.get("doks/old")).metadata;
    expect(set).toBe("fleet");
    expect((await repo.slipway(`approve old --yes --only ${uid}:${generation - 1}`)).code).toBe(1);
    expect((await repo.slipway(`approve old --yes --only ${uid}:${generation}`)).code).toBe(0);
    expect(repo.clusters()).toEqual(["app:2", "same:3"]);
  });

  it("applies nothing of a stale plan, and says what differs", async (test) => {
    const repo = await repository(test, cluster("drifts"), cluster("edited"), cluster("fine"), cluster("raced"));
    for (const name of ["drifts", "edited", "fine", "raced"]) repo.write(cluster(name, 2));
    await repo.plan("--out plan.json");
    await editPool(repo.world, "web", { count: 3 });
    repo.write(cluster("edited", 4));
    repo.write(cluster("added"));
    await repo.world.api.apply(cluster("raced", 1, { policy: { drift: "report" } }));

    const { code, stderr } = await repo.slipway("apply --plan plan.json");
    expect(code).toBe(1);
    expect(stderr).toMatch(/drifts needs other actions.*edited is not as it was.*raced has been.*added is not in/s);
    expect(repo.clusters()).toEqual(["drifts:3", "edited:1", "fine:1", "raced:1"]);
  });

  it("keeps secrets out of the plan file, and still notices that one has changed", async (test) => {
    const repo = await repository(test);
    const secret = (payload: string) => ({
      apiVersion: "slipway/v1",
      kind: "ControlPlaneSecret",
      metadata: { name: "token" },
      spec: { type: "opaque", data: { payload } },
    });
    repo.write(secret("first-password"));
    const { stdout } = await repo.plan("--out plan.json -o markdown");
    const saved = readFileSync(join(repo.cwd, "plan.json"), "utf8");
    expect(saved + stdout).not.toContain("first-password");

    repo.write(secret("second-password"));
    expect((await repo.slipway("apply --plan plan.json")).stderr).toContain("is not as it was");
    writeFileSync(join(repo.cwd, "plan.json"), JSON.stringify({ ...JSON.parse(saved), format: 3 }));
    expect((await repo.slipway("apply --plan plan.json")).stderr).toContain("newer than this CLI");
  });
});

describe("--prune", () => {
  it("refuses a protected member, one in use, and a folder with no member", async (test) => {
    const repo = await repository(test, cluster("kept"), cluster("vault", 1, { policy: { protect: true } }));
    const prune = async () => (await repo.slipway("apply -f fleet --set fleet --prune -y --allow-destructive")).stderr;
    repo.remove("vault");
    repo.write(cluster("kept", 2));
    expect(await prune()).toContain("doks/vault is protected");
    repo.write(cluster("stranger", 1, { dependsOn: ["doks/vault"] }));
    expect(await prune()).toContain("still used by doks/stranger");
    repo.remove("kept");
    expect((await repo.plan("--prune -o markdown")).stdout).toMatch(/Nothing could be planned.*delete them all/s);
    expect(repo.clusters()).toEqual(["kept:1", "vault:1"]);
  });

  it("deletes only once the rest has gone through, each after its users", async (test) => {
    const user = cluster("top", 1, { dependsOn: ["doks/base"] });
    const repo = await repository(test, cluster("kept"), cluster("base"), user);
    const prune = () => repo.slipway("apply -f fleet --set fleet --prune -y --allow-destructive");
    for (const name of ["base", "top"]) repo.remove(name);
    repo.write(cluster("successor"));
    repo.world.digitalOcean.intercept = ({ method }) => (method === "POST" ? { status: 403 } : undefined);
    expect((await prune()).stderr).toContain("doks/base: It was left as it is");

    repo.world.digitalOcean.intercept = undefined;
    expect(await prune()).toMatchObject({ code: 0 });
    expect(repo.clusters()).toEqual(["kept:1", "successor:1"]);
  });

  it.for([
    ["approved", ["app:1"]],
    ["cancelled", ["app:1", "old:1"]],
  ] as const)("waits for a change that awaits approval, and is then %s", async ([fate, left], test) => {
    const app = aDoksCluster({ nodePools: [pool("web", 1), pool("jobs", 1)] }, { name: "app" });
    const repo = await repository(test, app, cluster("old"));
    repo.remove("old");
    repo.write(cluster("app"));
    expect((await repo.slipway("apply -f fleet --set fleet --prune -y")).code).toBe(3);
    expect((await repo.slipway("approve old --yes")).stderr).toContain("doks/app is AwaitingApproval");
    await repo.world.sweepAfter(HOUR);
    expect(repo.clusters()).toEqual(["app:1", "old:1"]);

    await repo.slipway(fate === "approved" ? "approve app --yes" : "cancel app");
    await repo.world.sweepAfter(HOUR);
    expect(repo.clusters()).toEqual(left);
  });

  it("does not wait for a failed member that is pruned too", async (test) => {
    const repo = await repository(test, cluster("kept"), cluster("a"), cluster("z"));
    repo.world.digitalOcean.failNext({ method: "PUT", with: 403 });
    await repo.world.api.apply(cluster("z", 2));
    for (const name of ["a", "z"]) repo.remove(name);
    expect((await repo.slipway("apply -f fleet --set fleet --prune -y --allow-destructive")).code).toBe(0);
    expect(repo.clusters()).toEqual(["kept:1"]);
  });

  it("deletes nothing under --no-wait when another change fails later", async (test) => {
    const repo = await repository(test, cluster("kept"), cluster("old"));
    const { digitalOcean, runtime } = repo.world;
    repo.remove("old");
    repo.write(cluster("successor"));
    let refuse = () => {};
    const refused = new Promise((resolve) => {
      refuse = () => resolve({ status: 403 });
    });
    digitalOcean.intercept = ({ method }) => (method === "POST" ? refused : undefined);
    expect((await repo.slipway("apply -f fleet --set fleet --prune -y --allow-destructive --no-wait")).code).toBe(0);
    refuse();
    await runtime.workflows.idle();
    await repo.world.sweepAfter(HOUR);
    expect(repo.clusters()).toEqual(["kept:1", "old:1"]);
  });

  it("leaves it for later while a rollout has yet to apply a member", async (test) => {
    const app = aDoksCluster({ nodePools: [pool("web", 1), pool("jobs", 1)] }, { name: "app" });
    const repo = await repository(test, app, cluster("old"));
    repo.remove("old");
    repo.write(cluster("app"));
    expect((await repo.slipway("apply -f fleet --set fleet --waves 100% -y")).code).toBe(3);
    const { code, stdout } = await repo.slipway("apply -f fleet --set fleet --prune -y --allow-destructive");
    expect([code, repo.clusters()]).toEqual([0, ["app:1", "old:1"]]);
    expect(stdout).toContain("doks/old: left to rollout ro-");
  });
});

describe("a plan of several resources", () => {
  it("warns of waiting only for what the same command does not see to", async (test) => {
    const repo = await repository(test);
    repo.write(cluster("top", 1, { dependsOn: ["doks/base"] }));
    expect((await repo.plan("--detailed-exitcode")).stdout).toContain("It has to wait: doks/base does not exist yet");
    repo.write(cluster("base"));
    for (const line of ["plan -f fleet", "apply -f fleet -y", "delete -f fleet -y"]) {
      expect(await repo.slipway(line)).toMatchObject({ code: 0, stdout: expect.not.stringContaining("has to wait") });
    }
  });

  it("exits 2 when only protection is dropped", async (test) => {
    const repo = await repository(test, cluster("vault", 1, { policy: { protect: true } }));
    repo.write(cluster("vault"));
    const { code, stdout } = await repo.plan("--detailed-exitcode");
    expect([code, stdout]).toEqual([
      2,
      expect.stringMatching(/destructive +Lift its.*\n +~ policy.protect: true → false/),
    ]);
  });
});

it.skipIf(!process.env.ACTIONLINT)("has a workflow in the docs that passes actionlint", () => {
  const page = readFileSync(new URL("../../docs/reference/pull-requests.md", import.meta.url), "utf8");
  const [, input] = /^```yaml\n(name: Slipway\n.*?)^```$/ms.exec(page)!;
  expect(spawnSync(process.env.ACTIONLINT!, ["-"], { input, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
});
