import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { tokenFor } from "../../local/embedded/index.ts";
import {
  type DigitalOceanSimulator,
  SIMULATOR_TOKEN,
  startDigitalOceanSimulator,
} from "../../local/simulators/digitalocean/index.ts";
import { NOWHERE, runCli, spawnCli } from "../support/cli.ts";
import { runConsole } from "../support/console.ts";
import { cloudFormationWith, gatewayTo, REGION, SESSION } from "./aws-stand-ins.ts";
import { doks, folderWith } from "./fixtures.ts";
import { anOperation } from "./scripted-service.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const CURL_CAN_SIGN = String(spawnSync("curl", ["--help", "all"]).stdout).includes("--aws-sigv4");
const NO_KEYS = { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined, AWS_SESSION_TOKEN: undefined };

const slipway = (line: string, env: Record<string, string | undefined>, stdin?: string) =>
  runCli(line.split(" "), { env, stdin });

describe.concurrent("behind a gateway that checks signatures", () => {
  const home = mkdtempSync(join(tmpdir(), "slipway-cli-"));
  const service = { url: "", token: "" };
  let cloud: DigitalOceanSimulator;
  // The service refuses a command that names another provider URL than its own.
  const embedded = () => ({ SLIPWAY_HOME: home, DIGITALOCEAN_API_URL: cloud.url });
  let server: ReturnType<typeof spawnCli>;

  beforeAll(async () => {
    const durations = { createCluster: 0, addNodes: 0, removeNodes: 0, deleteCluster: 0, leaveVpc: 0, staleReads: 0 };
    cloud = await startDigitalOceanSimulator({ durations });
    server = spawnCli(["serve"], { env: embedded() });
    service.url = /http:\S+/.exec(String(await once(server.stdout, "data")))![0];
    service.token = (await tokenFor(home, service.url))!;
    const stored = await slipway("credential set digitalocean", embedded(), SIMULATOR_TOKEN);
    const applied = await slipway("apply -f - --yes", embedded(), doks("base"));
    expect([stored, applied]).toMatchObject([{ code: 0 }, { code: 0 }]);
  });

  afterAll(async () => {
    server.kill("SIGTERM");
    await once(server, "exit");
    await cloud.stop();
    rmSync(home, { recursive: true, force: true });
  });

  it("signs the calls of the console's page", async (test) => {
    const { url, token, stop } = await runConsole((await gatewayTo(test, service)).env);
    test.onTestFinished(async () => void (await stop()));
    const headers = { authorization: `Bearer ${token}` };
    const list = await fetch(`${url}/v1/resources`, { headers });
    test.expect(await list.text()).toContain('"name":"base"');
    const pause = await fetch(`${url}/v1/pauses/doks/absent`, { method: "PUT", headers, body: '{ "for": "1h" }' });
    test.expect(await pause.json()).toMatchObject({ status: 404, code: "NotFound" });
  });

  it("applies through throttling, and leaves a deletion for an approver", async (test) => {
    const { env, url } = await gatewayTo(test, service, { deny: /approvals/, throttle: [429, 503] });
    const applied = await slipway("apply -f - --yes", env, doks("held"));
    test
      .expect(applied)
      .toMatchObject({ code: 0, stderr: "", stdout: test.expect.stringContaining(`Service: ${url}`) });
    for (const line of ["delete held --yes", "delete held --yes --no-wait"]) {
      const { code, stdout } = await slipway(line, env);
      test.expect(stdout).toMatch(/approver managed policy[\s\S]*slipway approve doks\/held/);
      test.expect(code).toBe(3);
    }
    test.expect(cloud.clusters().map(({ name }) => name)).toContain("held");
  });

  it("sends a write again that Lambda turned away, and polls only a few operations at once", async (test) => {
    const throttle = [0, ...Array(4).fill(500)];
    const { env, polls } = await gatewayTo(test, service, { throttle });
    const fleet = Array.from({ length: 8 }, (_, index) => doks(`many-${index}`)).join("\n---\n");
    test.expect(await slipway("apply -f - --yes", env, fleet)).toMatchObject({ code: 0 });
    test.expect(throttle).toEqual([]);
    test.expect(polls.most).toBeOneOf([1, 2, 3]);
  });

  it("blames the clock when the gateway's is far from it", async (test) => {
    const { env } = await gatewayTo(test, service, { skewMinutes: -20 });
    test.expect((await slipway("get", env)).stderr).toContain("Set this machine's clock right");
  });

  it("gives up when told to come back later than it would wait", async (test) => {
    const { env, verified } = await gatewayTo(test, service, { throttle: [429], retryAfter: "3600" });
    test.expect((await slipway("get", env)).stderr).toContain("Lambda concurrency");
    test.expect(verified).toHaveLength(1);
  });

  it.for([
    ["are missing", NO_KEYS, "No AWS credentials were found"],
    ["have expired", { AWS_SESSION_TOKEN: "expired" }, "aws sso login"],
    ["are wrong", { AWS_SECRET_ACCESS_KEY: "wrong" }, "did not accept the request's signature"],
    ["have no region", { AWS_REGION: undefined }, "--region or AWS_REGION"],
    ["lack a policy", {}, "kubeconfig reader managed policy"],
  ] as const)("says what to do when credentials %s", async ([, change, said], test) => {
    const { env } = await gatewayTo(test, service, { deny: /kubeconfigs/ });
    const result = await slipway("kubeconfig doks/base", { ...env, ...change });
    test.expect(result).toMatchObject({ code: 1, stderr: test.expect.stringContaining(said) });
  });

  it("keeps a context for a stack, with its region and profile", async (test) => {
    const { url } = await gatewayTo(test, service);
    const settings = Object.entries(SESSION).map(([name, value]) => `${name.toLowerCase()} = ${value}\n`);
    const HOME = folderWith(test, { ".aws/credentials": `[ops]\n${settings.join("")}` });
    const AWS_ENDPOINT_URL = await cloudFormationWith(test, { Slipway: [{ OutputKey: "Endpoint", OutputValue: url }] });

    const add = `context add prod --stack Slipway --region ${REGION} --profile ops`;
    test.expect(await slipway(add, { HOME, AWS_ENDPOINT_URL })).toMatchObject({ code: 0, stderr: "" });
    test.expect(JSON.parse(readFileSync(join(HOME, ".config/slipway/contexts.json"), "utf8"))).toEqual({
      format: 1,
      current: "prod",
      contexts: [{ name: "prod", endpoint: url, stack: "Slipway", region: REGION, profile: "ops" }],
    });
    const { stdout } = await slipway("plan -f -", { HOME, CI: "true" }, doks("base"));
    test.expect(stdout).toContain(`Service: context prod at ${url}`);
  });

  it.for([
    ["App", 0, "doks/base"],
    ["Other", 1, "has no Slipway endpoint"],
    ["Gone", 1, `There is no stack "Gone" in ${REGION}`],
  ] as const)("looks for the endpoint in the stack %s", async ([SLIPWAY_STACK, code, said], test) => {
    const { url, env } = await gatewayTo(test, service);
    const Other = [{ OutputKey: "DatabaseEndpoint", OutputValue: NOWHERE }];
    const App = [...Other, { OutputKey: "FleetEndpoint1A2B", OutputValue: url, Description: "Slipway endpoint" }];
    const AWS_ENDPOINT_URL = await cloudFormationWith(test, { App, Other });
    const result = await slipway("get", { ...env, SLIPWAY_ENDPOINT: undefined, SLIPWAY_STACK, AWS_ENDPOINT_URL });
    test.expect(result.stdout + result.stderr).toContain(said);
    test.expect(result.code).toBe(code);
  });

  it("has a doctor who finds no fault in a missing permission", async (test) => {
    const { env } = await gatewayTo(test, service, { deny: /permissions\/(approver|kubeconfig-reader|break-glass)/ });
    const { code, stdout } = await slipway("doctor base -o json", env);
    test
      .expect(JSON.parse(stdout))
      .toMatchObject([
        { check: "endpoint", status: "ok" },
        ...["viewer", "planner", "operator"].map((subject) => ({ subject, status: "ok" })),
        ...["approver", "kubeconfig reader", "break-glass"].map((subject) => ({ subject, status: "info" })),
        { subject: "administrator", status: "ok" },
        { check: "schedule", status: "ok" },
        { check: "credentials", status: "ok" },
        { subject: "doks/base", status: "ok" },
      ]);
    test.expect(code).toBe(0);
  });

  it("has a doctor who does not take a refusal of every question for a lack of every permission", async (test) => {
    const { env } = await gatewayTo(test, service, { deny: /permissions/ });
    const { code, stdout } = await slipway("doctor -o json", env);
    test.expect(JSON.parse(stdout)).toMatchObject([{ check: "endpoint" }, { code: "PermissionsUnknown" }]);
    test.expect(code).toBe(1);
  });

  it("has a doctor who reports a silent sweep and each host that is out of reach", async (test) => {
    const problems = ["127.0.0.1:1", "127.0.0.1:2"].map((host) => ({
      host,
      message: "refused",
      remedy: "Start sshd.",
    }));
    const failure = { code: "HostsUnreachable", message: "2 hosts cannot be reached.", remedy: "See each.", problems };
    const replies = {
      "/v1/health": { status: 200, body: { lastSweepAt: "2020-01-01T00:00:00Z", sweepIntervalSeconds: 300 } },
      "/v1/probes/K0sCluster/edge": { status: 202, body: anOperation({ preview: true, state: "Failed", failure }) },
    };
    const { code, stdout } = await slipway("doctor k0s/edge", (await gatewayTo(test, service, { replies })).env);
    test.expect(stdout).toMatch(/✖ schedule: .*\n.*schedule is enabled/);
    test.expect(stdout).toMatch(/127.0.0.1:1: refused\n +Start sshd.\n +127.0.0.1:2: refused/);
    test.expect(code).toBe(1);
  });

  it("names the resources that a new token cannot see", async (test) => {
    const { code, stderr } = await slipway("credential set digitalocean", (await gatewayTo(test, service)).env, "bad");
    test.expect(stderr).toMatch(/the old one stays[\s\S]*doks\/base: /);
    test.expect(code).toBe(1);
  });

  it.skipIf(!CURL_CAN_SIGN)("takes the curl example from the API's page", async (test) => {
    const { env } = await gatewayTo(test, service);
    const [, example = ""] =
      /```sh\n([^`]*--aws-sigv4[^`]*)```/.exec(readFileSync(`${ROOT}/docs/reference/using-the-api.md`, "utf8")) ?? [];
    const options = { cwd: ROOT, env: { ...env, PATH: process.env.PATH } };
    const { stdout } = await promisify(execFile)("sh", ["-ec", example], options);
    const replies = stdout.trim().split("\n");
    test
      .expect(replies.map((reply) => JSON.parse(reply)))
      .toMatchObject([{ items: test.expect.any(Array) }, { preview: true, resource: { name: "staging" } }]);
  });

  it.for(["--help", "validate -f -", "get"])("loads no AWS SDK for %s", async (line, test) => {
    const NODE_V8_COVERAGE = folderWith(test);
    test.expect(await slipway(line, { ...embedded(), NODE_V8_COVERAGE }, doks("a"))).toMatchObject({ code: 0 });
    const coverage = readdirSync(NODE_V8_COVERAGE).map((name) => readFileSync(join(NODE_V8_COVERAGE, name), "utf8"));
    const loaded = [...coverage.join().matchAll(/"url":"(file:[^"]+)"/g)].map(([, url]) => new URL(url!));
    test.expect(loaded).not.toEqual([]);
    test.expect(loaded.filter((url) => /node_modules\/@(aws-sdk|smithy)/.test(readFileSync(url, "utf8")))).toEqual([]);
  });
});
