import { describe, expect, it } from "vitest";
import { summariesOf } from "../../../support/api.ts";
import { DAY } from "../../../support/clock.ts";
import { clusterOn, idOf, REF, THREE, worldWith } from "../../../support/k0s.ts";
import { createAuthority, issueAged } from "../../../support/stand-in/certificates.ts";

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

  it("are not renewed by a restart that k0s would not survive", async () => {
    const world = await worldWith(["single"]);
    world.hosts[0]!.write("/etc/k0s/k0s.yaml", "spec:\n  netwrok: {}\n");
    world.hosts[0]!.ageCertificates(100 * DAY);
    await world.sweep();
    expect(world.news()).toEqual([]);
    expect((await world.api.status(REF)).message).toContain("netwrok");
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
