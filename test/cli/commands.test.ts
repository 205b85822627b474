import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, it } from "vitest";
import { tokenFor } from "../../local/embedded/index.ts";
import {
  type DigitalOceanSimulator,
  SIMULATOR_TOKEN,
  startDigitalOceanSimulator,
} from "../../local/simulators/digitalocean/index.ts";
import { createByHand } from "../support/by-hand.ts";
import { runCli, spawnCli } from "../support/cli.ts";
import { SkippingClock } from "../support/clock.ts";
import { doks, folderWith } from "./fixtures.ts";

describe.concurrent("against the embedded service", () => {
  const home = mkdtempSync(join(tmpdir(), "slipway-cli-"));
  let cloud: DigitalOceanSimulator;
  // The service refuses a command that names another provider URL than its own.
  const embedded = () => ({ SLIPWAY_HOME: home, DIGITALOCEAN_API_URL: cloud.url });
  let service: ReturnType<typeof spawnCli>;
  let url: string;

  const slipway = (line: string, stdin?: string): ReturnType<typeof runCli> =>
    runCli(line.split(" "), { env: embedded(), stdin });
  const exists = (name: string): boolean => cloud.clusters().some((cluster) => cluster.name === name);

  beforeAll(async () => {
    const durations = { createCluster: 0, addNodes: 0, removeNodes: 0, deleteCluster: 0, leaveVpc: 0, staleReads: 0 };
    cloud = await startDigitalOceanSimulator({ durations });
    const env = { ...embedded(), DIGITALOCEAN_TOKEN: SIMULATOR_TOKEN };
    service = spawnCli(["serve"], { env });
    url = /http:\S+/.exec(String(await once(service.stdout, "data")))![0];
  });

  afterAll(async () => {
    service.kill("SIGTERM");
    const [code] = await once(service, "exit");
    await cloud.stop();
    rmSync(home, { recursive: true, force: true });
    if (code !== 0) throw new Error(`serve ended with ${code}`);
  });

  it("pauses a cluster, calls off the change that waits, and resumes", async ({ expect }) => {
    await slipway("apply -f - --yes", doks("halted"));
    expect((await slipway("pause halted --for 2h")).stdout).toMatch(/paused by .*, resumes in 1h 59m/);
    expect(await slipway("delete halted --yes")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("slipway resume doks/halted"),
    });
    expect((await slipway("get halted")).stdout).toContain("Deleting (paused)");
    expect(await slipway("cancel halted")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Nothing had been changed"),
    });
    expect([(await slipway("resume halted")).code, (await slipway("pause")).code, exists("halted")]).toEqual([
      0,
      1,
      true,
    ]);
  });

  it("takes a cluster through its life", async ({ expect }) => {
    const spec = doks("life");
    const plan = await slipway("plan -f - --detailed-exitcode", spec);
    expect(plan).toMatchObject({ code: 2, stdout: expect.stringContaining(`Service: ${home}`) });
    expect(await slipway("apply -f -", spec)).toMatchObject({ code: 3, stderr: expect.stringContaining("--yes") });
    expect(exists("life")).toBe(false);

    const applied = await slipway("apply -f - --yes -o json", spec);
    expect(JSON.parse(applied.stdout)).toMatchObject([{ state: "Succeeded", resource: { name: "life" } }]);
    const again = await slipway("apply -f -", spec);
    expect(again).toMatchObject({ code: 0, stdout: expect.stringContaining("Nothing changed") });
    const quiet = await slipway("apply -f - -o json", spec);
    expect(JSON.parse(quiet.stdout)).toMatchObject([{ state: "Succeeded", preview: true, upToDate: true }]);

    const [one, description, kubeconfig, check] = await Promise.all(
      ["get life -o json", "describe doks/life", "kubeconfig life", "reconcile life"].map((line) => slipway(line)),
    );
    expect(JSON.parse(one!.stdout)).toMatchObject({ spec: { region: "fra1" }, status: { phase: "Ready" } });
    expect(description?.stdout).toMatch(/Phase +Ready/);
    expect(kubeconfig?.stdout).toContain("current-context:");
    expect(check).toMatchObject({ code: 0, stdout: expect.stringMatching(/doks\/life +Ready/) });

    expect(await slipway("delete life --yes")).toMatchObject({ code: 0 });
    expect(exists("life")).toBe(false);
  });

  it("approves what another client has submitted, but only with a yes", async ({ expect }) => {
    await slipway("apply -f - --yes", doks("held"));
    const headers = { authorization: `Bearer ${await tokenFor(home, url)}` };
    await fetch(`${url}/v1/resources/doks/held`, { method: "DELETE", headers });
    const held = await slipway("reconcile held");
    expect(held).toMatchObject({ code: 3, stdout: expect.stringContaining("slipway approve doks/held") });
    expect(await slipway("approve held")).toMatchObject({ code: 3 });
    expect(exists("held")).toBe(true);
    expect(await slipway("approve held --yes")).toMatchObject({ code: 0 });
    expect(exists("held")).toBe(false);
  });

  it("imports a cluster, adopts it, and then plans its cost", async ({ expect }) => {
    await createByHand({ digitalOcean: cloud, clock: new SkippingClock() }, "legacy");
    const { stdout: spec } = await slipway("import doks legacy");
    expect(await slipway("apply -f - --yes --adopt", spec)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Adopt cluster legacy"),
    });
    const { stdout } = await slipway("plan -f -", spec.replace("nodeCount: 1", "nodeCount: 3"));
    expect(stdout).toContain("Node cost: $24 → $72 a month (+$48)");
  });

  it("lists versions", async ({ expect }) => {
    expect(await slipway("versions doks 1.35")).toMatchObject({ code: 0, stdout: "1.35.4-do.1\n1.35.2-do.0\n" });
  });

  it("leaves an orphan running", async ({ expect }) => {
    await slipway("apply -f - --yes", doks("orphan"));
    expect(await slipway("delete orphan --orphan --yes")).toMatchObject({ code: 0 });
    expect(await slipway("get doks/orphan")).toMatchObject({ code: 1 });
    expect(exists("orphan")).toBe(true);
  });

  it("stores secrets and credentials from standard input, and lists only their names", async ({ expect }) => {
    await Promise.all([slipway("secret set key", "hunter2\n"), slipway("credential set digitalocean --name ci", "x")]);
    const env = { SLIPWAY_HOME: home, SLIPWAY_ENDPOINT: url };
    const [secrets, credentials] = await Promise.all([
      runCli(["secret", "list", "-o", "json"], { env }),
      slipway("credential list"),
    ]);
    expect(JSON.parse(secrets.stdout)).toEqual([{ name: "key" }]);
    expect(credentials.stdout).toMatch(/digitalocean +ci/);
    const deletions = await Promise.all([
      slipway("secret delete key"),
      slipway("credential delete digitalocean --name ci"),
    ]);
    expect(deletions).toMatchObject([{ code: 0 }, { code: 0 }]);
  });

  it("runs the demo in a sandbox of its own, and leaves nothing behind", async (test) => {
    const TMPDIR = folderWith(test);
    const { code, stdout } = await runCli(["demo"], { env: { CI: "true", TMPDIR, SLIPWAY_HOME: home } });
    test.expect(code).toBe(0);
    test.expect(stdout).toMatch(/simulated[\s\S]*doks\/staging +Ready +ok[\s\S]*SystemPodsReady +True/);
    test.expect(readdirSync(TMPDIR)).toEqual([]);
    test.expect(exists("staging")).toBe(false);
  });
});
