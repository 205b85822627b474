import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { TransientError } from "../../../../lambdas/engine/errors.ts";
import { dropletDriver } from "../../../../lambdas/vendors/digitalocean/machines/driver.ts";
import { UnansweredError } from "../../../../lambdas/vendors/http.ts";
import {
  type DigitalOceanSimulator,
  type DoSimulatorOptions,
  SIMULATOR_TOKEN,
  startDigitalOceanSimulator,
} from "../../../../local/simulators/digitalocean/index.ts";
import { folderWith } from "../../../cli/fixtures.ts";
import { anAccount, driverSuite, failureOf, type Subject } from "./suite.ts";

const droplets = (more: DoSimulatorOptions = {}): Subject<DigitalOceanSimulator> => ({
  start: (options) => startDigitalOceanSimulator({ ...options, ...more }),
  driver: dropletDriver,
  token: SIMULATOR_TOKEN,
  location: "fra1",
  size: "s-2vcpu-4gb",
  machinesPath: /\/droplets$/,
  lacks: ["placement"],
});

const lastBody = ({ writes }: DigitalOceanSimulator) => writes().at(-1)?.requestBody;

describe("the driver contract", () => driverSuite(droplets()));

describe("what is particular to DigitalOcean", () => {
  it("counts the Droplet limit as room, and says what to do when it is reached", async () => {
    const { driver, prepare, make } = await anAccount(
      droplets({ accounts: [{ token: SIMULATOR_TOKEN, dropletLimit: 1 }] }),
    );
    const wanted = [{ size: "s-4vcpu-8gb" }];
    expect(await driver.offer(wanted)).toEqual({
      problems: [],
      prices: { "s-4vcpu-8gb": 48 },
      balancerPrice: 12,
      room: 1,
    });
    const order = await prepare();
    await make("machine", order, "web-1");
    expect(await driver.offer(wanted)).toMatchObject({ room: 0 });
    expect((await failureOf(make("machine", order, "web-2"))).remedy).toContain("higher Droplet limit");
  });

  it("leaves alone what only starts with the cluster's prefix", async () => {
    const { driver, make } = await anAccount(droplets());
    const id = await make("firewall", { openings: [], range: "10.16.0.0/20" }, "ingress");
    expect(await driver.list("firewall")).toEqual([]);
    expect((await failureOf(driver.delete("firewall", id))).name).toBe("NotOurs");
  });

  it("refuses sizes with GPUs, which lists leave out", async () => {
    const { cluster } = await anAccount(droplets());
    const { problems } = await cluster(undefined, { location: "tor1" }).driver.offer([{ size: "gpu-h100x1-80gb" }]);
    expect(problems).toMatchObject([{ path: ["sizes", "gpu-h100x1-80gb"], message: expect.stringContaining("GPUs") }]);
  });

  it("orders a Droplet with the mark and no agent, and a balancer with the quickest TCP check", async () => {
    const { prepare, make, simulator, driver } = await anAccount(droplets());
    const order = await prepare();
    await make("machine", { ...order, image: "191457505" }, "web-1");
    expect(lastBody(simulator)).toMatchObject({
      image: 191457505,
      tags: ["slipway:0a0b0c0d0e0f:1a2b3c4d5e6f"],
      with_droplet_agent: false,
    });
    await make("balancer", { networkId: order.networkId, ports: [6443, 8132] });
    expect(lastBody(simulator)).toMatchObject({
      type: "REGIONAL",
      health_check: { protocol: "tcp", port: 6443, check_interval_seconds: 3, unhealthy_threshold: 2 },
    });
    expect(await driver.list("placement")).toEqual([]);
  });

  it("keeps the tag and the firewall while a Droplet has them, and then deletes both", async () => {
    const { driver, prepare, make, controls, skip, prefix } = await anAccount(droplets());
    const order = await prepare();
    const id = await make("machine", order, "web-1");
    expect(await failureOf(driver.delete("firewall", order.firewallId))).toBeInstanceOf(TransientError);
    expect(await driver.list("machine")).toHaveLength(1);
    await driver.delete("machine", id);
    skip(60);
    await driver.delete("firewall", order.firewallId);
    expect(controls.inventory()).toEqual([`key ${prefix}-key`, `network ${prefix}-network`]);
  });

  it("takes a range that overlaps no VPC of any region, and another if that has just been taken", async () => {
    const { driver, make, simulator } = await anAccount(droplets());
    simulator.createVpc({ region: "nyc1", ipRange: "10.16.0.0/19" });
    simulator.intercept = ({ isWrite }, when) => {
      if (isWrite && when === "before") simulator.createVpc({ region: "fra1", ipRange: "10.16.40.0/24" });
      return undefined;
    };
    expect(await failureOf(make("network", {}))).toBeInstanceOf(TransientError);
    simulator.intercept = undefined;
    expect(await failureOf(make("network", { range: "10.16.0.0/20" }))).not.toBeInstanceOf(TransientError);
    expect(await driver.get("network", await make("network", {}))).toMatchObject({ range: "10.16.48.0/20" });
  });

  it("says that a region's first VPC stays", async () => {
    const { driver, make } = (await anAccount(droplets())).cluster(undefined, { location: "ams3" });
    expect((await driver.leftovers(await make("network", {}), [])).whyNetworkStays).toContain("default VPC of ams3");
  });

  it("does not take a lost reply about the tag for one about the firewall", async () => {
    const { make, simulator } = await anAccount(droplets());
    simulator.failNext({ path: /tags$/, when: "after", with: "drop" });
    const failure = await failureOf(make("firewall", { openings: [], range: "10.16.0.0/20" }));
    expect([failure instanceof TransientError, failure instanceof UnansweredError]).toEqual([true, false]);
  });

  it("waits out a pending event", async () => {
    const { driver, prepare, make } = await anAccount(droplets());
    const id = await make("machine", await prepare(), "web-1");
    await driver.restart(id);
    for (const call of [() => driver.restart(id), () => driver.delete("machine", id)])
      expect(await failureOf(call())).toBeInstanceOf(TransientError);
  });

  it("waits for its turn to list keys, of which ten lists a minute are allowed", async () => {
    const { driver, prepare, simulator } = await anAccount(droplets());
    await prepare();
    for (let number = 0; number < 11; number++) expect(await driver.list("key")).toHaveLength(1);
    expect(simulator.requests.filter(({ status }) => status === 429)).toHaveLength(1);
  });

  const anyone = { addresses: ["0.0.0.0/0"] };
  it.each<[string, (firewall) => unknown]>([
    ["selects no Droplets", (firewall) => delete firewall.tags],
    ["lets nothing out", (firewall) => delete firewall.outbound_rules],
    ["shuts out private UDP", (firewall) => firewall.inbound_rules.pop()],
    ["opens UDP", (firewall) => firewall.inbound_rules.push({ protocol: "udp", ports: "53", sources: anyone })],
    ["opens a range of ports", (firewall) => Object.assign(firewall.inbound_rules[0], { ports: "22-80" })],
    ["admits a tag", (firewall) => Object.assign(firewall.inbound_rules[0].sources, { tags: firewall.tags })],
    [
      "takes everyone for the private network",
      (firewall) => firewall.inbound_rules.slice(1).map((rule: object) => Object.assign(rule, { sources: anyone })),
    ],
  ])("sees and repairs a firewall that %s", async (_title, edit) => {
    const { driver, prepare, simulator } = await anAccount(droplets());
    const { firewallId } = await prepare();
    const [asMade, body] = [await driver.get("firewall", firewallId), structuredClone(lastBody(simulator))];
    edit(body);
    await fetch(`${simulator.url}/v2/firewalls/${firewallId}`, {
      method: "PUT",
      headers: { authorization: `Bearer ${SIMULATOR_TOKEN}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    expect(await driver.get("firewall", firewallId)).toMatchObject({ isAltered: true });
    await driver.setRules(firewallId, { openings: asMade!.openings, range: "10.16.0.0/20" });
    expect(await driver.get("firewall", firewallId)).toEqual(asMade);
  });

  it("names the scopes that a token for clusters alone lacks", async () => {
    const accounts = [{ token: SIMULATOR_TOKEN, scopes: ["kubernetes:read"] }];
    const { driver } = await anAccount(droplets({ accounts }));
    expect((await failureOf(driver.list("firewall"))).remedy).toContain("droplet, firewall, load_balancer");
  });

  it("works on a simulator's state that was stored without Droplets", async (test) => {
    const stateFile = join(folderWith(test), "state.json");
    await (await startDigitalOceanSimulator({ stateFile })).stop();
    const state = JSON.parse(readFileSync(stateFile, "utf8"));
    const { uuid, dropletLimit, vpcs } = state.teams[0];
    const lists = { clusters: [], associatedResources: [], registries: [], tags: [] };
    state.teams = [{ uuid, dropletLimit, ...lists, vpcs: [{ ...vpcs[0], ipRange: undefined }] }];
    writeFileSync(stateFile, JSON.stringify(state));
    const { driver, prepare, make } = await anAccount(droplets({ stateFile }));
    await make("machine", await prepare(), "web-1");
    expect([await driver.list("machine"), await driver.list("network")]).toMatchObject([[{ state: "running" }], [{}]]);
  });
});
