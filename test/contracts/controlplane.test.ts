import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { aControlPlane, anMk8s, ORG } from "../local/simulators/controlplane-fixture.ts";
import { CONTRACTS, expectViolation, verifyContract, violationsIn } from "../support/contracts/verify.ts";

interface Recording {
  runs: { requests: { method: string; url: string; body?: { id?: string } }[] }[];
}

const check = (method: string, path: string, body: unknown) =>
  violationsIn("controlplane", [
    { kind: "request", method, path: `${ORG}/${path}`, body, contentType: "application/json" },
  ]);

describe.runIf(CONTRACTS)("Control Plane's contract", () => {
  it.each<[problem: string, method: string, path: string, body: unknown]>([
    ["body/spec/firewall/0/sourceCidr is unknown", "POST", "mk8s", anMk8s({ firewall: [{ sourceCidr: "::/0" }] })],
    ["body/spec/addOns/dashboard must be object", "PUT", "mk8s", anMk8s({ addOns: { dashboard: true } })],
    ["body/spec/addOns/kata/on is unknown", "PUT", "mk8s/demo?dryRun=true", anMk8s({ addOns: { kata: { on: 1 } } })],
    ["body/spec/addOns/awsEcr is unknown", "PATCH", "mk8s/demo", { "$replace/spec": { addOns: { awsEcr: {} } } }],
    ["body/spec/domain must be string", "PATCH", "gvc/demo", { "$replace/spec": { domain: null } }],
    ["body/spec/env/0/key is unknown", "PATCH", "gvc/demo", { spec: { "$append/env": [{ key: "A" }] } }],
    ["body/enabled is unknown", "POST", "location", { name: "mine", enabled: true }],
  ])("refuses a request: %s", async (problem, method, path, body) => {
    expect(await check(method, path, body)).toEqual([`request ${method} ${ORG}/${path}: ${problem}`]);
  });

  it("takes a cluster with all of the simulator's defaults and outputs", async () => {
    const { simulator, skip } = await aControlPlane();
    const addOns = {
      byok: { location: "//location/gcp-us-east1" },
      kubevirt: {},
      metrics: {},
      logs: {},
      dashboard: {},
    };
    simulator.put("mk8s", anMk8s({ addOns }));
    skip(180);
    expect(await check("PUT", "mk8s", simulator.get("mk8s", "demo"))).toEqual([]);
  });

  it("fails the test that breaks it", async () => {
    const { send } = await aControlPlane();
    await send("POST", "gvc", { name: "demo", spec: { locations: [] } });
    await expect(verifyContract()).rejects.toThrow("body/spec/locations is unknown");
  });

  it("has a simulator that serves what the real CLI sends", async () => {
    const { runs }: Recording = JSON.parse(readFileSync(join(CONTRACTS!, "controlplane-cli-requests.json"), "utf8"));
    // The CLI applies objects before those that they link to.
    const { simulator, send } = await aControlPlane({
      durations: { createCluster: 0 },
      quirks: { linkTargetsMustExist: false },
    });
    expectViolation(/body\/spec\/nonsense is unknown/);
    for (const { method, url, body } of runs.flatMap(({ requests }) => requests)) {
      // The recorder made its IDs and revisions up.
      const live = body?.id ? (await send("GET", url)).body : undefined;
      await send(method, url, live ? { ...body, id: live.id, version: live.version } : body);
    }
    const refused = simulator.requests.filter(({ status }) => Number(status) >= 400);
    expect(refused.map(({ status, method, path }) => `${status} ${method} ${path.replace(ORG, "")}`)).toEqual([
      "400 PUT /gvc", // Invalid on purpose.
      "404 GET /gvc/nope",
      "409 POST /gvc", // A retry, as is the next one.
      "404 DELETE /gvc/g4",
      "409 DELETE /location/loc1", // Ahead of the cluster that links to it.
      "404 DELETE /mk8s/c1",
    ]);
  });
});
