import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import type { WireCluster } from "../../../local/simulators/digitalocean/index.ts";
import { expectViolation } from "../../support/contracts/verify.ts";
import { aCluster, aSimulator, CLUSTERS } from "./digitalocean-fixture.ts";

interface Page {
  kubernetes_clusters: WireCluster[];
  links: { pages: { next?: string } };
  meta: { total: number };
}

describe("access", () => {
  it("depends on the token's team and scopes", async () => {
    const { simulator, send, running } = await aSimulator();
    const { path } = await running({ tags: ["a"] });
    simulator.addToken({ token: "stranger", uuid: "another-team" });
    simulator.addToken({ token: "reader", scopes: ["kubernetes:read"] });

    expect(await send("GET", path, undefined, "wrong")).toMatchObject({ status: 401, body: { id: "unauthorized" } });
    expect(await send("GET", path, undefined, "stranger")).toMatchObject({ status: 404, body: { id: "not_found" } });
    expect(await send("DELETE", path, undefined, "reader")).toMatchObject({ status: 403, body: { id: "forbidden" } });
    expect((await send("GET", path, undefined, "reader")).body).toMatchObject({ kubernetes_cluster: { tags: [] } });
    expectViolation(/^request GET \/v2\/nothing: /);
    expect(await send("GET", "/v2/nothing")).toMatchObject({ status: 404, body: { id: "not_found" } });
  });

  it("mints a token on every request for credentials, and logs that as a write", async () => {
    const { simulator, send, running } = await aSimulator();
    const { path } = await running();
    const credentials = await send("GET", `${path}/credentials?expiry_seconds=60`);
    const kubeconfig = await send<string>("GET", `${path}/kubeconfig`);
    await send("GET", path);

    expect(credentials.body.expires_at).toBe("2026-01-01T00:07:00Z");
    expect(simulator.mintedTokens()).toEqual([credentials.body.token, parse(kubeconfig.body).users[0].user.token]);
    expect(simulator.writes().map((write) => write.path)).toEqual([
      CLUSTERS,
      `${path}/credentials?expiry_seconds=60`,
      `${path}/kubeconfig`,
    ]);
  });

  it("is limited by the minute, with a retry-after, and by the hour, without one", async () => {
    const { send, skip } = await aSimulator({ rateLimit: { perMinute: 2, perHour: 3 } });
    const ask = async (): Promise<unknown[]> => {
      const { status, headers } = await send("GET", "/v2/account");
      return [status, headers.get("ratelimit-remaining"), headers.get("retry-after")];
    };
    expect([await ask(), await ask(), await ask()]).toEqual([
      [200, "2", null],
      [200, "1", null],
      [429, "1", "60"],
    ]);
    skip(60);
    expect(await ask()).toEqual([200, "0", null]);
    expect(await ask()).toEqual([429, "0", null]);
    skip(3600);
    expect(await ask()).toEqual([200, "2", null]);
  });
});

describe("lists", () => {
  it("come in pages", async () => {
    const { send, running } = await aSimulator();
    for (let index = 0; index < 21; index++) await running({ name: `c${index}` });
    const first = (await send<Page>("GET", CLUSTERS)).body;
    const second = (await send<Page>("GET", first.links.pages.next!)).body;

    expect([first.kubernetes_clusters.length, first.meta.total]).toEqual([20, 21]);
    expect(second.kubernetes_clusters.map(({ name }) => name)).toEqual(["c0"]);
    expect(second.links.pages.next).toBeUndefined();
    expect((await send("GET", "/v2/droplets?per_page=1")).body.meta).toEqual({ total: 42 });
  });
});

describe("faults", () => {
  it.each([
    ["before", 0],
    ["after", 1],
  ] as const)("can drop the connection %s a write", async (when, clusters) => {
    const { simulator, send } = await aSimulator();
    simulator.failNext({ method: "POST", path: /clusters$/, when, with: "drop" });
    await expect(send("POST", CLUSTERS, aCluster())).rejects.toThrow();
    expect(simulator.clusters()).toHaveLength(clusters);
    expect(simulator.writes()).toMatchObject([{ status: "drop", committed: clusters === 1 }]);
  });

  it("come as often as asked for", async () => {
    const { simulator, send } = await aSimulator();
    simulator.failNext({ path: /account$/g, with: 500, times: 2 });
    for (const status of [500, 500, 200]) expect((await send("GET", "/v2/account")).status).toBe(status);
    expect(simulator.requests[0]?.responseBody).toMatchObject({ id: "server_error" });
  });

  it("can be any reply", async () => {
    const { simulator, send } = await aSimulator();
    simulator.intercept = async ({ isWrite }, when) =>
      isWrite && when === "after" ? { status: 502, body: "<html>Bad gateway</html>" } : undefined;
    expect(await send("POST", CLUSTERS, aCluster())).toMatchObject({ status: 502, body: "<html>Bad gateway</html>" });
    expect((await send<Page>("GET", CLUSTERS)).body.meta.total).toBe(1);
  });
});

describe("the state file", () => {
  function aStateFile(): string {
    const folder = mkdtempSync(join(tmpdir(), "slipway-simulator-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    return join(folder, "state.json");
  }

  it("carries unfinished work across a restart", async () => {
    const stateFile = aStateFile();
    const first = await aSimulator({ stateFile });
    await first.send("POST", CLUSTERS, aCluster());
    await first.simulator.stop();

    const second = await aSimulator({ stateFile });
    expect(second.simulator.clusters()).toMatchObject([{ name: "demo", status: { state: "provisioning" } }]);
    second.skip(360);
    expect(second.simulator.clusters()).toMatchObject([{ status: { state: "running" } }]);
  });

  it("is refused when it has another format", async () => {
    const stateFile = aStateFile();
    writeFileSync(stateFile, '{"format":2}');
    await expect(aSimulator({ stateFile })).rejects.toThrow("Delete it to start afresh");
  });
});
