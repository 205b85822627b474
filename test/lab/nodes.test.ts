import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { bootHosts } from "./hosts.ts";
import { LEFTOVERS, onEach, startOperator } from "./operator.ts";

const APPLY = "apply -f k0sctl.yaml --yes";
const INVOCATIONS = "systemctl show -p InvocationID k0scontroller k0sworker";

it("runs a single node, and changes its labels and taints with no restart", async () => {
  const lab = await bootHosts(1);
  const name = lab.hosts[0]!.hostname;
  // kine is not among the lab's components.
  const extras = { config: { storage: { type: "etcd" } } };
  const flagged = (...installFlags: string[]) => [{ role: "single" as const, installFlags }];
  const { writeSpec, slipway, readyNodes } = await startOperator(lab, flagged("--labels=shelf=cold,gone=yes"), extras);
  await slipway(APPLY);
  const kubeconfig = await slipway("kubeconfig lab");
  expect(await readyNodes(kubeconfig)).toEqual([name]);

  const before = await onEach(lab, INVOCATIONS);
  writeSpec(flagged("--labels=shelf=warm,node-role.kubernetes.io/crane=yes", "--taints=oven=on:NoSchedule"), extras);
  await slipway(APPLY);
  const { metadata, spec } = JSON.parse(await lab.kubectl(kubeconfig, ["get", "node", name, "-o", "json"]));
  expect(spec.taints).toEqual([{ key: "oven", value: "on", effect: "NoSchedule" }]);
  expect(metadata.labels).toMatchObject({ shelf: "warm", "node-role.kubernetes.io/crane": "yes" });
  expect(metadata.labels).not.toHaveProperty("gone");
  expect(await slipway(APPLY)).toContain("no changes");
  expect(await onEach(lab, INVOCATIONS)).toEqual(before);

  await slipway("delete lab --yes");
  expect(await onEach(lab, LEFTOVERS)).toEqual([""]);
});

it.runIf(process.env.K0S_NEXT_BINARY)("stops no node for an upgrade that k0s's pre-flight rejects", async () => {
  const lab = await bootHosts(2);
  const worker = lab.hosts[1]!;
  const { writeSpec, slipway, readyNodes } = await startOperator(lab, [{ role: "controller" }, { role: "worker" }]);
  await slipway(APPLY);
  const before = await onEach(lab, INVOCATIONS);

  await worker.run("echo 'version = 2' >/etc/k0s/containerd.d/mirror.toml");
  const checked = { role: "worker" as const, installFlags: ["--ignore-pre-flight-checks=false"] };
  writeSpec([{ role: "controller" }, checked], { version: lab.nextK0s!.version });
  expect(await slipway(APPLY, 1)).toMatch(new RegExp(`would not start on ${worker.address}.*mirror.toml`));
  expect(await onEach(lab, INVOCATIONS)).toEqual(before);
  expect(await readyNodes()).toEqual([worker.hostname]);

  // Once the spec replaces the drop-in, k0s's complaint about the old one no longer counts.
  const files = [{ dst: "/etc/k0s/containerd.d/mirror.toml", data: "# No mirror.\n" }];
  writeSpec([{ role: "controller" }, { ...checked, files }], { version: lab.nextK0s!.version });
  if (!existsSync("/sys/fs/cgroup/cgroup.controllers")) {
    expect(await slipway(APPLY, 1)).toMatch(/nothing was stopped there: Control Groups: version 1/);
    writeSpec([{ role: "controller" }, { role: "worker", files }], { version: lab.nextK0s!.version });
  }
  await slipway(APPLY);
  expect((await worker.run("cat /etc/k0s/containerd.d/*")).stdout).toBe(files[0]!.data);
});
