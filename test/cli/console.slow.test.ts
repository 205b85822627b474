import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { runCli } from "../support/cli.ts";
import { type RunningConsole, runConsole } from "../support/console.ts";
import { anOperation, type ScriptedService, scriptedService } from "./scripted-service.ts";

// The server behind the page. The page itself is tested in a browser, in test/console.

let service: ScriptedService;
let running: RunningConsole;
let stopService: () => void;

beforeAll(async () => {
  service = await scriptedService({ onTestFinished: (stop) => (stopService = stop) });
  running = await runConsole(service.env, "--profile", "ops");
});
beforeEach(() => void service.received.splice(0));
afterAll(async () => {
  expect(await running.stop()).toBe(0);
  stopService();
});

/** Unlike fetch, it sends the Host and the path as they are given. */
async function send(line: string, headers: object = {}, body?: string) {
  const [method, path] = line.split(" ");
  const options = { method, path, headers: { authorization: `Bearer ${running.token}`, ...headers } };
  const [reply] = await once(request(running.url, options).end(body), "response");
  return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
}

async function expectRefused(reply: ReturnType<typeof send>, status: number, code: string) {
  expect(await reply).toMatchObject({ status, body: expect.stringContaining(`"code":"${code}"`) });
  expect(service.received).toEqual([]);
}

describe("slipway console", () => {
  it("serves its page without the token in it, under a policy that lets nothing else run", async () => {
    for (const path of ["/", "/main.js", "/main.css", "/icon.svg"]) {
      const { status, headers, body } = await send(`GET ${path}`, { authorization: "" });
      expect(status).toBe(200);
      expect(body).not.toContain(running.token);
      expect(headers["content-security-policy"]).toMatch(
        /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
      );
      expect(headers["content-security-policy"]).not.toContain("unsafe");
      expect(headers).toMatchObject({ "x-content-type-options": "nosniff", "referrer-policy": "no-referrer" });
    }
  });

  it("passes a call on with the operator's credentials, and with nothing of the browser's", async () => {
    service.on(/^POST \/v1\/approvals/, anOperation());
    const approval = JSON.stringify({ uid: "uid", generation: 2, actions: ["delete"] });
    const headers = { origin: running.url, cookie: "other=site", "if-match": "*" };
    const reply = await send("POST /v1/approvals/doks/a?dryRun=true", headers, approval);

    expect(JSON.parse(reply.body)).toEqual(anOperation());
    expect(reply.headers["cache-control"]).toBe("no-store");
    expect(service.received).toMatchObject([
      { line: "POST /v1/approvals/doks/a", body: approval, headers: { authorization: "Bearer token" } },
    ]);
    expect(Object.keys(service.received[0]!.headers).filter((name) => name in headers)).toEqual([]);
  });

  it("has the commands that the page suggests reach the same service", async () => {
    service.on(/operations/, anOperation({ failure: { code: "Any", message: "No", remedy: "Run slipway reconcile" } }));
    expect(JSON.parse((await send("GET /v1/operations/op")).body).failure.remedy).toBe(
      "Run slipway --profile ops reconcile",
    );
    expect(JSON.parse((await send("GET /session")).body).program).toBe("slipway --profile ops");
  });

  it.for(['{"operationId": "op"', "null"])("refuses the body %s, and does not pass the call on without it", (body) =>
    expectRefused(send("POST /v1/cancellations/doks/a", {}, body), 400, "InvalidBody"),
  );

  it("explains the service's refusals as the CLI does", async () => {
    service.on(/^POST \/v1\/approvals/, 403);
    const { status, body } = await send("POST /v1/approvals/doks/a");
    expect(status).toBe(403);
    expect(JSON.parse(body).remedy).toContain("approver managed policy");
  });

  it.for([
    ["GET /session", ""],
    ["GET /v1/resources", ""],
    ["GET /v1/resources", "Bearer wrong"],
    ["POST /v1/checks/doks/a", "Bearer token"],
  ])("refuses %s with the authorization %j", ([line, authorization]) =>
    expectRefused(send(line!, { authorization }), 401, "WrongConsoleToken"),
  );

  it.for(["console.example:PORT", "127.0.0.1.example:PORT", "127.0.0.1:1", "localhost"])(
    "refuses the Host %s, even for the page",
    async (name) => {
      const host = name.replace("PORT", new URL(running.url).port);
      for (const line of ["GET /", "GET /v1/resources"]) await expectRefused(send(line, { host }), 403, "WrongHost");
    },
  );

  it("answers as localhost too", async () => {
    const host = `localhost:${new URL(running.url).port}`;
    expect((await send("GET /v1/service", { host, origin: `http://${host}` })).status).toBe(200);
  });

  it.for(["https://console.example", "http://127.0.0.1:1", "null"])("refuses the Origin %s", async (origin) => {
    for (const line of ["POST /v1/checks/doks/a", "OPTIONS /v1/checks/doks/a"]) {
      await expectRefused(send(line, { origin }), 403, "WrongOrigin");
    }
  });

  it.for([
    "GET /v1/kubeconfigs/doks/a",
    "GET /v1/secrets",
    "PUT /v1/secrets/a",
    "GET /v1/credentials",
    "POST /v1/queries/join/mk8s",
    "PUT /v1/resources/doks/a",
    "DELETE /v1/resources/doks/a",
    "PUT /v1/pauses/all",
    "GET /v1/resources/../kubeconfigs/doks/a",
    "GET /v1/resources/doks/a%2F..%2F..%2F..%2Fsecrets",
    "GET /v1/operations/..%2Fkubeconfigs%2Fdoks%2Fa",
    "GET /v1/operations/..%5Ckubeconfigs%5Cdoks%5Ca",
    "GET /../package.json",
  ])("does not pass on %s", (line) => expectRefused(send(line), 404, "NotForwarded"));

  it("says so when its port is taken", async () => {
    const { code, stderr } = await runCli(["console", "--port", new URL(running.url).port], { env: service.env });
    expect(code).toBe(1);
    expect(stderr).toContain("is in use");
  });
});
