import { expect, it } from "vitest";
import { risksOf, summariesOf } from "../../../support/api.ts";
import { k0sIn, REF, worldWith } from "../../../support/k0s.ts";
import { startWorld } from "../../../support/world.ts";

const flagged = (...installFlags: string[]) => ["controller", { role: "worker", installFlags }];
const alone = (...installFlags: string[]) => [{ role: "single", installFlags }];

it("changes a Node's labels and taints with no restart, and leaves other people's", async () => {
  const world = await worldWith(flagged("--labels=shelf=cold,gone=yes"));
  await world.hosts[0]!.run(
    "k0s kubectl label nodes host-2 team=web; k0s kubectl taint nodes host-2 theirs:NoSchedule",
  );
  const changed = flagged("--labels=shelf=warm", "--taints=oven=on:NoSchedule");

  expect(risksOf(await world.converge(changed))).toEqual(["disruptive"]);
  expect(world.cluster().nodes).toMatchObject([
    { labels: ["shelf=warm", "team=web"], taints: ["theirs:NoSchedule", "oven=on:NoSchedule"] },
  ]);
  expect(summariesOf(await world.converge(changed))).toEqual([]);

  await world.converge(flagged());
  expect(world.cluster().nodes).toMatchObject([{ labels: ["team=web"], taints: ["theirs:NoSchedule"] }]);
  expect(world.hosts[1]!.snapshot().serviceStarts).toBe(1);
});

it.each(["--labels=", "--kubelet-extra-args=--node-labels="])(
  "puts on a label of %s that a kubelet may not",
  async (flag) => {
    const world = await worldWith(alone(`${flag}node-role.kubernetes.io/crane=yes,node.kubernetes.io/pool=a`));
    expect(world.cluster().nodes).toMatchObject([
      { ready: true, labels: ["node-role.kubernetes.io/crane=yes", "node.kubernetes.io/pool=a"] },
    ]);
  },
);

it("puts a lost label back, reports a lost taint, and leaves a start-up taint lifted", async () => {
  const installFlags = ["--labels=a=1", "--taints=b:NoExecute,node.cilium.io/agent-not-ready:NoExecute"];
  const world = await worldWith([
    { role: "single", installFlags, hooks: { apply: { before: ["echo ran >>/tmp/hook"] } } },
  ]);
  const kubectl = (command: string) => world.hosts[0]!.run(`k0s kubectl ${command}`);
  await kubectl("label nodes host-1 a-");
  await kubectl("taint nodes host-1 node.cilium.io/agent-not-ready-");
  await world.sweep();
  expect(world.cluster().nodes).toMatchObject([{ labels: ["a=1"], taints: ["b:NoExecute"] }]);
  expect(await world.api.status(REF)).toMatchObject({ phase: "Ready" });
  expect(world.hosts[0]!.read("/tmp/hook")).toBe("ran\n");

  await kubectl("taint nodes host-1 b-");
  await world.sweep();
  expect([world.cluster().nodes[0]!.taints, (await world.api.status(REF)).phase]).toEqual([[], "Drifted"]);
});

it("follows noTaints after the Node has joined", async () => {
  const world = await worldWith(["controller+worker"]);
  await world.converge([{ role: "controller+worker", noTaints: true }]);
  expect(world.cluster().nodes).toMatchObject([{ taints: [] }]);
  await world.converge(["controller+worker"]);
  expect(world.cluster().nodes[0]!.taints).toEqual([expect.stringMatching(/control-plane=?:NoSchedule/)]);
});

it.each(["--labels=zone=a/b", "--taints=oven=on", "--taints=oven:Never"])(
  "refuses %s before it touches a host",
  async (flag) => {
    const world = k0sIn(await startWorld({ hosts: 1 }));
    expect((await world.apply(alone(flag))).failure).toMatchObject({ code: "Refused" });
    expect(world.hosts[0]!.exists("/etc/k0s")).toBe(false);
  },
);
