import { expect, it } from "vitest";
import { bootHosts } from "./hosts.ts";
import { startOperator } from "./operator.ts";

const WEB = { apiVersion: "v1", kind: "Namespace", metadata: { name: "web" } };
const settings = (name: string, data: object) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace: "web" },
  data,
});
const NO_FORWARDING = "echo 'AllowTcpForwarding no' >/etc/ssh/sshd_config.d/closed.conf; systemctl reload ssh";

it("reaches an API on another port and one address, past an sshd that forwards nothing, and prunes there", async () => {
  const lab = await bootHosts(2);
  const [controller, worker] = lab.hosts;
  await controller!.run(NO_FORWARDING);
  const outlines = [{ role: "controller", user: "deploy" }, { role: "worker" }] as const;
  const config = { api: { port: 7443, onlyBindToAddress: true } };
  const manifests = [settings("kept", { a: "1", b: "2" }), settings("dropped", {}), WEB];
  const { slipway, readyNodes, writeSpec } = await startOperator(lab, [...outlines], { config, manifests });
  await slipway("apply -f k0sctl.yaml --yes");
  const kubeconfig = await slipway("kubeconfig lab");
  expect(await readyNodes(kubeconfig)).toEqual([worker!.hostname]);

  writeSpec([...outlines], { config, manifests: [WEB, settings("kept", { a: "1" })] });
  await slipway("apply -f k0sctl.yaml --yes");
  const { items } = JSON.parse(await lab.kubectl(kubeconfig, ["-n", "web", "get", "configmaps", "-o", "json"]));
  const own = items.filter(({ metadata }) => metadata.name !== "kube-root-ca.crt");
  expect(own.map(({ metadata, data }) => [metadata.name, data])).toEqual([["kept", { a: "1" }]]);
  await expect.poll(async () => (await controller!.run("pgrep -u deploy -x cat")).stdout).toBe("");
});
