// What users of hetzner-k3s, kube-hetzner, Cluster API's providers and k0smotron have reported.
import { expect, it } from "vitest";
import { summariesOf } from "../../../../support/api.ts";
import { HOUR, MINUTE } from "../../../../support/clock.ts";
import {
  aCluster,
  bringUp,
  controlsOf,
  machineNames,
  membersOf,
  nameOf,
  REF,
  short,
  sweeps,
  worldWith,
} from "../../../../support/machines/cluster.ts";
import { startWorld, type World } from "../../../../support/world.ts";

const creates = ({ hetzner }: World) =>
  hetzner.writes().filter(({ method, path }) => method === "POST" && path.endsWith("/servers"));
const applied = async ({ api }: World, outline?: Parameters<typeof aCluster>[0]) =>
  api.approve(await api.apply(aCluster(outline)));

it("1: says why SSH does not let it in, and asks seldom enough not to be blocked", async () => {
  const world = await startWorld({ machines: true });
  world.hardware.onBoot = (host) => void host.authorize();
  const { failure } = await applied(world, { workers: 0 });
  expect(failure).toMatchObject({ code: "MachineSilent", message: expect.stringContaining("rejected the SSH key") });
  expect(world.hardware.host("controller-2").refusals).toBeLessThanOrEqual(17);
  await controlsOf(world).remove("machine", nameOf(world, "controller-2"));
  expect(summariesOf(await world.api.preview(aCluster({ workers: 0 })))).toContain("Make the machine controller-3");
});

it("2 and 4: replaces a machine that never answers, or never gets its private address", async () => {
  const world = await startWorld({ machines: true });
  world.hardware.onBoot = (host) => {
    if (host.hostname.endsWith("web-3")) host.setAddresses("eth0 192.0.2.1");
    return !host.hostname.endsWith("web-2");
  };
  await bringUp(world, { workers: 2 });
  expect([machineNames(world), membersOf(world)]).toEqual(Array(2).fill(["controller-1", "web-4", "web-5"]));
});

it.each(["hetzner", "digitalocean"] as const)(
  "6: names what the cluster has made on %s, and does not hang on it",
  async (provider) => {
    const world = await worldWith({ provider, workers: 0 });
    const controls = controlsOf(world, provider);
    controls.plantLeftovers(nameOf(world, "controller-1"));
    const { state, plan } = await world.api.delete(REF);
    expect([state, plan!.warnings]).toEqual([
      "Succeeded",
      [expect.stringMatching(/billed: (?=.*volume)(?=.*balancer)/), expect.stringContaining("network stays")],
    ]);
    expect(
      controls
        .inventory()
        .filter((thing) => thing.includes("edge-"))
        .map(short),
    ).toEqual(["network network"]);
  },
);

it("7: shows an image that cannot be pulled, and takes a mirror", async () => {
  const files = [{ dst: "/etc/k0s/containerd.d/mirror.toml", data: "# mirror" }];
  const world = await worldWith({ machines: { pools: [{ name: "web", size: "cpx22", count: 1, files }] } });
  expect(world.hardware.host("web-2").read(files[0]!.dst)).toBe("# mirror");
  const spec = { nodeName: nameOf(world, "web-2"), containers: [{ name: "dns", image: "missing" }] };
  world.fleet.kubernetes("POST", "/api/v1/namespaces/kube-system/pods", { metadata: { name: "dns" }, spec });
  await sweeps(world, 2);
  expect((await world.api.status(REF)).message).toMatch(/dns.*(ImagePull|ErrImage)/);
});

it("8 and 9: keeps the old machine without capacity, and backs off", async () => {
  const world = await worldWith();
  controlsOf(world).setSoldOut(["cpx32"]);
  expect((await applied(world, { large: ["workers"] })).state).toBe("Failed");
  await sweeps(world, 12);
  expect(membersOf(world)).toEqual(["controller-1", "web-2"]);
  expect(creates(world).length - 2).toBeLessThanOrEqual(5);
  controlsOf(world).setSoldOut([]);
  await world.sweepAfter(6 * HOUR);
  expect([membersOf(world), machineNames(world)]).toEqual(Array(2).fill(["controller-1", "web-3"]));

  const body = { error: { code: "resource_limit_exceeded", message: "server limit reached" } };
  world.hetzner.failNext({ method: "POST", path: /servers$/, with: 403, body, times: 9 });
  const before = creates(world).length;
  expect((await applied(world, { workers: 2, large: ["workers"] })).message).toContain("server limit reached");
  await sweeps(world, 3);
  expect(creates(world).length - before).toBe(1);
});

it("10 and 11: makes a balancer anew only when asked, and gives it its targets by their IDs", async () => {
  const outline = { controllers: 3, workers: 0 };
  const world = await worldWith(outline);
  const controls = controlsOf(world);
  await controls.remove("balancer", nameOf(world, "controller-1").replace("controller-1", "balancer"));
  await sweeps(world, 3);
  expect([(await world.api.status(REF)).phase, controls.inventory().join()]).toEqual([
    "Drifted",
    expect.not.stringContaining("balancer"),
  ]);
  const waiting = await world.api.apply(aCluster(outline));
  expect(waiting.message).toContain("The API's address changes");
  expect([(await world.api.approve(waiting)).phase, controls.balanced().length]).toEqual(["Ready", 3]);
});

it("12: keeps two clusters of one name apart", async () => {
  const world = await worldWith({ workers: 0 });
  await world.api.requestDeletion(REF, "?orphan=true");
  const first = controlsOf(world).inventory();
  await bringUp(world, { workers: 0 });
  expect(controlsOf(world).inventory()).toHaveLength(2 * first.length);
  await world.api.delete(REF);
  expect(controlsOf(world).inventory()).toEqual(first);
});

it("13, 14 and 15: lets a controller go only for one that works, under a new name, in the one cluster", async () => {
  const world = await worldWith({ controllers: 3, workers: 0 });
  const { hardware, fleet } = world;
  const { id } = fleet.clusters()[0]!;
  const larger = { controllers: 3, workers: 0, large: ["controllers" as const] };
  hardware.onBoot = (host) => void host.setFault("crash");
  expect((await applied(world, larger)).state).toBe("Failed");
  expect(membersOf(world)).toEqual(["controller-1", "controller-2", "controller-3"]);

  hardware.onBoot = undefined;
  hardware.host("controller-4").setFault();
  // The newcomer cannot join while a member is missing, so that one has to go first.
  await controlsOf(world).remove("machine", nameOf(world, "controller-3"));
  await world.sweepAfter(30 * MINUTE);
  await bringUp(world, larger);
  expect([membersOf(world), fleet.clusters().map((each) => each.id)]).toEqual([
    ["controller-4", "controller-5", "controller-6"],
    [id],
  ]);
});

it.each(["hetzner", "digitalocean"] as const)(
  "makes nothing twice on %s, though every create's reply is lost and lists lag",
  async (provider) => {
    const world = await startWorld({ machines: true });
    const vendor = provider === "hetzner" ? world.hetzner : world.digitalOcean;
    vendor.setLag({ lists: 90, reads: 20 });
    vendor.intercept = ({ method, path }, when) =>
      method === "POST" && when === "after" && !/actions|tags|load_balancers\//.test(path) ? "drop" : undefined;
    await bringUp(world, { provider });
    const things = controlsOf(world, provider).inventory();
    expect([world.hardware.made.length, things]).toEqual([2, [...new Set(things)]]);
    await world.api.delete(REF);
    expect(controlsOf(world, provider).inventory()).toEqual([]);
  },
);
