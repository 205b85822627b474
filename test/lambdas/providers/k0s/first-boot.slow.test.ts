import { once } from "node:events";
import { expect, it } from "vitest";
import { spawnCli } from "../../../support/cli.ts";
import { HOUR, MINUTE, SkippingClock } from "../../../support/clock.ts";
import { generateKeyPair } from "../../../support/hosts/index.ts";
import { aK0sCluster } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";
import { sshdOn } from "./sshd.ts";

/** Lets a test act whenever the service has waited. */
class WatchedClock extends SkippingClock {
  afterWait: () => unknown = () => undefined;

  constructor() {
    super();
    const { sleep } = this;
    Object.assign(this, { sleep: (milliseconds: number) => sleep(milliseconds).then(() => this.afterWait()) });
  }
}

const lasted = ({ createdAt, finishedAt }: { createdAt: string; finishedAt?: string }) =>
  Date.parse(finishedAt!) - Date.parse(createdAt);

it("waits for one machine's sshd and for another's key", async () => {
  const clock = new WatchedClock();
  const { api, fleet, hosts } = await startWorld({ hosts: 2, clock });
  const { server, publicKey, ssh } = await sshdOn(hosts[1]!);
  const { hostKey } = hosts[0]!;
  const cluster = aK0sCluster(fleet, [
    { role: "controller", ssh: { hostKey } },
    { role: "worker", ssh },
  ]);

  for (const send of [() => api.preview(cluster), () => api.apply(cluster)]) {
    await hosts[0]!.setReachable(false);
    server.authorize();
    server.refusals = 0;
    const madeAt = clock.now();
    clock.afterWait = async () => {
      if (clock.now() - madeAt > MINUTE) await hosts[0]!.setReachable(true);
      if (clock.now() - madeAt > 1.5 * MINUTE) server.authorize(publicKey);
    };
    const { state, message, steps } = await send();
    expect(state, message).toBe("Succeeded");
    expect(steps.filter((step) => step.state !== "done")).toEqual([]);
    expect(server.refusals).toBeLessThan(5);
  }
});

it("shows what it waits for", async () => {
  const clock = new WatchedClock();
  const { fleet, hosts, runtime } = await startWorld({ hosts: 1, clock });
  await hosts[0]!.setReachable(false);
  const stdin = JSON.stringify(aK0sCluster(fleet, ["single"]));
  const env = { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token };
  const cli = spawnCli(["apply", "--yes", "-f", "-"], { stdin, env });
  let said = "";
  const hasSaid = new Promise<void>((resolve) => {
    const hear = (chunk: Buffer) => {
      said += chunk;
      if (said.includes("ECONNREFUSED")) resolve();
    };
    for (const stream of [cli.stdout, cli.stderr]) stream.on("data", hear);
  });
  clock.afterWait = () => hasSaid.then(() => hosts[0]!.setReachable(true));

  expect(await once(cli, "close"), said).toEqual([0, null]);
  expect(said).toMatch(/Wait up to 2 minutes for new hosts to start · Cannot reach 127.0.0.1:\d+ over SSH/);
});

it("gives up on a wrong key after a few logins, and for good", async () => {
  const world = await startWorld({ hosts: 1 });
  const { server } = await sshdOn(world.hosts[0]!);
  const ssh = { port: server.port, key: generateKeyPair().privateKey };

  const operation = await world.api.apply(aK0sCluster(world.fleet, [{ role: "single", ssh }]));
  expect(operation).toMatchObject({ failure: { code: "KeyRejected" }, steps: [] });
  expect(lasted(operation)).toBeGreaterThanOrEqual(2 * MINUTE);
  await world.sweepAfter(HOUR);
  expect(server.refusals).toBeLessThan(5);
});

it("does not wait for a host that it has reached before, nor beside a fault that no boot mends", async () => {
  const { api, fleet, hosts } = await startWorld({ hosts: 2 });
  const { server, ssh } = await sshdOn(hosts[0]!);
  const controller = { role: "controller", ssh };
  await api.apply(aK0sCluster(fleet, [controller]));
  await hosts[1]!.setReachable(false);

  server.authorize();
  const rejected = await api.preview(aK0sCluster(fleet, [controller, "worker"]));
  expect([rejected.failure?.code, server.refusals]).toEqual(["KeyRejected", 1]);
  await server.close();
  const silent = await api.preview(aK0sCluster(fleet, [controller]));
  expect([silent.failure?.code, lasted(silent) < MINUTE]).toEqual(["HostUnreachable", true]);
});
