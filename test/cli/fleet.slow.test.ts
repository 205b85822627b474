import { once } from "node:events";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, describe, it } from "vitest";
import { runCli, spawnCli } from "../support/cli.ts";
import { aDoksCluster } from "../support/specs.ts";
import { createWorld, type World } from "../support/world.ts";
import { folderWith } from "./fixtures.ts";

describe.concurrent("with a labelled fleet", () => {
  let world: World;
  const env = () => ({ SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token });
  const slipway = (line: string) => runCli(line.split(" "), { env: env() });
  const add = (name: string, team: string) => world.api.apply(aDoksCluster({}, { name, labels: { team } }));

  beforeAll(async () => {
    world = await createWorld();
    await Promise.all([add("red-1", "red"), add("red-2", "red"), add("blue-1", "blue"), add("blue-2", "blue")]);
  });
  afterAll(() => world.stop());

  it("lists those that match, with version and cost", async ({ expect }) => {
    const { stdout } = await slipway("get doks -l team=red");
    expect(stdout.match(/^doks\S+/gm)).toEqual(["doks/red-1", "doks/red-2"]);
    expect(stdout).toMatch(/VERSION +COST\/MONTH.*\n.* 1\.33\.\S+ +\$72 /);
  });

  it("pauses, resumes and checks only those, and fails if there are none", async ({ expect }) => {
    const paused = async () =>
      (await world.api.list()).flatMap((each) => (each.status.paused ? each.metadata.name : []));
    expect((await slipway("pause -l team=blue")).stdout).toContain("slipway resume -l team=blue");
    expect(await paused()).toEqual(["blue-1", "blue-2"]);
    await slipway("resume -l team=blue");
    expect(await paused()).toEqual([]);
    const checks = JSON.parse((await slipway("reconcile -l team=blue -o json")).stdout);
    expect(checks.map(({ resource }) => resource.name)).toEqual(["blue-1", "blue-2"]);
    expect(await slipway("pause -l team=bleu")).toMatchObject({ code: 1, stderr: expect.stringContaining("matches") });
  });

  it("shows what deleting them would save, each and in all", async ({ expect }) => {
    const { code, stdout } = await slipway("delete -l team=red");
    expect(code).toBe(3);
    expect(stdout).toContain("Node cost: $72 → $0 a month (saves $72)");
    expect(stdout).toContain("Node cost of what changes: $144 → $0 a month (saves $144)");
  });

  it.for([
    ["json", /"type":"ADDED".*"Ready"/, /"type":"MODIFIED".*"protect":true/, /"type":"DELETED"/],
    ["text", /^\S+Z {2}doks\/text {2}Ready/, undefined, /doks\/text {2}Gone$/],
  ] as const)("watches them as %s", async ([format, first, changed, gone], { expect, onTestFinished }) => {
    await add(format, format);
    const child = spawnCli(["get", "--watch", "-l", `team=${format}`, "-o", format], { env: env() });
    onTestFinished(() => void child.kill());
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const until = async (pattern: RegExp) => {
      for (let line = await lines.next(); !pattern.test(line.value); line = await lines.next()) {
        expect(line.value).toContain(format);
      }
    };
    expect((await lines.next()).value).toMatch(first);
    await world.api.apply(aDoksCluster({}, { name: format, labels: { team: format }, policy: { protect: true } }));
    if (changed) await until(changed);
    await add(format, "other");
    await until(gone);

    // As when `head` has seen enough.
    child.stdout.destroy();
    const exit = once(child, "exit");
    await add(format, format);
    expect(await exit).toEqual([0, null]);
  });

  it("completes names and labels from the service that the line chooses", async ({ expect }) => {
    const complete = async (line: string) => {
      const args = ["__complete", `slipway --endpoint ${world.runtime.url} ${line}`];
      return (await runCli(args, { env: { SLIPWAY_TOKEN: world.runtime.token } })).stdout;
    };
    expect(await complete("delete red-1 doks/r")).toBe("doks/red-1\tReady\ndoks/red-2\tReady\n");
    expect(await complete("get -l team=b")).toBe("team=blue\n");
  });

  it("starts no embedded service for the sake of completion", async (test) => {
    const home = `${folderWith(test)}/home`;
    const result = await runCli(["__complete", "slipway describe "], { env: { SLIPWAY_HOME: home } });
    test.expect([result, existsSync(home)]).toEqual([{ code: 0, stdout: "", stderr: "" }, false]);
  });
});
