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

it.runIf(process.env.K0S_BINARY)("shares what kubectl has applied, and drains within a disruption budget", async () => {
  const lab = await bootHosts(2);
  const [controller, worker] = lab.hosts;
  const outlines = [{ role: "controller" }, { role: "worker" }] as const;
  const { slipway, writeSpec } = await startOperator(lab, [...outlines], { dynamicConfig: true });
  await slipway("apply -f k0sctl.yaml --yes");
  const kubectl = async (command: string, input?: object) => {
    const { code, stdout, stderr } = await controller!.run(`k0s kubectl ${command}`, input && JSON.stringify(input));
    expect(code, stderr).toBe(0);
    return stdout;
  };
  for (const object of [WEB, settings("old", { a: "1", b: "2" })]) await kubectl("apply -f -", object);
  const extras = {
    dynamicConfig: true,
    config: { konnectivity: { agentPort: 8200 } },
    options: { drain: { gracePeriod: "1s", timeout: "10s" } },
  };
  writeSpec([...outlines], {
    ...extras,
    manifests: [WEB, { ...WEB, metadata: { name: "own" } }, settings("old", { a: "1" })],
  });
  await slipway("apply -f k0sctl.yaml --yes");
  const old = JSON.parse(await kubectl("-n web get configmap/old -o json"));
  expect([old.data, old.metadata.annotations["slipway-manifests"]]).toEqual([{ a: "1", b: "2" }, "shared"]);
  expect(await kubectl("-n kube-system get clusterconfig/k0s -o json")).toContain('"agentPort": 8200');

  // No container starts here, and a budget holds back only a pod that counts as running, so it is bound to a stopped kubelet.
  const labels = { app: "held" };
  const pod = { nodeName: worker!.hostname, containers: [{ name: "web", image: "registry.invalid/web" }] };
  await worker!.run("kill -STOP $(cat /run/k0s/kubelet.pid)");
  await kubectl("create -f -", { apiVersion: "v1", kind: "Pod", metadata: { name: "held", labels }, spec: pod });
  await kubectl("create poddisruptionbudget held --selector=app=held --min-available=1");
  const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] };
  await kubectl(`patch pod/held --subresource=status --type=merge -p '${JSON.stringify({ status })}'`);
  writeSpec([outlines[0]], extras);
  expect(await slipway("apply -f k0sctl.yaml --yes --allow-destructive", 1)).toMatch(/default\/held: Cannot evict/);
  expect(await kubectl("get namespace/own -o name")).toContain("own");

  await kubectl("delete poddisruptionbudget/held");
  await worker!.run("kill -CONT $(cat /run/k0s/kubelet.pid)");
  writeSpec([outlines[0]], { ...extras, options: { drain: { gracePeriod: "1s" } } });
  await slipway("apply -f k0sctl.yaml --yes --allow-destructive");
  expect(await kubectl("get nodes,pods -o name")).toBe("");
  await expect.poll(() => kubectl("get namespace/own --ignore-not-found -o name"), { interval: 1000 }).toBe("");
  expect(await kubectl("-n web get configmap/old -o name")).toContain("old");
});
