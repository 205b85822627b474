import { describe, expect, it, onTestFinished } from "vitest";
import { HETZNER_TOKEN, startHetznerSimulator } from "../../local/simulators/hetzner/index.ts";
import { CONTRACTS, expectViolation, violationsIn } from "../support/contracts/verify.ts";

describe.skipIf(!CONTRACTS)("Hetzner's contract", () => {
  const server = { name: "web", server_type: "cpx22", image: "ubuntu-24.04" };

  it.each([
    ["POST", "/v1/servers", { ...server, datacenter: "fsn1-dc14" }, "body/datacenter is unknown"],
    ["POST", "/v1/servers", { ...server, networks: ["7"] }, "body/networks/0 must be integer"],
    ["GET", "/v1/servers?tag_name=web", undefined, "query/tag_name is unknown"],
    ["GET", "/v1/actions?id=1&id=two", undefined, "query/id must be integer"],
    ["GET", "/servers", undefined, "no such operation"],
  ])("refuses the request %s %s with %j", async (method, path, body, problem) => {
    const request = { kind: "request", method, path, body, contentType: "application/json" } as const;
    expect(await violationsIn("hetzner", [request])).toEqual([expect.stringContaining(problem)]);
  });

  it.each([
    [200, { server: { id: 1 } }, "required property 'status'"],
    [404, { message: "not found" }, "required property 'error'"],
    [202, {}, "the status is not declared"],
  ])("refuses the reply %i with %j", async (status, body, problem) => {
    const reply = { kind: "reply", method: "GET", path: "/v1/servers/1", status, body } as const;
    expect(await violationsIn("hetzner", [reply])).toContainEqual(expect.stringContaining(problem));
  });

  it("is held against a simulator that a test starts", async () => {
    const simulator = await startHetznerSimulator();
    onTestFinished(() => simulator.stop());
    expectViolation(/query\/region is unknown/);
    const reply = await fetch(`${simulator.apiUrl}/servers?region=fsn1`, {
      headers: { authorization: `Bearer ${HETZNER_TOKEN}` },
    });
    expect(reply.status).toBe(200);
  });
});
