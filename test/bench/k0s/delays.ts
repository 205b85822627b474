/** Times real k0s, driven by hand, for the values in test/support/stand-in/delays.ts. */
import { loadavg } from "node:os";
import { stringify } from "yaml";
import { bootHosts, type Lab, type LabHost } from "../../lab/hosts.ts";
import { startReleaseServer } from "../../support/hosts/release-server.ts";
import { spread } from "../statistics.ts";
import { mustRun, onEach, wipe } from "./hosts.ts";

const API_READY = "k0s kubectl get --raw=/readyz";
const TOKEN = "/etc/k0s/k0stoken";

const until = (script: string) =>
  `until { ${script}; } >/dev/null 2>&1; do [ $SECONDS -lt 180 ] || exit; sleep 0.3; done`;

export async function measureDelays(rounds: number): Promise<void> {
  const lab = await bootHosts(3);
  const releases = await startReleaseServer([lab.k0sVersion], {
    host: lab.bridgeAddress,
    binaryPath: lab.k0sBinaryPath,
  });
  const url = `${releases.url}/${lab.k0sVersion}/k0s-${lab.k0sVersion}-amd64`;
  const times = new Map<string, number[]>();
  for (let round = 0; round < rounds; round++) {
    await onEach(
      lab.hosts,
      `curl -fsS -o /usr/local/bin/k0s ${url} && chmod +x /usr/local/bin/k0s && mkdir -p /etc/k0s && cat >/etc/k0s/k0s.yaml`,
      stringify(lab.k0sConfig),
    );
    await buildCluster(lab, (name, seconds) => times.set(name, [...(times.get(name) ?? []), seconds]));
    await wipe(lab.hosts);
  }
  console.table([...times].map(([delay, values]) => ({ delay, seconds: spread(values, 2) })));
  console.info(`load ${loadavg()[0]!.toFixed(1)}`);
  await Promise.all([releases.stop(), lab.stop()]);
}

async function buildCluster(lab: Lab, record: (name: string, seconds: number) => void): Promise<void> {
  const [founder, joiner, worker] = lab.hosts as [LabHost, LabHost, LabHost];
  /** By the host's clock, which leaves SSH out. */
  const time = async (name: string, host: LabHost, script: string) => {
    const output = await mustRun(host, `set -e; echo $EPOCHREALTIME; ${script}; echo; echo $EPOCHREALTIME`);
    const lines = output.trim().split("\n");
    record(name, Number(lines.at(-1)) - Number(lines[0]));
    return lines.slice(1, -1).join("\n").trim();
  };
  const giveToken = async (role: string, host: LabHost) =>
    mustRun(host, `cat >${TOKEN}`, await time("k0s token", founder, `k0s token create --role=${role}`));
  const installController = `k0s install controller ${lab.installFlags.controller.join(" ")}`;

  await time("k0s config", founder, "k0s config validate --config=/etc/k0s/k0s.yaml");
  await time("k0s sysinfo", founder, "k0s sysinfo --worker=false");
  await time("k0s install --help", founder, `${installController} --help`);
  await time("k0s install", founder, installController);
  await time("first API ready", founder, `systemctl start k0scontroller; ${until(API_READY)}`);

  await giveToken("worker", worker);
  await mustRun(
    worker,
    `k0s install worker ${lab.installFlags.worker.join(" ")} --token-file=${TOKEN} && systemctl start k0sworker`,
  );
  await time("Node Ready", founder, until("k0s kubectl get nodes | grep -w Ready"));
  await time("worker's status, after that", worker, until("k0s status -o json"));

  await giveToken("controller", joiner);
  await mustRun(joiner, `${installController} --token-file=${TOKEN}`);
  await time("joined API ready", joiner, `systemctl start k0scontroller; ${until(API_READY)}`);

  await time("k0s kubectl", founder, "k0s kubectl get nodes");
  await time("k0s status", founder, "k0s status -o json");
  await time("k0s etcd", founder, "k0s etcd member-list");
  await time("k0s kubeconfig", founder, "k0s kubeconfig admin");
}
