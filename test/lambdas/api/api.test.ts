import { afterAll, describe, expect, it, vi } from "vitest";
import { stringify } from "yaml";
import { SIMULATOR_TOKEN } from "../../../local/simulators/digitalocean/index.ts";
import { aDoksCluster, aK0sCluster, pool } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

vi.stubEnv("TABLE", "disk");
afterAll(() => vi.unstubAllEnvs());

const REF = "doks/staging";
const URL = `/v1/resources/${REF}`;

describe("submitting", () => {
  it("takes YAML, and answers 202 with an operation", async () => {
    const { api } = await startWorld();
    const { status, headers, body } = await api.request(
      "PUT",
      URL,
      stringify(aDoksCluster({}, { labels: { env: "test" } })),
    );
    expect([status, headers.get("location")]).toEqual([202, `/v1/operations/${body.id}`]);
    expect(await api.follow(body)).toMatchObject({ state: "Succeeded", requestedBy: "tester" });
    expect(await api.get(REF)).toMatchObject({ metadata: { labels: { env: "test" } }, spec: { region: "fra1" } });
  });

  it("refuses a bad spec with all its problems, and stores nothing, not even its secrets", async () => {
    const world = await startWorld({ hosts: 2 });
    const bad = aK0sCluster(world.fleet, ["controler", { role: "worker", noTaints: true, colour: "red" }]);
    const { status, headers, body } = await world.api.request("PUT", "/v1/resources/k0s/edge", stringify(bad));
    expect([status, headers.get("content-type")]).toEqual([422, "application/problem+json"]);
    expect(body.problems.map(({ field }) => field)).toEqual([
      "spec.hosts[0].role",
      "spec.hosts[1].noTaints",
      "spec.hosts[1].colour",
    ]);
    expect(body.problems).toEqual(
      Array(3).fill(expect.objectContaining({ line: expect.any(Number), remedy: expect.any(String) })),
    );
    expect([world.everythingButSecrets(), await world.storage.vault.list("")]).toEqual(["", []]);
  });

  it("refuses what the service cannot read or does not have", async () => {
    const { api, fleet, storage } = await startWorld({ hosts: 3 });
    const cluster = aK0sCluster(fleet, [
      { role: "controller", k0sBinaryPath: "/etc/passwd" },
      { role: "worker", ssh: { key: undefined, keyPath: "/etc/shadow" }, k0sBinaryPath: { upload: "0".repeat(64) } },
      { role: "worker", ssh: { key: { secretRef: "absent" } } },
    ]);
    const { body } = await api.request("PUT", "/v1/resources/k0s/edge", cluster);
    expect(body.problems.map(({ field }) => field)).toEqual([
      "spec.hosts[0].k0sBinaryPath",
      "spec.hosts[1].ssh.key",
      "spec.hosts[2].ssh.key",
      "spec.hosts[1].k0sBinaryPath",
    ]);
    expect(await storage.vault.list("")).toEqual([]);
  });

  it.each([
    ["/v1/resources/doks/other", 422],
    ["/v1/resources/k0s/staging", 422],
    ["/v1/resources/toaster/staging", 404],
    [`${URL}?dryrun=true`, 422],
    [`${URL}?dryRun=1`, 422],
  ])("does not act on a PUT to %s", async (path, status) => {
    const { api } = await startWorld();
    expect((await api.request("PUT", path, aDoksCluster())).status).toBe(status);
    expect(await api.list()).toEqual([]);
  });

  it("honours If-Match and If-None-Match", async () => {
    const { api } = await startWorld();
    const put = async (count: number, headers: object) =>
      (await api.request("PUT", URL, aDoksCluster({ nodePools: [pool("web", count)] }), headers)).status;
    expect(await put(1, { "If-Match": "*" })).toBe(412);
    expect(await put(1, { "If-None-Match": "*" })).toBe(202);
    expect(await put(2, { "If-None-Match": "*" })).toBe(412);
    const etag = (await api.request("GET", URL)).headers.get("etag");
    expect(await put(2, { "If-Match": etag })).toBe(202);
    expect(await put(3, { "If-Match": etag })).toBe(412);
    expect((await api.request("DELETE", URL, undefined, { "If-Match": etag })).status).toBe(412);
  });

  it("takes 1,000 hosts, and refuses one more, or over 1 MiB", async () => {
    const { api, fleet, runtime } = await startWorld({ hosts: 1 });
    runtime.workflows.stop();
    await api.ok("PUT", "/v1/secrets/key", { value: fleet.privateKey });
    const put = (count: number, config = {}) => {
      const ssh = (index: number) => ({ address: "127.0.0.1", port: index + 1, key: { secretRef: "key" } });
      const hosts = Array.from({ length: count }, (_, index) => ({
        role: index ? "worker" : "controller",
        ssh: ssh(index),
      }));
      return api.request("PUT", "/v1/resources/k0s/edge", aK0sCluster(fleet, [], { hosts, k0s: { config } }));
    };
    expect((await put(1000)).status).toBe(202);
    expect((await put(1001)).body.problems).toMatchObject([{ field: "spec.hosts" }]);
    expect((await put(1, { padding: "x".repeat(1024 * 1024) })).body.problems[0].message).toContain("1 MiB");
  });
});

describe("reading", () => {
  it("pages a list that is slow to read, and filters it by kind", async () => {
    const { api, runtime, storage, clock } = await startWorld();
    runtime.workflows.stop();
    await Promise.all(Array.from({ length: 101 }, (_, index) => api.submit(aDoksCluster({}, { name: `c${index}` }))));
    const { list } = storage.table;
    storage.table.list = (...page) => list(...page).finally(() => clock.advance(6000));
    const first = await api.ok("GET", "/v1/resources?kind=doks");
    expect(first.items).toHaveLength(100);
    const second = await api.ok("GET", `/v1/resources?kind=doks&cursor=${first.next}`);
    expect(new Set([...first.items, ...second.items].map(({ metadata }) => metadata.name)).size).toBe(101);
    expect(second.next).toBeUndefined();
    expect((await api.ok("GET", "/v1/resources?kind=k0s")).items).toEqual([]);
    expect((await api.request("GET", "/v1/resources?cursor=nonsense")).status).toBe(422);
  });

  it("records who read a kubeconfig, and has one that was lost issued again", async () => {
    const { api, logs, storage } = await startWorld();
    await api.apply(aDoksCluster());
    await api.kubeconfig(REF);
    expect(logs).toContainEqual({
      message: "Kubeconfig read",
      resource: REF,
      reader: "tester",
      role: "admin",
      via: "break-glass",
    });

    await storage.vault.delete(`kubeconfigs/${(await api.get(REF)).metadata.uid}`);
    expect((await api.request("GET", `/v1/kubeconfigs/${REF}`)).body.remedy).toContain("reconcile");
    await api.reconcile(REF);
    expect(await api.kubeconfig(REF)).toContain("token:");
  });

  it("describes every route in its OpenAPI document", async () => {
    const { api } = await startWorld();
    const { paths } = await api.ok("GET", "/v1/openapi.json");
    const submit = paths["/v1/resources/{kind}/{name}"].put;
    expect(Object.keys(submit.responses)).toEqual(["202", "default"]);
    expect(JSON.stringify(submit.requestBody)).toContain("nodePools");
  });
});

describe("secrets, credentials and uploads", () => {
  it("are used by name, listed without values, and deleted", async () => {
    const world = await startWorld({ hosts: 1, env: { DIGITALOCEAN_TOKEN: "" } });
    const { api, fleet } = world;
    expect((await api.apply(aDoksCluster())).failure!.remedy).toContain("slipway credential set digitalocean");
    await api.ok("PUT", "/v1/credentials/digitalocean/default", { value: `${SIMULATOR_TOKEN}\n` });
    await api.ok("PUT", "/v1/secrets/deploy-key", { value: fleet.privateKey });
    expect(await api.reconcile(REF)).toMatchObject({ state: "Succeeded" });
    const cluster = aK0sCluster(fleet, [{ role: "single", ssh: { key: { secretRef: "deploy-key" } } }]);
    expect(await api.apply(cluster)).toMatchObject({ state: "Succeeded" });

    expect(await api.ok("GET", "/v1/secrets")).toEqual({ items: [{ name: "deploy-key" }] });
    expect(await api.ok("GET", "/v1/credentials")).toEqual({ items: [{ provider: "digitalocean", name: "default" }] });
    expect(world.everythingButSecrets()).not.toContain(SIMULATOR_TOKEN);
    await api.ok("DELETE", "/v1/secrets/deploy-key");
    expect((await api.request("DELETE", "/v1/secrets/deploy-key")).status).toBe(404);
  });

  it("keeps a token that a provider echoes out of the failure", async () => {
    const world = await startWorld();
    world.digitalOcean.intercept = () => ({ status: 401, body: { message: `bad token ${SIMULATOR_TOKEN}` } });
    expect((await world.api.apply(aDoksCluster())).failure!.message).toContain("bad token (hidden)");
    expect(world.everythingButSecrets()).not.toContain(SIMULATOR_TOKEN);
  });

  it.each(["../credentials/digitalocean/default", "credentials/digitalocean/default"])(
    "lets no spec name %s",
    async (secretRef) => {
      const { api, fleet } = await startWorld({ hosts: 1 });
      await api.ok("PUT", "/v1/credentials/digitalocean/default", { value: SIMULATOR_TOKEN });
      const cluster = aK0sCluster(fleet, [{ role: "single", ssh: { key: { secretRef } } }]);
      expect((await api.request("PUT", "/v1/resources/k0s/edge", cluster)).status).toBe(422);
    },
  );

  it("takes only the announced bytes of an upload, and each file once", async () => {
    const { api } = await startWorld();
    const { upload: sha256 } = await api.upload(Buffer.from("first"));
    expect(await api.ok("POST", "/v1/uploads", { sha256, size: 5 })).toEqual({});

    const announced = { sha256: "a".repeat(64), size: 5 };
    const { target } = await api.ok("POST", "/v1/uploads", announced);
    expect((await fetch(target.url, { method: "PUT", body: "other" })).status).toBe(422);
    expect(await api.ok("POST", "/v1/uploads", announced)).toHaveProperty("target");
  });
});

it("lets nobody in without the token", async () => {
  const { api } = await startWorld();
  for (const Authorization of ["", "Bearer wrong"]) {
    expect((await api.request("GET", "/v1/resources", undefined, { Authorization })).status).toBe(401);
  }
});

it("stamps what it stores with a format, and refuses a newer one", async () => {
  const { api, storage } = await startWorld();
  await api.apply(aDoksCluster());
  const item = (await storage.table.get({ pk: "resources", sk: "DigitalOceanCluster/staging" }))!;
  const stored = JSON.parse(item.body);
  expect(stored).toMatchObject({ format: 1, data: { record: { memo: { format: 1 } } } });
  await storage.table.put({ ...item, body: JSON.stringify({ ...stored, format: 2 }) }, item.version);
  expect((await api.request("GET", URL)).body.code).toBe("FormatTooNew");
});

describe("replacing a credential", () => {
  const accounts = [
    { token: "old", uuid: "team-a" },
    { token: "new", uuid: "team-a" },
    { token: "other-team", uuid: "team-b" },
    { token: "narrow", uuid: "team-a", scopes: ["account:read"] },
  ];

  it("needs a token that sees what depends on it", async () => {
    const { api, storage } = await startWorld({ digitalOcean: { accounts }, env: { DIGITALOCEAN_TOKEN: "" } });
    const set = (value: string) => api.request("PUT", "/v1/credentials/digitalocean/default", { value });
    await set("old");
    await api.apply(aDoksCluster());
    for (const value of ["revoked", "other-team", "narrow"]) {
      expect((await set(value)).body).toMatchObject({
        status: 409,
        problems: [{ message: expect.stringContaining(REF) }],
      });
    }
    expect(await storage.vault.get("credentials/digitalocean/default")).toBe("old");
    expect((await set("new")).status).toBe(204);
    expect(await storage.vault.get("credentials/digitalocean/default")).toBe("new");
  });
});

describe("someone who may only preview", () => {
  it("gets a stored key taken only to the hosts and users that it was applied with", async () => {
    const { api, fleet, hosts } = await startWorld({ hosts: 2 });
    await api.ok("PUT", "/v1/secrets/deploy-key", { value: fleet.privateKey });
    const host = (role: string, ssh: object = {}) => ({ role, ssh: { key: { secretRef: "deploy-key" }, ...ssh } });
    const preview = async (...outlines: Parameters<typeof aK0sCluster>[1]) =>
      (await api.request("POST", "/v1/previews/k0s/edge", aK0sCluster(fleet, outlines))).status;

    expect(await preview(host("controller"))).toBe(422);
    await api.apply(aK0sCluster(fleet, [host("controller")]));
    expect(await preview(host("controller"), host("worker"))).toBe(422);
    expect(await preview(host("controller", { user: "deploy" }))).toBe(422);
    expect(await preview(host("controller", { hostKey: hosts[1]!.hostKey }))).toBe(422);
    expect(hosts[1]!.commands).toEqual([]);
    expect(await preview(host("controller"), "worker")).toBe(202);
  });

  it("can probe whether the service reaches a cluster's hosts", async () => {
    const { api, fleet, hosts } = await startWorld({ hosts: 1 });
    await api.apply(aK0sCluster(fleet, ["single"]));
    const probe = async () => api.follow(await api.ok("POST", "/v1/probes/k0s/edge"));
    expect(await probe()).toMatchObject({ state: "Succeeded", preview: true });
    await hosts[0]!.setReachable(false);
    expect((await probe()).failure).toMatchObject({ code: "HostUnreachable" });
  });
});

it("says when the schedule last ran, and how often it does", async () => {
  const { api, clock, sweep } = await startWorld();
  expect(await api.ok("GET", "/v1/health")).toEqual({});
  await sweep();
  clock.advance(3600_000);
  await sweep();
  expect((await api.ok("GET", "/v1/health")).sweepIntervalSeconds).toBeGreaterThanOrEqual(3600);
});
