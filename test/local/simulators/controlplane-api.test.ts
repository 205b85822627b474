import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { serviceAccountKey, type WireObject } from "../../../local/simulators/controlplane/index.ts";
import { expectViolation } from "../../support/contracts/verify.ts";
import { aControlPlane, anMk8s, ORG, TOKEN_SECRET } from "./controlplane-fixture.ts";

type Page = Pick<WireObject, "links"> & { items: WireObject[] };

describe("the simulated Control Plane", () => {
  it("creates once, and refuses with the server's error body", async () => {
    const { send, statusOf } = await aControlPlane();
    expect((await send("POST", "gvc", { name: "demo" })).headers.get("location")).toBe(`${ORG}/gvc/demo`);
    expect(await statusOf("POST", "gvc", { name: "demo" })).toBe(409);
    expect((await send("POST", "gvc", {})).body).toMatchObject({
      status: 400,
      message: '"name" is required',
      details: [{ message: '"name" is required', path: ["name"], type: "any.required", context: { key: "name" } }],
    });
  });

  it("patches with every operator, and locks on request", async () => {
    const { simulator, send, statusOf } = await aControlPlane();
    const { id } = simulator.put("gvc", {
      name: "demo",
      tags: { a: "1", b: "2" },
      spec: { env: [{ name: "A" }, { name: "B" }] },
    });
    const spec = { "$drop/env": ["A"], "$append/env": [{ name: "C" }], "$patch/env": [{ name: "B", value: "2" }] };
    const { body } = await send("PATCH", "gvc/demo", { id, version: 1, tags: { a: null }, spec });
    expect(body.tags).toEqual({ b: "2" });
    expect(body.spec).toEqual({ endpointNamingFormat: "org", env: [{ name: "B", value: "2" }, { name: "C" }] });
    expect(await statusOf("PATCH", "gvc/demo", { version: 1 })).toBe(409);
    expect(await statusOf("PATCH", "gvc/demo", { id: "another" })).toBe(409);
    expect((await send("PATCH", "gvc/demo", { "$replace/spec": {} })).body.spec).toEqual({});
  });

  it("stores nothing on a dry run", async () => {
    const { simulator, send } = await aControlPlane();
    expect((await send("PUT", "gvc/demo?dryRun=true", {})).body.description).toBe("demo");
    expect(simulator.list("gvc")).toEqual([]);
    expect(simulator.requests).toMatchObject([{ committed: false }]);
  });

  it.each([
    ["GET", "gvc", undefined, ["g1", "g2", "g3", "g4", "g5"]],
    ["POST", "gvc/-query", { spec: { terms: [{ tag: "odd", value: 1 }] } }, ["g1", "g3", "g5"]],
  ])("pages %s %s", async (method, path, query, expected) => {
    const { simulator, send } = await aControlPlane({ pageSize: 2 });
    for (const n of [5, 4, 3, 2, 1]) simulator.put("gvc", { name: `g${n}`, tags: { odd: n % 2 } });
    const namesFrom = async ({ items, links }: Page): Promise<string[]> => {
      expect(items.length).toBeLessThanOrEqual(2);
      const next = links.find(({ rel }) => rel === "next");
      return [
        ...items.map(({ name }) => name),
        ...(next ? await namesFrom((await send<Page>("GET", next.href)).body) : []),
      ];
    };
    expect(await namesFrom((await send<Page>(method, path, query)).body)).toEqual(expected);
    expect(simulator.writes()).toEqual([]);
  });

  it.each([
    [{ notReady: "false", statusRaisesVersion: false }, { status: 200, body: { ready: false } }, 1],
    [{ notReady: "error", statusRaisesVersion: true }, { status: 503 }, 2],
  ] as const)("makes a cluster ready in time, with %o", async (quirks, early, version) => {
    const { send, statusOf, skip } = await aControlPlane({ quirks });
    await send("POST", "mk8s", anMk8s({ addOns: { headlamp: {} } }));
    expect(await send("GET", "mk8s/demo/-ready")).toMatchObject(early);
    expect((await send("GET", "mk8s/demo/-cacerts")).body.cacerts).toBe("");
    skip(180);
    expect((await send("GET", "mk8s/demo/-ready")).body.ready).toBe(true);
    const url = expect.stringMatching(/\.sandbox\.invalid$/);
    expect((await send("GET", "mk8s/demo")).body).toMatchObject({
      version,
      status: { serverUrl: expect.stringMatching(/^https:\/\/127\.0\.0\.1:/), addOns: { headlamp: { url } } },
    });
    expect((await send("POST", "mk8s/demo/-join", { nodePoolName: "web" })).body.script).toMatch(/^#!/);
    expect(await statusOf("POST", "mk8s/demo/-cloudinit", { nodePoolName: "other" })).toBe(400);
  });

  it("deletes a cluster late, and releases its links later still", async () => {
    const { simulator, statusOf, skip } = await aControlPlane();
    simulator.put("location", { name: "mine", provider: "byok" });
    simulator.put("mk8s", anMk8s({ addOns: { byok: { location: "//location/mine" } } }));
    const look = async () => [await statusOf("GET", "mk8s/demo"), await statusOf("DELETE", "location/mine")];
    expect([await statusOf("DELETE", "mk8s/demo"), await statusOf("DELETE", "mk8s/demo")]).toEqual([202, 404]);
    expect(await look()).toEqual([200, 409]);
    skip(60);
    expect(await look()).toEqual([404, 409]);
    skip(5);
    expect(await look()).toEqual([404, 202]);
  });

  it("keeps what is protected or built in", async () => {
    const { simulator, statusOf } = await aControlPlane();
    simulator.put("gvc", { name: "demo", tags: { "cpln/protected": true } });
    expect(await statusOf("DELETE", "gvc/demo")).toBe(400);
    expect(await statusOf("DELETE", "location/gcp-us-east1")).toBe(400);
    expect(await statusOf("PUT", "location/gcp-us-east1", { provider: "gcp", region: "us-east1" })).toBe(400);
    expect(await statusOf("PATCH", "location/gcp-us-east1", { spec: { enabled: false } })).toBe(200);
  });

  it.each([
    ["cascades", 202],
    ["refused", 400],
  ] as const)("deletes a GVC with children: %s", async (gvcWithChildren, status) => {
    const { simulator, send, statusOf } = await aControlPlane({ quirks: { gvcWithChildren } });
    simulator.put("gvc", { name: "demo" });
    simulator.addChild("demo", "workload", "web");
    expect((await send("GET", "gvc/demo/workload")).body.items).toMatchObject([{ name: "web" }]);
    expect(await statusOf("DELETE", "gvc/demo")).toBe(status);
    await send("DELETE", "gvc/demo/workload/web");
    await send("DELETE", "gvc/demo");
    expect(simulator.get("gvc", "demo")).toBeUndefined();
  });

  it("shows a secret's data only to those who may reveal it", async () => {
    const { simulator, send, statusOf } = await aControlPlane();
    simulator.put("secret", TOKEN_SECRET);
    const replies = [
      await send("GET", "secret"),
      await send("GET", "secret/token"),
      await send("PATCH", "secret/token", {}),
    ];
    expect(JSON.stringify(replies)).not.toContain("hunter2");
    expect((await send("GET", "secret/token/-reveal")).body.data).toEqual({ payload: "hunter2", encoding: "plain" });
    const [narrow, foreign] = [serviceAccountKey("acme", "narrow"), serviceAccountKey("other", "admin")];
    simulator.addToken({ token: narrow, denied: ["reveal"] });
    simulator.addToken({ token: foreign });
    expect(await statusOf("GET", "secret/token/-reveal", undefined, narrow)).toBe(403);
    expect(await statusOf("GET", ORG, undefined, narrow)).toBe(200);
    expect(await statusOf("GET", ORG, undefined, foreign)).toBe(403);
  });

  it("mints keys, even if the reply is lost, and revokes them", async () => {
    const { simulator, send, statusOf } = await aControlPlane({ assumePrerequisites: true });
    const mint = (description: string) => send<{ key: string }>("POST", "serviceaccount/kube/-addKey", { description });
    const { key } = (await mint("first")).body;
    simulator.failNext({ when: "after", with: "drop" });
    await expect(mint("lost")).rejects.toThrow();
    const name = key.split(".")[0];
    expect((await send("GET", "serviceaccount/kube")).body.keys?.[0]).toEqual({
      name,
      description: "first",
      created: expect.any(String),
    });
    expect(await statusOf("GET", "gvc", undefined, key)).toBe(403);
    await send("PATCH", "serviceaccount/kube", { "$drop/keys": [name] });
    expect(await statusOf("GET", "gvc", undefined, key)).toBe(401);
    expect(simulator.keysOf("kube")).toMatchObject([{ description: "lost" }]);
  });

  it("accepts a planted field, and loses it to a write that omits it", async () => {
    const { simulator, send } = await aControlPlane();
    simulator.put("gvc", { name: "demo", spec: { env: [{ name: "B" }] } });
    simulator.plant("gvc", "demo", "spec.env.0.colour", "red");
    const replaced = async (env: object[]) =>
      (await send("PATCH", "gvc/demo", { "$replace/spec": { env } })).body.spec?.env;
    expectViolation(/colour is unknown/);
    expect(await replaced([{ name: "B", colour: "red" }, { name: "A" }])).toEqual([
      { name: "A" },
      { name: "B", colour: "red" },
    ]);
    expect(await replaced([{ name: "B" }])).toEqual([{ name: "B" }]);
  });

  it("fails with a given body", async () => {
    const { simulator, send } = await aControlPlane();
    simulator.failNext({ with: 429, body: { status: 429, message: "Quota exceeded" } });
    expect(await send("POST", "gvc", { name: "demo" })).toMatchObject({
      status: 429,
      body: { message: "Quota exceeded" },
    });
    expect(simulator.list("gvc")).toEqual([]);
  });

  it("keeps its state across restarts", async () => {
    const folder = mkdtempSync(join(tmpdir(), "slipway-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const stateFile = join(folder, "state.json");
    const created = (await aControlPlane({ stateFile })).simulator.put("mk8s", anMk8s());
    expect((await aControlPlane({ stateFile })).simulator.get("mk8s", "demo")).toEqual(created);
  });
});
