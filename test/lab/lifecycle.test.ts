import { expect, it } from "vitest";
import { bootHosts, type Lab, type LabHost } from "./hosts.ts";
import { LEFTOVERS, type Outline, onEach, startOperator } from "./operator.ts";
import { startProbe } from "./probe.ts";

const ODD = `it's "odd" $(touch /ran) \${HOME} %H 100% a\\tb`;
/** k0s splits this flag at its spaces, so each word has to be a flag. */
const ODD_FLAG = `--kube-controller-manager-extra-args=--v=1 --cluster-name=${ODD.replaceAll(" ", "_")}`;
const quoted = (flag: string) => flag.replace(/=(.*)/, (_all, value) => `='${value.replaceAll("'", `'\\''`)}'`);
/** A k0sctl file expands variables itself, unless the dollar is doubled. */
const forFile = (text: string) => text.replaceAll("$", () => "$$");

const manifests = [
  { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "plain", namespace: "default" }, data: { text: "kept" } },
  {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "hidden", namespace: "default" },
    stringData: { text: "kept" },
  },
];

it.skipIf(process.env.K0S_BINARY && !process.env.K0S_NEXT_BINARY)(
  "upgrades without losing the API, removes a worker, and replaces the first controller",
  async () => {
    const lab = await bootHosts(5);
    const [first, second, third, worker, spare] = lab.hosts as [LabHost, LabHost, LabHost, LabHost, LabHost];
    const odd = lab.isReal && { installFlags: [forFile(quoted(ODD_FLAG))], environment: { ODD: forFile(ODD) } };
    const outlines: Outline[] = [
      { on: 0, role: "controller" },
      { on: 1, role: "controller", user: "deploy", ...odd },
      { on: 2, role: "controller" },
      { on: 3, role: "worker", user: "deploy" },
      { on: 4, role: "worker" },
    ];
    const { writeSpec, slipway, readyNodes } = await startOperator(lab, outlines, { manifests });
    await slipway("apply -f k0sctl.yaml --yes");
    const kubeconfig = await slipway("kubeconfig lab");
    if (lab.isReal) await expectTextToArrive(second);

    const next = { version: lab.nextK0s!.version, manifests };
    writeSpec(outlines, next);
    const probe = startProbe(lab, [first, second, third], kubeconfig);
    await slipway("apply -f k0sctl.yaml --yes").finally(probe.stop);
    const report = await probe.stop();
    console.info(`Probe: ${JSON.stringify(report)}`);
    expect.soft(report.outages).toEqual([]);
    expect(report.partial).toBeGreaterThan(0);
    expect(await readyNodes(kubeconfig)).toEqual([worker.hostname, spare.hostname]);
    // A worker opens its status socket some seconds after its node is Ready.
    const running = expect.stringContaining(`"Version": "${next.version}"`);
    await expect
      .poll(() => onEach(lab, "k0s status --out=json"), { interval: 500, timeout: 60_000 })
      .toEqual(lab.hosts.map(() => running));

    writeSpec(outlines.slice(0, 4), next);
    await slipway("apply -f k0sctl.yaml --yes --allow-destructive");
    expect(await lab.kubectl(kubeconfig, ["get", "nodes"])).not.toContain(spare.hostname);
    expect.soft((await spare.run(LEFTOVERS)).stdout).toBe("");

    writeSpec([...outlines.slice(1, 4), { on: 4, role: "controller" }], next);
    await slipway("apply -f k0sctl.yaml --yes --allow-destructive");
    expect.soft((await first.run(LEFTOVERS)).stdout).toBe("");
    const { stdout: members } = await second.run("k0s etcd member-list 2>&1");
    expect(members.match(/[\d.]+(?=:2380)/g)?.sort()).toEqual(
      [second, third, spare].map(({ address }) => address).sort(),
    );
    const moved = await slipway("kubeconfig lab");
    expect(await readyNodes(moved)).toEqual([worker.hostname]);
    expect(await slipway("apply -f k0sctl.yaml --yes")).toContain("no changes");

    if (lab.isReal) await expectHeartbeat(lab, moved, worker);
    const texts = ["get", "configmap/plain", "secret/hidden", "-o", "jsonpath={.items[*].data.text}"];
    expect(await lab.kubectl(moved, texts)).toBe(`kept ${btoa("kept")}`);
  },
  15 * 60_000,
);

async function expectTextToArrive(host: LabHost): Promise<void> {
  const ofProcess = async (file: string) =>
    (await host.run(`cat /proc/$(systemctl show --value -p MainPID k0scontroller)/${file}`)).stdout.split("\0");
  expect.soft(await ofProcess("cmdline")).toContain(ODD_FLAG);
  expect.soft(await ofProcess("environ")).toContain(`ODD=${ODD}`);
  expect((await host.run("ls /ran")).stdout).toBe("");
}

/** A node that has lost its controller passes for Ready for most of a minute, but stops renewing its lease. */
async function expectHeartbeat(lab: Lab, kubeconfig: string, { hostname }: LabHost): Promise<void> {
  const renewedAt = () =>
    lab.kubectl(kubeconfig, ["-n", "kube-node-lease", "get", "lease", hostname, "-o", "jsonpath={.spec.renewTime}"]);
  const before = await renewedAt();
  await expect.poll(renewedAt, { interval: 1000, timeout: 30_000 }).not.toBe(before);
}
