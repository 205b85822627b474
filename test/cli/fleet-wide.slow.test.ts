import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, type TestContext } from "vitest";
import { parse } from "yaml";
import { runCli } from "../support/cli.ts";
import { aGvc, anMk8s } from "../support/controlplane.ts";
import { startReleaseServer } from "../support/hosts/index.ts";
import { aDoksCluster } from "../support/specs.ts";
import { startWorld, type WorldOptions } from "../support/world.ts";
import { folderWith } from "./fixtures.ts";

const doks = (name: string, version: string, env = "prod") => aDoksCluster({ version }, { name, labels: { env } });

async function fleetOf(test: TestContext, resources: object[], options?: WorldOptions) {
  const world = await startWorld(options);
  for (const resource of resources) await world.api.apply(resource);
  const cwd = folderWith(test);
  const env = {
    SLIPWAY_ENDPOINT: world.runtime.url,
    SLIPWAY_TOKEN: world.runtime.token,
    KUBECONFIG: join(cwd, "kubeconfig"),
  };
  return { ...world, cwd, slipway: (line: string) => runCli(line.split(" "), { cwd, env }) };
}

it("lists the versions of mk8s and of k0s, and makes nothing", async (test) => {
  const channels = await startReleaseServer(["v1.33.1+k0s.0", "v1.34.3+k0s.0", "v1.35.0-rc.1+k0s.0"]);
  test.onTestFinished(channels.stop);
  const { slipway, controlPlane } = await fleetOf(test, [], { env: { K0S_CHANNELS_URL: channels.url } });
  controlPlane.publishVersion("1.35.10");
  expect(await slipway("versions mk8s 1.35")).toMatchObject({ code: 0, stdout: "1.35.10\n1.35.9\n1.35.3\n" });
  expect(JSON.parse((await slipway("import mk8s --all -o json")).stdout)).toEqual([]);
  expect(JSON.parse((await slipway("versions k0s -o json")).stdout)).toEqual({
    versions: ["v1.35.0-rc.1+k0s.0", "v1.34.3+k0s.0"],
    latest: "v1.34.3+k0s.0",
  });
  expect((await slipway("versions k0s 1.34")).stdout).toBe("v1.34.3+k0s.0\n");
  expect(await slipway("versions k0s --org acme")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("means nothing to k0s"),
  });
});

it("lists the upgrades on offer, and names the clusters whose provider does not answer", async (test) => {
  const fleet = [
    doks("new", "latest"),
    doks("old", "1.34"),
    doks("older", "1.33", "dev"),
    anMk8s({ version: "1.35.3" }),
    aGvc(),
  ];
  const { slipway, digitalOcean } = await fleetOf(test, fleet);
  const rows = (text: string) =>
    text
      .trim()
      .split("\n")
      .map((line) => line.split(/ {2,}/).join(" "));
  expect(rows((await slipway("get --outdated")).stdout)).toEqual([
    "RESOURCE VERSION NEWEST PATCH NEXT MINOR NEWEST",
    "doks/old 1.34.7-do.1 - 1.35.4-do.1 1.36.1-do.0",
    "doks/older 1.33.10-do.1 - 1.34.7-do.1 1.36.1-do.0",
    "mk8s/edge 1.35.3 1.35.9 1.36.5 1.36.5",
  ]);
  expect(JSON.parse((await slipway("get --outdated -l env=prod -o json")).stdout)).toMatchObject([
    { metadata: { name: "old" }, upgrades: ["1.36.1-do.0", "1.35.4-do.1", "1.35.2-do.0"] },
  ]);
  expect((await slipway("get doks/new --outdated")).stdout).toBe("No upgrade is on offer.\n");

  digitalOcean.failNext({ method: "GET", with: 403 });
  const { code, stdout, stderr } = await slipway("get --outdated");
  expect([code, rows(stdout).length]).toEqual([1, 2]);
  expect(stderr).toContain("doks/new, doks/old, doks/older: ");
});

it("merges a context for each selected cluster that can be entered, and chooses none", async (test) => {
  const { slipway, api, cwd } = await fleetOf(test, [doks("a", "1.34"), doks("b", "1.34"), doks("c", "1.34", "dev")]);
  await api.apply(doks("never-made", "1.2"));
  await api.apply({ ...aGvc(), metadata: { name: "shop", labels: { env: "prod" } } });
  const { code, stderr } = await slipway("kubeconfig --merge -l env=prod --role view");
  expect([code, stderr.match(/^✖ \S+/gm)]).toEqual([1, ["✖ doks/never-made:"]]);
  const merged = parse(readFileSync(join(cwd, "kubeconfig"), "utf8"));
  expect(merged.contexts.map(({ name }) => name)).toEqual(["slipway-doks-a-view", "slipway-doks-b-view"]);
  expect(merged.users[1].user.exec.args.join(" ")).toContain("--role view doks/b");
  expect(merged).not.toHaveProperty("current-context");

  expect((await slipway("kubeconfig --merge -l env=dev")).code).toBe(0);
  await slipway("kubeconfig c --merge --name slipway-doks-a");
  const clash = await slipway("kubeconfig --merge -l env=prod");
  expect(clash).toMatchObject({
    stdout: expect.stringContaining("slipway-doks-b"),
    stderr: expect.stringContaining("doks/a --merge --name"),
  });
  for (const wrong of [
    "-l env=dev",
    "a --merge -l env=dev",
    "--merge",
    "--merge --use -l env=dev",
    "--merge -l env=none",
  ]) {
    expect(await slipway(`kubeconfig ${wrong}`), wrong).toMatchObject({ code: 1, stdout: "" });
  }
});

it("imports a file for each cluster, and none if one would be overwritten", async (test) => {
  const { slipway, cwd } = await fleetOf(test, [doks("a", "1.34"), doks("b", "1.34")]);
  const line = "import doks --all --dir new/clusters";
  const listed = { code: 0, stdout: "new/clusters/doks-a.yaml\nnew/clusters/doks-b.yaml\n" };
  expect(await slipway(line)).toMatchObject(listed);
  expect(await slipway(line)).toMatchObject(listed);
  expect(JSON.parse((await slipway("validate -f new -o json")).stdout)).toHaveLength(2);

  const folder = join(cwd, "new/clusters");
  rmSync(join(folder, "doks-a.yaml"));
  writeFileSync(join(folder, "doks-b.yaml"), "# mine");
  expect(await slipway(line)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("doks-b.yaml: exists already"),
  });
  expect([readdirSync(folder), readFileSync(join(folder, "doks-b.yaml"), "utf8")]).toEqual([["doks-b.yaml"], "# mine"]);
});
