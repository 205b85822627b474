import { expect, it } from "vitest";
import { bootHosts } from "./hosts.ts";
import { LEFTOVERS, type Outline, onEach, startOperator } from "./operator.ts";

const configMap = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "kept" }, data: { text: "from before" } };

it("backs up, wipes, and restores with another controller first", async () => {
  const lab = await bootHosts(3);
  const [first, second, worker]: Outline[] = [
    { on: 0, role: "controller" },
    { on: 1, role: "controller", user: "deploy" },
    { on: 2, role: "worker" },
  ];
  const { writeSpec, slipway, readyNodes } = await startOperator(lab, [first, worker], { manifests: [configMap] });
  await slipway("apply -f k0sctl.yaml --yes");
  const kubeconfig = await slipway("kubeconfig lab");
  await slipway("backup lab");
  await slipway("delete lab --yes");
  expect(await onEach(lab, LEFTOVERS)).toEqual(["", "", ""]);

  // Without the manifest, so that only the backup can bring it back.
  writeSpec([second, first, worker]);
  await slipway("restore -f k0sctl.yaml --yes");
  // Its Node is in the backup, so being listed as Ready does not show that the worker has joined.
  expect((await lab.hosts[2]!.run("ls /var/lib/k0s/kubelet.conf")).stdout).not.toBe("");
  // The kubeconfig from before still works, so these are the same authorities.
  expect(await readyNodes(kubeconfig)).toEqual([lab.hosts[2]!.hostname]);
  expect(await slipway("apply -f k0sctl.yaml --yes")).toContain("no changes");
  expect(await lab.kubectl(kubeconfig, ["get", "configmap/kept", "-o", "jsonpath={.data.text}"])).toBe("from before");
}, 600_000);
