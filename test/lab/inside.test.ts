import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { setFirewall } from "./firewall.ts";
import { bootHosts, type LabHost } from "./hosts.ts";
import { startOperator } from "./operator.ts";

const ADD_ON = {
  apiVersion: "slipway/v1",
  kind: "AddOn",
  metadata: { name: "site" },
  spec: {
    cluster: "k0s/lab",
    namespace: "web",
    manifests: [
      { apiVersion: "v1", kind: "Namespace", metadata: { name: "web" } },
      {
        apiVersion: "v1",
        kind: "ConfigMap",
        metadata: { name: "site" },
        data: { api: { outputRef: "k0s/lab.endpoint" } },
      },
    ],
  },
};

it("has health, an add-on and personal access in a cluster that only its bastion reaches", async () => {
  const lab = await bootHosts(3);
  const [controller, worker, bastion] = lab.hosts as [LabHost, LabHost, LabHost];
  const { folder, slipway } = await startOperator(lab, [
    { role: "controller", bastion },
    { role: "worker", bastion },
  ]);
  const shut = (host: LabHost, ports: string) =>
    setFirewall(host, `ip saddr ${lab.bridgeAddress} tcp dport { ${ports} } reject with tcp reset`);
  for (const host of [controller, worker]) await shut(host, "22, 6443");
  await expect(controller.run("true")).rejects.toThrow("ECONNREFUSED");
  const conditions = async (ref: string) => {
    const { status } = JSON.parse(await slipway(`describe ${ref} -o json`));
    return Object.fromEntries(status.conditions.map((condition) => [condition.type, condition]));
  };

  writeFileSync(join(folder, "site.yaml"), stringify(ADD_ON));
  await slipway("apply -f k0sctl.yaml -f site.yaml --yes");
  expect(await conditions("k0s/lab")).toMatchObject({
    ApiReachable: { status: "True" },
    NodesReady: { status: "True" },
  });
  expect(await conditions("addon/site")).toMatchObject({ Synced: { status: "True" } });
  const [viewer, admin] = [await slipway("kubeconfig lab --role view"), await slipway("kubeconfig lab --break-glass")];
  const site = ["-n", "web", "get", "configmap/site", "-o", "jsonpath={.data.api}"];
  await expect(lab.kubectl(viewer, site)).rejects.toThrow("refused");

  // People reach the API by a way of their own, such as a VPN.
  await shut(controller, "22");
  expect(await lab.kubectl(viewer, site)).toBe(`https://${controller.address}:6443`);
  await expect(lab.kubectl(viewer, ["get", "secrets"])).rejects.toThrow("forbidden");
  await lab.kubectl(admin, ["-n", "web", "delete", "configmap/site", "--wait=false"]);
  await slipway("reconcile addon/site");
  expect(await lab.kubectl(viewer, site)).toContain("https://");

  expect(await slipway("access revoke --all lab", 1)).toContain("has the stored admin credential");
  const answer = (kubeconfig: string) => lab.kubectl(kubeconfig, site).catch(String);
  await expect.poll(() => answer(viewer), { interval: 1000 }).toMatch(/Unauthorized|provide credentials/);
  expect(await answer(admin)).toBe(`https://${controller.address}:6443`);

  await lab.kubectl(admin, ["-n", "kube-system", "delete", "serviceaccount/slipway-break-glass", "--wait=false"]);
  await slipway("reconcile k0s/lab");
  expect(await answer(await slipway("kubeconfig lab --break-glass"))).toBe(`https://${controller.address}:6443`);
  await expect.poll(() => answer(admin), { interval: 1000 }).toMatch(/Unauthorized|provide credentials/);

  await setFirewall(controller, "tcp dport 6443 reject with tcp reset");
  // Real k0s also tells the provider that its API is not ready, which has no grace.
  await slipway("reconcile k0s/lab", lab.isReal ? 1 : 0);
  const lost = { status: "False", message: expect.stringContaining("Connection refused") };
  expect(await conditions("k0s/lab")).toMatchObject({ ApiReachable: lost });
}, 600_000);
