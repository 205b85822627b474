import { describe, expect, it } from "vitest";
import { actionsOf } from "../../../../../schemas/api/plan.ts";
import { summariesOf } from "../../../../support/api.ts";
import {
  aCluster,
  bringUp,
  controlsOf,
  machineNames,
  membersOf,
  nameOf,
  REF,
  short,
  VENDORS,
  watchDeletions,
} from "../../../../support/machines/cluster.ts";
import { startWorld } from "../../../../support/world.ts";

describe.each(["hetzner", "digitalocean"] as const)("on %s", (provider) => {
  it("takes an empty account to a cluster, changes it, and leaves nothing", async () => {
    const world = await startWorld({ machines: true, env: { SLIPWAY_SSH_SOURCES: "198.51.100.7" } });
    const { api, hardware } = world;
    const [vendor, controls] = [VENDORS[provider].simulator(world), controlsOf(world, provider)];
    const outline = { provider, controllers: 3, workers: 1 };

    const waiting = await api.apply(aCluster(outline));
    expect(waiting.message).toMatch(/^Needs approval: From now on, replace machines that die/);
    expect(waiting.plan!.monthlyCost).toMatchObject({ before: { most: 0 }, after: { most: expect.any(Number) } });
    expect(controls.inventory()).toEqual([]);

    const guarded: unknown[] = [];
    hardware.onBoot = () => void guarded.push(controls.inventory().some((thing) => thing.startsWith("firewall")));
    const created = await api.approve(waiting);
    expect(created, created.message).toMatchObject({ state: "Succeeded", phase: "Ready" });
    expect(guarded).toEqual([true, true, true, true]);
    expect(membersOf(world)).toEqual(["controller-1", "controller-2", "controller-3", "web-4"]);
    expect(controls.balanced().map(short).sort()).toEqual(["controller-1", "controller-2", "controller-3"]);
    expect(controls.openingsOf(nameOf(world, "web-4"))).toEqual([{ port: 22, sources: ["198.51.100.7/32"] }]);

    const { outputs } = await api.status(REF);
    expect(outputs).toMatchObject({
      endpoint: `https://${outputs.balancerAddress}:6443`,
      monthlyCost: waiting.plan!.monthlyCost!.after.most,
    });
    expect(JSON.parse(hardware.host("controller-2").read("/etc/k0s/k0s.yaml")).spec.network.provider).toBe("calico");
    for (const { name, userData } of controls.machines()) {
      const { ssh_keys: keys, ...rest } = JSON.parse(userData.replace("#cloud-config", ""));
      expect(Object.keys(rest)).toEqual(["ssh_pwauth", "disable_root"]);
      expect(hardware.host(name).read("/run/sshd-key")).not.toBe(keys.ed25519_private);
    }
    expect(world.everythingButSecrets()).not.toContain("PRIVATE KEY");

    vendor.requests.length = 0;
    await world.sweep();
    expect([vendor.requests.length, vendor.writes()]).toEqual([4, []]);
    expect(await api.preview(aCluster(outline))).toMatchObject({ upToDate: true });

    const early = watchDeletions(world);
    const larger = { ...outline, large: ["workers" as const] };
    expect(summariesOf(await api.preview(aCluster(larger)))).toEqual([
      "Make the machine web-5",
      "Install k0s on web-5, as a worker",
      "Retire web-4, which is not as the spec says",
      "Take web-4 out of the cluster",
      "Delete the machine web-4, with its disk",
    ]);
    await bringUp(world, larger);
    expect([machineNames(world, provider), early]).toEqual([membersOf(world), []]);
    expect(membersOf(world).at(-1)).toBe("web-5");

    hardware.onDestroy = undefined;
    const deletion = await api.delete(REF);
    expect([deletion.state, actionsOf(deletion.plan!).length > 4, controls.inventory()]).toEqual([
      "Succeeded",
      true,
      [],
    ]);
    expect(await world.storage.vault.list("ssh-keys/")).toEqual([]);
  });
});
