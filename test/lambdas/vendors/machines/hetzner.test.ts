import { describe, expect, it } from "vitest";
import { TransientError } from "../../../../lambdas/engine/errors.ts";
import { hetznerDriver } from "../../../../lambdas/vendors/hetzner/driver.ts";
import { UnansweredError } from "../../../../lambdas/vendors/http.ts";
import {
  HETZNER_TOKEN,
  type HetznerSimulator,
  type HetznerSimulatorOptions,
  startHetznerSimulator,
} from "../../../../local/simulators/hetzner/index.ts";
import { anAccount, driverSuite, failureOf, type Subject } from "./suite.ts";

const hetzner = (more: HetznerSimulatorOptions = {}): Subject<HetznerSimulator> => ({
  start: (options) => startHetznerSimulator({ ...options, ...more }),
  driver: hetznerDriver,
  token: HETZNER_TOKEN,
  location: "fsn1",
  size: "cpx22",
  machinesPath: /\/servers$/,
});

describe("the driver contract", () => driverSuite(hetzner()));

describe("what is particular to Hetzner", () => {
  it("prices a machine with its address, in the project's currency", async () => {
    const { driver } = await anAccount(hetzner());
    expect(await driver.offer([{ size: "cpx22" }])).toMatchObject({
      prices: { cpx22: 19.99 },
      balancerPrice: 7.49,
      currency: "EUR",
    });
  });

  it.each([
    ["fsn1", { size: "cpx23" }, "is not one of Hetzner's sizes."],
    ["fsn1", { size: "cx23" }, "cannot be ordered in fsn1 now."],
    ["ash", { size: "cpx22" }, "cannot be ordered in ash now."],
    ["fsn1", { size: "cax21", image: "debian-12" }, "is not an image that Hetzner has for cax21."],
    ["fsn1", { size: "cax21", image: "201" }, "is not an image that Hetzner has for cax21."],
    ["fsn1", { size: "cax21", image: "202" }, undefined],
    ["fsn1", { size: "cax21" }, undefined],
  ])("in %s, finds of %j: %s", async (location, wanted, message) => {
    const { cluster } = await anAccount(hetzner());
    const { problems } = await cluster(undefined, { location }).driver.offer([wanted, wanted]);
    expect(problems.map((problem) => problem.message)).toEqual(message ? [message] : []);
  });

  it("takes a name that is already used for its own earlier create, unless the labels say otherwise", async () => {
    const { prepare, make, cluster, simulator, controls } = await anAccount(hetzner());
    const order = await prepare();
    const id = await make("machine", order, "web-1");
    expect(await make("machine", order, "web-1")).toBe(id);
    simulator.setLag({ lists: 3600 });
    expect(await failureOf(make("machine", order, "web-1"))).toBeInstanceOf(UnansweredError);
    simulator.setLag({ lists: 0 });
    expect(controls.machines()).toHaveLength(1);

    const clash = await failureOf(cluster(undefined, { serviceId: "ffffffffffff" }).make("network", {}));
    expect(clash.name).toBe("NameTaken");
    expect(clash).not.toBeInstanceOf(TransientError);
  });

  it.each([
    [409, "conflict", "HetznerBusy", 600],
    [423, "locked", "HetznerBusy", 600],
    [403, "maintenance", "HetznerBusy", 600],
    [422, "placement_error", "NoCapacity", 0],
    [403, "resource_limit_exceeded", "QuotaExceeded", undefined],
    [423, "protected", "HetznerRefused", undefined],
    [422, "invalid_input", "HetznerRefused", undefined],
  ])("takes %i %s for %s, with a patience of %s", async (status, code, name, patienceSeconds) => {
    const { make, simulator } = await anAccount(hetzner());
    simulator.failNext({ with: status, body: { error: { code, message: "its own words", details: null } } });
    const error = await failureOf(make("placement", {}));
    expect([error.name, (error as TransientError).patienceSeconds]).toEqual([name, patienceSeconds]);
    expect(error.message).toContain("its own words");
    expect(error).not.toBeInstanceOf(UnansweredError);
    expect(simulator.requests).toHaveLength(1);
  });

  it("lets a read-only token look, and asks for another before anything is made", async () => {
    const { cluster, simulator } = await anAccount(hetzner());
    simulator.addToken({ token: "viewer", isReadOnly: true });
    const { driver, make } = cluster(undefined, { token: "viewer" });
    expect(await driver.list("machine")).toEqual([]);
    expect(await failureOf(make("placement", {}))).toMatchObject({
      name: "HetznerRefused",
      remedy: expect.stringContaining("Read & Write"),
    });
  });

  it("knows that nothing was made when only a read before the create is lost", async () => {
    const { prepare, make, simulator } = await anAccount(hetzner());
    const order = await prepare();
    simulator.failNext({ method: "GET", with: "drop" });
    const error = await failureOf(make("machine", order));
    expect([error instanceof TransientError, error instanceof UnansweredError]).toEqual([true, false]);
  });

  it("waits for a few requests to be refilled, and not for the whole limit", async () => {
    const { driver, skip } = await anAccount(hetzner({ rateLimit: 100 }));
    for (let count = 0; count < 100; count++) await driver.list("key");
    const error = (await failureOf(driver.list("key"))) as TransientError;
    expect(error).toMatchObject({ name: "RateLimited", retryAfterSeconds: 10 });
    skip(error.retryAfterSeconds);
    expect(await driver.list("key")).toEqual([]);
  });

  it("follows pages, and reports a full placement group, a quota and a bad field in Hetzner's words", async () => {
    const { driver, prepare, make } = await anAccount(hetzner({ serverLimit: 51 }));
    const order = await prepare();
    const placed = { ...order, placementId: await make("placement", {}) };
    for (let number = 1; number <= 10; number++) await make("machine", placed, `c-${number}`);
    expect((await failureOf(make("machine", placed))).message).toContain("already has 10 servers");
    for (let number = 11; number <= 51; number++) await make("machine", order, `web-${number}`);
    expect(await driver.list("machine")).toHaveLength(51);
    expect((await failureOf(make("machine", order))).name).toBe("QuotaExceeded");
    expect((await failureOf(make("network", { range: "10.9.0.0/28" }, "tiny"))).message).toContain(
      "ip_range: must be at least a /24",
    );
  });

  it("keeps the firewall on its machines until they are gone, and puts no machine in another's network", async () => {
    const { driver, prepare, make, cluster, simulator } = await anAccount(hetzner());
    const order = await prepare();
    await make("machine", order);
    const { networkId } = await cluster("9f8e7d6c5b4a").prepare();
    simulator.requests.length = 0;
    expect((await failureOf(driver.delete("firewall", order.firewallId))).name).toBe("StillInUse");
    expect((await failureOf(make("machine", { ...order, networkId }, "web-2"))).name).toBe("NotOwned");
    expect(simulator.writes()).toEqual([]);
  });

  it("sees that a firewall has lost its selector, and applies it again", async () => {
    const { driver, prepare, simulator, skip } = await anAccount(hetzner());
    const { firewallId } = await prepare();
    const { apply_to } = simulator.writes().at(-1)!.requestBody as { apply_to: unknown };
    await fetch(`${simulator.apiUrl}/firewalls/${firewallId}/actions/remove_from_resources`, {
      method: "POST",
      headers: { authorization: `Bearer ${HETZNER_TOKEN}`, "content-type": "application/json" },
      body: JSON.stringify({ remove_from: apply_to }),
    });
    skip(5);
    expect(await driver.get("firewall", firewallId)).toMatchObject({ isAltered: true });
    await driver.setRules(firewallId, { openings: [], range: "10.16.0.0/20" });
    expect(await driver.get("firewall", firewallId)).toMatchObject({ isAltered: false });
  });

  it("does not take an action that fails, or never ends, for a change", async () => {
    const { driver, prepare, simulator } = await anAccount(hetzner({ durations: { change: 200 } }));
    const { firewallId } = await prepare();
    const rules = { openings: [], range: "10.16.0.0/20" };
    const failed = { id: 1, command: "set_firewall_rules", status: "error", error: { code: "x", message: "it broke" } };
    simulator.failNext({ method: "POST", with: 201, body: { actions: [failed] } });
    expect((await failureOf(driver.setRules(firewallId, rules))).message).toContain("it broke");
    expect((await failureOf(driver.setRules(firewallId, rules))).message).toContain("still running");
  });
});
