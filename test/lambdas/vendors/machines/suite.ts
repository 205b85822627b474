/** What the driver contract promises, for any driver on its vendor's simulator. */
import { expect, it, onTestFinished } from "vitest";
import { SlipwayError, TransientError } from "../../../../lambdas/engine/errors.ts";
import { UnansweredError, type VendorConnection } from "../../../../lambdas/vendors/http.ts";
import type { Driver, Orders, Scope, Sort } from "../../../../lambdas/vendors/machines/driver.ts";
import type { Lag } from "../../../../local/simulators/faults.ts";
import { type Hardware, type MachineControls, noHardware } from "../../../../local/simulators/machines.ts";
import type { ApiServer } from "../../../../local/simulators/server.ts";

export interface MachineSimulator extends ApiServer {
  /** Without one, the origin. */
  apiUrl?: string;
  machineControls: MachineControls;
  setLag(lag: Partial<Lag>): void;
}

export interface Subject<Simulator extends MachineSimulator = MachineSimulator> {
  start(options: { now(): number; hardware: Hardware }): Promise<Simulator>;
  driver(connection: VendorConnection, scope: Scope): Driver;
  token: string;
  location: string;
  size: string;
  /** The path that a machine is created at. */
  machinesPath: RegExp;
  /** The sorts that the vendor lacks. */
  lacks?: Sort[];
}

const SSH = [{ port: 22, sources: ["192.0.2.0/24"] }];
const PORTS = [6443, 8132, 9443];
const publicKey = (seed: string) =>
  `ssh-ed25519 ${Buffer.from(`\0\0\0\x0bssh-ed25519\0\0\0 ${seed.padEnd(32, ".")}`).toString("base64")}`;

export const failureOf = (call: Promise<unknown>): Promise<SlipwayError> =>
  call.then(
    (result) => expect.fail(`It did not fail, and gave ${JSON.stringify(result)}`),
    (error) => (error instanceof SlipwayError ? error : Promise.reject(error)),
  );

/** An empty account, on a clock that moves only when it is told to, or slept on. */
export async function anAccount<Simulator extends MachineSimulator>(
  subject: Subject<Simulator>,
  hardware = noHardware(),
) {
  let now = Date.UTC(2026, 0, 1);
  function skip(seconds: number) {
    now += seconds * 1000;
  }
  const clock = { now: () => now, sleep: async (milliseconds: number) => skip(milliseconds / 1000) };
  const simulator = await subject.start({ now: clock.now, hardware });
  onTestFinished(() => simulator.stop());

  function cluster(
    resourceId = "1a2b3c4d5e6f",
    { token = subject.token, location = subject.location, serviceId = "0a0b0c0d0e0f" } = {},
  ) {
    const prefix = `edge-${resourceId.slice(0, 8)}`;
    const connection = { apiUrl: simulator.apiUrl ?? simulator.url, token, clock };
    const driver = subject.driver(connection, { mark: { serviceId, resourceId }, location, prefix });
    async function make<S extends Sort>(sort: S, order: Orders[S], name: string = sort) {
      const id = await driver.create(sort, `${prefix}-${name}`, order);
      skip(300);
      return id;
    }
    /** Makes all that a machine needs, and gives the order for one. */
    async function prepare(): Promise<Orders["machine"]> {
      const keyId = await make("key", { publicKey: publicKey(resourceId) });
      const networkId = await make("network", {});
      const { range } = (await driver.get("network", networkId))!;
      const firewallId = await make("firewall", { openings: SSH, range });
      return { size: subject.size, userData: "#cloud-config\n{}\n", keyId, networkId, firewallId };
    }
    return { driver, prefix, make, prepare };
  }
  return { simulator, controls: simulator.machineControls, skip, cluster, ...cluster() };
}

export function driverSuite(subject: Subject): void {
  const has = (sort: Sort) => !subject.lacks?.includes(sort);

  it("prices what is on sale, and names what is not", async () => {
    const { driver, cluster, simulator } = await anAccount(subject);
    const { size } = subject;
    const offer = await driver.offer([{ size }]);
    expect(offer.problems).toEqual([]);
    expect(offer.prices[size]).toBeGreaterThan(0);
    expect(offer.balancerPrice).toBeGreaterThan(0);

    const { problems } = await driver.offer([{ size: "huge" }, { size, image: "plan9" }]);
    expect(problems.map(({ path }) => path).sort()).toEqual([
      ["images", "plan9"],
      ["sizes", "huge"],
    ]);
    const elsewhere = await cluster(undefined, { location: "moon1" }).driver.offer([{ size }]);
    expect(elsewhere.problems.map(({ path }) => path)).toEqual([["location"]]);
    expect(simulator.writes()).toEqual([]);
  });

  it("makes a machine that is guarded from its first second, and runs once its hardware does", async () => {
    let release = () => {};
    const booted = new Promise<void>((resolve) => {
      release = resolve;
    });
    const [plain, orders] = [noHardware(), [] as unknown[]];
    const boot: Hardware["boot"] = async (order) => {
      orders.push(order);
      await booted;
      return plain.boot(order);
    };
    const { driver, prepare, prefix, controls, skip } = await anAccount(subject, { ...plain, boot });
    const order = await prepare();
    const name = `${prefix}-web-1`;
    const id = await driver.create("machine", name, order);
    expect(controls.openingsOf(name)).toEqual(SSH);
    skip(600);
    expect(await driver.get("machine", id)).toMatchObject({ state: "busy" });
    expect(orders).toMatchObject([{ id, name, userData: order.userData, sshKeys: [publicKey("1a2b3c4d5e6f")] }]);

    release();
    const addresses = {
      publicAddress: expect.stringMatching(/^127\./),
      privateAddress: expect.stringMatching(/^10\.16\./),
    };
    expect(await driver.list("machine")).toEqual([{ id, name, state: "running", ...addresses }]);
  });

  it("never shows a machine as off while it first starts", async () => {
    const { driver, prepare, prefix, skip } = await anAccount(subject);
    const id = await driver.create("machine", `${prefix}-web-1`, await prepare());
    const states = new Set();
    for (let seconds = 0; seconds < 300 && !states.has("running"); seconds += 3, skip(3))
      states.add((await driver.get("machine", id))?.state);
    expect([...states]).toEqual(["busy", "running"]);
  });

  it("deletes everything, but nothing that is still in use", async () => {
    const { driver, prepare, make, controls, skip } = await anAccount(subject);
    const order = await prepare();
    const placementId = has("placement") ? await make("placement", {}) : undefined;
    const machine = await make("machine", { ...order, placementId }, "controller-1");
    const balancer = await make("balancer", { networkId: order.networkId, ports: PORTS });
    expect(controls.machines()[0]?.placementId).toBe(placementId);
    expect(await failureOf(driver.delete("network", order.networkId))).toBeInstanceOf(TransientError);

    const ids = {
      balancer,
      machine,
      firewall: order.firewallId,
      placement: placementId,
      key: order.keyId,
      network: order.networkId,
    };
    for (const [sort, id] of Object.entries(ids) as [Sort, string | undefined][]) {
      if (id === undefined) continue;
      await driver.delete(sort, id);
      await driver.delete(sort, id);
      skip(300);
      expect(await driver.get(sort, id), sort).toBeNull();
      await driver.delete(sort, id);
    }
    // A vendor may have made a default network of its own.
    expect(controls.inventory().filter((line) => line.includes("edge-"))).toEqual([]);
  });

  it("sees and changes nothing of another cluster, or of another service", async () => {
    const { driver, prepare, make, cluster, simulator } = await anAccount(subject);
    const order = await prepare();
    const machine = await make("machine", order, "web-1");
    const balancer = await make("balancer", { networkId: order.networkId, ports: PORTS });
    const other = cluster("9f8e7d6c5b4a");
    const { networkId } = await other.prepare();
    expect((await other.driver.get("network", networkId))?.range).not.toBe(
      (await driver.get("network", order.networkId))?.range,
    );

    simulator.requests.length = 0;
    const foreign = cluster(undefined, { serviceId: "ffffffffffff" }).driver;
    expect(await other.driver.list("machine")).toEqual([]);
    expect(await foreign.list("machine")).toEqual([]);
    for (const call of [
      () => foreign.get("machine", machine),
      () => foreign.delete("machine", machine),
      () => other.driver.delete("machine", machine),
      () => other.driver.delete("network", order.networkId),
      () => other.driver.restart(machine),
      () => other.make("balancer", { networkId: order.networkId, ports: PORTS }),
      () => other.driver.setRules(order.firewallId, { openings: [], range: "10.16.0.0/20" }),
      () => other.driver.setTargets(balancer, []),
    ])
      expect(await failureOf(call())).not.toBeInstanceOf(TransientError);
    expect(simulator.writes()).toEqual([]);
  });

  it("shows a port that someone has opened, and closes it again", async () => {
    const { driver, prepare, make, controls, prefix, skip } = await anAccount(subject);
    const order = await prepare();
    await make("machine", order, "web-1");
    const asMade = { openings: SSH, isAltered: false };
    expect(await driver.list("firewall")).toMatchObject([asMade]);
    controls.openPort(2379);
    expect(await driver.list("firewall")).not.toMatchObject([asMade]);

    await driver.setRules(order.firewallId, {
      openings: SSH,
      range: (await driver.get("network", order.networkId))!.range,
    });
    skip(60);
    expect(await driver.list("firewall")).toMatchObject([asMade]);
    expect(controls.openingsOf(`${prefix}-web-1`)).toEqual(SSH);
  });

  it("guards the machines that exist with a firewall that is made again", async () => {
    const { prepare, make, controls, prefix } = await anAccount(subject);
    await make("machine", await prepare(), "web-1");
    await controls.remove("firewall", `${prefix}-firewall`);
    expect(controls.openingsOf(`${prefix}-web-1`)).not.toEqual(SSH);
    await make("firewall", { openings: SSH, range: "10.16.0.0/20" });
    expect(controls.openingsOf(`${prefix}-web-1`)).toEqual(SSH);
  });

  it("gives a balancer an address once it works, and the targets that are asked for", async () => {
    const [plain, seen] = [noHardware(), [] as { ports: number[]; targets: string[] }[]];
    const balance: Hardware["balance"] = (id, ports, targets) => {
      seen.push({ ports, targets });
      return plain.balance(id, ports, targets);
    };
    const { driver, prepare, make, controls, prefix, skip } = await anAccount(subject, { ...plain, balance });
    const order = await prepare();
    const id = await driver.create("balancer", `${prefix}-balancer`, { networkId: order.networkId, ports: PORTS });
    expect((await driver.get("balancer", id))?.address).toBeUndefined();
    const ids = [
      await make("machine", order, "c-1"),
      await make("machine", order, "c-2"),
      await make("machine", order, "c-3"),
    ];
    for (const targets of [ids.slice(0, 2), ids.slice(2)]) {
      await driver.setTargets(id, targets);
      skip(60);
      expect(await driver.get("balancer", id)).toMatchObject({ address: expect.stringMatching(/^127\./), targets });
      expect(seen.at(-1)).toEqual({ ports: PORTS, targets });
    }
    expect(controls.balanced()).toEqual([`${prefix}-c-3`]);
    expect(seen.slice(1).filter(({ targets }) => targets.length === 0)).toEqual([]);
  });

  it("starts a machine that is off, and cuts the power of one that runs", async () => {
    const power: boolean[] = [];
    const hardware = { ...noHardware(), setPower: async (_id: string, isOn: boolean) => void power.push(isOn) };
    const { driver, prepare, make, controls, prefix, skip } = await anAccount(subject, hardware);
    const id = await make("machine", await prepare(), "web-1");
    async function restarted() {
      await driver.restart(id);
      skip(300);
      return (await driver.get("machine", id))?.state;
    }
    await controls.powerOff(`${prefix}-web-1`);
    expect(await driver.get("machine", id)).toMatchObject({ state: "off" });
    expect([await restarted(), await restarted()]).toEqual(["running", "running"]);
    expect(power).toEqual([false, true, false, true]);
    await controls.powerOff(`${prefix}-web-1`, { forGood: true });
    expect(await restarted()).toBe("off");
  });

  it("tells a lost reply from a refusal, and has no patience with a size that is sold out", async () => {
    const { driver, prepare, make, controls, simulator } = await anAccount(subject);
    const order = await prepare();
    controls.setSoldOut([subject.size]);
    const soldOut = await failureOf(make("machine", order, "web-1"));
    expect(soldOut).toBeInstanceOf(TransientError);
    expect(soldOut).not.toBeInstanceOf(UnansweredError);
    expect(soldOut).toMatchObject({ patienceSeconds: 0 });
    controls.setSoldOut([]);
    expect(await failureOf(make("machine", { ...order, size: "huge" }, "web-1"))).not.toBeInstanceOf(TransientError);
    expect(controls.machines()).toEqual([]);

    for (const [index, fault] of (["drop", 504] as const).entries()) {
      simulator.failNext({ method: "POST", path: subject.machinesPath, when: "after", with: fault });
      expect(await failureOf(make("machine", order, `web-${index}`))).toBeInstanceOf(UnansweredError);
    }
    expect(await driver.list("machine")).toHaveLength(2);
  });

  it("takes neither a lagging list, an outage nor a proxy's 404 for a machine's end", async () => {
    const { driver, prepare, make, simulator } = await anAccount(subject);
    const order = await prepare();
    simulator.setLag({ lists: 600 });
    const id = await make("machine", order, "web-1");
    expect(await driver.list("machine")).toEqual([]);
    expect(await driver.get("machine", id)).toMatchObject({ id });
    for (const fault of [{ with: 503 }, { with: 404, body: "<h1>Not Found</h1>" }]) {
      simulator.failNext(fault);
      expect(await failureOf(driver.get("machine", id))).toBeInstanceOf(TransientError);
    }
  });

  it("lists with one request, and says how to replace a bad token", async () => {
    const { driver, prepare, make, cluster, simulator } = await anAccount(subject);
    const order = await prepare();
    for (let number = 1; number <= 30; number++) await make("machine", order, `web-${number}`);
    simulator.requests.length = 0;
    expect(await driver.list("machine")).toHaveLength(30);
    expect(simulator.requests).toHaveLength(1);

    const refusal = await failureOf(cluster(undefined, { token: "revoked" }).driver.list("machine"));
    expect(refusal).not.toBeInstanceOf(TransientError);
    expect(refusal.remedy).toContain("slipway credential set");
  });

  it("names what the cluster has made by itself, and nothing of Slipway's", async () => {
    const { driver, prepare, make, controls, prefix } = await anAccount(subject);
    const order = await prepare();
    const id = await make("machine", order, "web-1");
    await driver.setTargets(await make("balancer", { networkId: order.networkId, ports: PORTS }), [id]);
    expect(await driver.leftovers(order.networkId, [id])).toEqual({ billed: [] });

    controls.plantLeftovers(`${prefix}-web-1`);
    const { billed, whyNetworkStays } = await driver.leftovers(order.networkId, [id]);
    expect(billed.sort()).toEqual([expect.stringMatching(/^load balancer /), expect.stringMatching(/^volume /)]);
    expect(whyNetworkStays).toContain("load balancer");
  });
}
