import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { SIMULATOR_TOKEN, startDigitalOceanSimulator } from "../../../local/simulators/digitalocean/index.ts";
import { Api } from "../../support/api.ts";
import { runCli, spawnCli } from "../../support/cli.ts";
import { aDoksCluster, pool } from "../../support/specs.ts";

const INSTANT = { createCluster: 0, deleteCluster: 0, leaveVpc: 0, addNodes: 0, removeNodes: 0, staleReads: 0 };
const PATIENTLY = { timeout: 60_000 };

const withNodes = (count: number) => aDoksCluster({ nodePools: [pool("web", count)] });

async function startMachine() {
  const folder = mkdtempSync(join(tmpdir(), "slipway-folder-"));
  const digitalOcean = await startDigitalOceanSimulator({ durations: INSTANT });
  onTestFinished(async () => {
    await digitalOcean.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  const at = (name: string) => join(folder, name);
  const envOf = (home: string) => ({
    SLIPWAY_HOME: at(home),
    DIGITALOCEAN_API_URL: digitalOcean.url,
    DIGITALOCEAN_TOKEN: SIMULATOR_TOKEN,
  });
  return {
    at,
    envOf,
    counts: () => digitalOcean.clusters().map(({ node_pools }) => node_pools[0]!.count),
    /** Runs `slipway serve` for as long as `use` takes, which it must outlive. */
    async serving(home: string, use: (api: Api, said: () => string) => Promise<unknown>, shell?: string) {
      const service = spawnCli(["serve"], { env: envOf(home), shell });
      const exit = once(service, "exit");
      let said = "";
      for (const stream of [service.stdout, service.stderr]) stream.on("data", (text) => (said += text));
      try {
        await expect.poll(() => said, PATIENTLY).toContain("listening");
        const { url, token } = JSON.parse(readFileSync(join(at(home), "service.json"), "utf8"));
        const headers = { Authorization: `Bearer ${token}` };
        await use(new Api((method, path, { body }) => fetch(url + path, { method, body, headers })), () => said);
      } finally {
        service.kill("SIGTERM");
        await exit;
      }
      expect(await exit, said).toEqual([0, null]);
    },
  };
}

describe("a copy of the service's folder", () => {
  it.for(["beside", "over"])("that is put %s the original changes nothing until it is resumed", async (where) => {
    const { at, envOf, serving, counts } = await startMachine();
    await serving("home", (api) => api.apply(withNodes(3)));
    cpSync(at("home"), at("copy"), { recursive: true, preserveTimestamps: true });
    await serving("home", (api) => api.apply(withNodes(2)));
    const home = where === "over" ? "home" : "copy";
    if (where === "over") {
      rmSync(at("home/table"), { recursive: true });
      cpSync(at("copy"), at("home"), { recursive: true });
    }

    for (const _start of ["first", "second"]) {
      await serving(home, async (api, said) => {
        await expect.poll(async () => (await api.status("doks/staging")).phase, PATIENTLY).toBe("Drifted");
        expect((await runCli(["reconcile"], { env: envOf(home) })).stderr).toMatch(/is a copy.*resume --all/s);
        expect([counts(), said()]).toEqual([[2], expect.stringMatching(/is a copy.*resume --all/s)]);
      });
    }
    await serving(home, (api) => api.resume("all"));
    await serving(home, () => expect.poll(counts, PATIENTLY).toEqual([3]));
  });

  it("is assumed where the record of its identity is damaged", async () => {
    const { at, serving } = await startMachine();
    await serving("home", async () => undefined);
    writeFileSync(at("home/identity.json"), "");
    await serving("home", async (api) => expect((await api.ok("GET", "/v1/service")).paused).toBeDefined());
  });

  it("is not seen in one that was renamed, or that has no record of its identity", async () => {
    const { at, serving } = await startMachine();
    const expectNoPause = async (api: Api) => expect((await api.ok("GET", "/v1/service")).paused).toBeUndefined();
    await serving("home", expectNoPause);
    renameSync(at("home"), at("moved"));
    await serving("moved", expectNoPause);
    cpSync(at("moved"), at("older"), { recursive: true, filter: (path) => !path.includes("identity") });
    await serving("older", expectNoPause);
  });
});

// A limit on a file's size fails a write as a full disk does, and needs no root.
describe("a disk that takes no more", () => {
  const limited = (blocks: number) => `ulimit -f ${blocks}; exec "$@"`;

  it.for(["serve", "get"])("is named by %s, when the service cannot start", async (command) => {
    const { at, envOf } = await startMachine();
    const { code, stderr } = await runCli([command], { env: envOf("home"), shell: limited(0) });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/home cannot be written: .*too large.*Make room/is)]);
    expect(existsSync(at("home/service.json"))).toBe(false);
  });

  it("is named by a running service, which carries on by itself and has lost nothing", async () => {
    const { at, serving, counts } = await startMachine();
    await serving("home", async () => undefined);
    writeFileSync(at("home/service.log"), " ".repeat(200_000));
    const accepted: string[] = [];
    const use = async (api: Api, said: () => string) => {
      const large = await api.request("PUT", "/v1/secrets/large", { value: "x".repeat(65_000) });
      expect(large).toMatchObject({ status: 507, body: { code: "DiskUnwritable" } });
      for (;;) {
        const cluster = aDoksCluster({ nodePools: [pool("web", 1)] }, { name: `c${accepted.length}` });
        const reply = await api.request("PUT", `/v1/resources/doks/c${accepted.length}`, cluster);
        if (reply.status === 202) accepted.push(reply.body.id);
        else {
          expect(reply).toMatchObject({ status: 507, body: { detail: expect.stringContaining("too large") } });
          break;
        }
      }
      await expect.poll(said, PATIENTLY).toMatch(/cannot be written.*can be written again/s);
      const states = () =>
        Promise.all(accepted.map(async (id) => (await api.request("GET", `/v1/operations/${id}`)).body.state));
      await expect.poll(states, PATIENTLY).toEqual(accepted.map(() => "Succeeded"));
    };
    await serving("home", use, limited(60));
    expect(accepted).not.toEqual([]);
    await serving("home", async (api) => {
      const phases = async () => (await api.list()).map(({ status }) => status.phase);
      await expect
        .poll(async () => (await phases()).join(), PATIENTLY)
        .toBe(
          counts()
            .map(() => "Ready")
            .join(),
        );
      expect(counts().length).toBeGreaterThanOrEqual(accepted.length);
    });
  });
});
