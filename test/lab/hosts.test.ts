import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { startReleaseServer } from "../support/hosts/index.ts";
import { sshExec } from "../support/hosts/ssh-client.ts";
import { bootHosts, type Lab, type LabHost } from "./hosts.ts";

let lab: Lab;
beforeAll(async () => {
  lab = await bootHosts(2);
});
afterAll(() => lab?.stop());

const eventually = <T>(check: () => Promise<T>) => vi.waitFor(check, { timeout: 180_000, interval: 500 });

async function run(host: LabHost, script: string, stdin?: string): Promise<string> {
  const { code, stdout, stderr } = await host.run(`set -e\n${script}`, stdin);
  expect(code, `${script}\n${stderr}`).toBe(0);
  return stdout;
}

it("boots systemd, with a user who may sudo and a route to the bridge", async () => {
  const login = { host: lab.hosts[0]!.address, username: "deploy", privateKey: lab.privateKey };
  const { stdout } = await sshExec(login, "sudo -n id -u; systemctl is-system-running; ip -4 route show default");
  expect(stdout).toBe(`0\nrunning\ndefault via ${lab.bridgeAddress} dev eth0 \n`);
});

it("runs a cluster that is installed by hand, and again after a reset", async () => {
  const [controller, worker] = lab.hosts as [LabHost, LabHost];
  const releases = await startReleaseServer([lab.k0sVersion], {
    host: lab.bridgeAddress,
    binaryPath: lab.k0sBinaryPath,
  });
  const url = `${releases.url}/${encodeURIComponent(lab.k0sVersion)}/k0s-${lab.k0sVersion}-amd64`;
  for (const host of lab.hosts)
    await run(host, `cd /usr/local/bin; curl -fsSL -o k0s ${url}; chmod +x k0s; mkdir /etc/k0s`);
  await releases.stop();

  for (const _round of ["install", "reinstall"]) {
    await run(controller, "cat >/etc/k0s/k0s.yaml", JSON.stringify(lab.k0sConfig, null, 2));
    await run(
      controller,
      `k0s install controller ${lab.installFlags.controller.join(" ")}; systemctl start k0scontroller`,
    );
    await eventually(() => run(controller, "k0s kubectl get --raw=/readyz"));
    const token = await eventually(() => run(controller, "k0s token create --role=worker --expiry=15m"));
    expect(gunzipSync(Buffer.from(token, "base64")).toString()).toContain(`https://${controller.address}:6443`);
    await run(
      worker,
      `cat >/etc/k0s/token; k0s install worker ${lab.installFlags.worker.join(" ")} --token-file=/etc/k0s/token; systemctl start k0sworker`,
      token,
    );

    const kubeconfig = await run(controller, "k0s kubeconfig admin");
    await eventually(async () => {
      expect(await lab.kubectl(kubeconfig, ["get", "nodes"])).toMatch(new RegExp(`${worker.hostname} +Ready`));
    });

    await run(worker, "systemctl stop k0sworker; k0s reset; test ! -e /var/lib/k0s");
    await run(controller, "systemctl stop k0scontroller; k0s reset; test ! -e /var/lib/k0s");
  }
});
