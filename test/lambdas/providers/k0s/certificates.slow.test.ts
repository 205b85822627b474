import { describe, expect, it } from "vitest";
import { summariesOf } from "../../../support/api.ts";
import { DAY } from "../../../support/clock.ts";
import { clusterOn, idOf, k0sIn, REF, THREE, worldWith } from "../../../support/k0s.ts";
import { createAuthority, issueAged } from "../../../support/stand-in/certificates.ts";
import { startWorld } from "../../../support/world.ts";

const daysLeft = async ({ api }) =>
  Math.round((Date.parse((await api.status(REF)).outputs.certificatesExpireAt) - Date.now()) / DAY);
const restartOf = (host: string) => [`stop ${host}`, `start ${host}`];

describe("a controller's certificates", () => {
  it("are shown, and renewed in turn with a third of their life left, whatever the drift policy", async () => {
    const world = await worldWith(THREE);
    await world.api.apply({ ...clusterOn(world, THREE), policy: { drift: "ignore" } });
    expect(await daysLeft(world)).toBe(365);

    world.hosts[1]!.ageCertificates(130 * DAY);
    await world.sweep();
    expect([await daysLeft(world), world.news()]).toEqual([130, []]);

    for (const host of world.hosts) host.ageCertificates(115 * DAY);
    await world.sweep();
    expect(world.news()).toEqual(["host-1", "host-2", "host-3"].flatMap(restartOf));
    expect([await daysLeft(world), (await world.api.status(REF)).phase]).toEqual([365, "Ready"]);
  });

  it("wait while another controller is down, until they are about to end", async () => {
    const world = await worldWith(THREE);
    await world.hosts[2]!.powerOff();
    world.news();
    world.hosts[0]!.ageCertificates(100 * DAY);
    await world.sweep();
    expect(world.news()).toEqual([]);

    world.hosts[0]!.ageCertificates(30 * DAY);
    await world.sweep();
    expect(await daysLeft(world)).toBe(365);
  });

  it("are renewed together by an apply once they have ended, under a custom authority too", async () => {
    const world = await worldWith(THREE, undefined, { fleet: { customCa: true } });
    for (const host of world.hosts) host.ageCertificates(-DAY);
    const operation = await world.converge(THREE);
    expect(summariesOf(operation)).toEqual(
      world.hosts.map((host) => `Restart ${idOf(host)}, to renew its certificates`),
    );
    expect([await daysLeft(world), (await world.api.status(REF)).phase]).toEqual([365, "Ready"]);
  });

  it("wait while the config has been edited, and hold up nothing else if k0s would not survive the edit", async () => {
    const world = await worldWith(THREE, { backups: { every: "1h" } });
    world.hosts[0]!.write("/etc/k0s/k0s.yaml", "spec:\n  netwrok: {}\n");
    world.hosts[0]!.ageCertificates(100 * DAY);
    await world.sweep();
    expect([world.news(), (await world.api.status(REF)).phase]).toEqual([[], "Drifted"]);

    for (const host of world.hosts) host.ageCertificates(20 * DAY);
    await world.sweepAfter(DAY);
    expect(world.news()).toEqual(["backup host-1", ...["host-2", "host-3"].flatMap(restartOf)]);
    expect((await world.api.status(REF)).message).toContain("netwrok");
  });

  it("that are due are in the plan of an adoption", async () => {
    const world = k0sIn(await startWorld({ hosts: 1 }));
    await world.fleet.installByHand(["controller"]);
    world.hosts[0]!.ageCertificates(100 * DAY);
    const operation = await world.converge(["controller"], undefined, "?claim=adopt");
    expect(summariesOf(operation)).toContainEqual(expect.stringContaining("to renew its certificates"));
  });

  it("make the cluster Degraded in their last month if someone else has signed them", async () => {
    const world = await worldWith(["single"]);
    world.hosts[0]!.write("/var/lib/k0s/pki/server.crt", issueAged(createAuthority(), 20 * DAY).cert);
    await world.sweep();
    expect(world.news()).toEqual([]);
    expect(await world.api.status(REF)).toMatchObject({
      phase: "Degraded",
      message: expect.stringContaining("pki/server.crt"),
    });
  });
});

it.each(["worker", "controller+worker"])("gets a %s new credentials once its kubelet's have ended", async (role) => {
  const world = await worldWith(role === "worker" ? ["controller", role] : [role]);
  const [host, path] = [world.hosts.at(-1)!, "/var/lib/k0s/kubelet/pki/kubelet-client-current.pem"];
  const { cert, key } = issueAged(createAuthority(), -DAY);
  host.write(path, cert + key);
  await world.sweep();
  expect(host.exists(path)).toBe(false);
  expect(world.cluster()).toMatchObject({ nodes: [{ ready: true }], tokens: [] });
  expect(await world.api.status(REF)).toMatchObject({ phase: "Ready" });
});

it("does not pass a worker whose certificate has ended as healthy, where drift is ignored", async () => {
  const world = await worldWith(["controller", "worker"]);
  await world.api.apply({ ...clusterOn(world, ["controller", "worker"]), policy: { drift: "ignore" } });
  world.hosts[1]!.write("/var/lib/k0s/kubelet/pki/kubelet-client-current.pem", issueAged(createAuthority(), -DAY).cert);
  await world.sweep();
  expect(await world.api.status(REF)).toMatchObject({ phase: "Degraded" });
});
