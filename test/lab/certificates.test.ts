import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "node:tls";
import { expect, it } from "vitest";
import { bootHosts, type LabHost } from "./hosts.ts";
import { type Outline, startOperator } from "./operator.ts";
import { startProbe } from "./probe.ts";

/** k0s dates a certificate 5 minutes back, so these last for 5. */
const ca = { certificatesExpireAfter: "10m" };

/** When the certificate that a controller's API presents ends. */
const servedUntil = ({ address }: LabHost) =>
  new Promise<number>((resolve, reject) => {
    const socket = connect({ host: address, port: 6443, rejectUnauthorized: false }, () => {
      resolve(Date.parse(socket.getPeerCertificate().valid_to));
      socket.end();
    }).on("error", reject);
  });

it.runIf(process.env.K0S_BINARY)(
  "renews short-lived certificates without losing the API, and brings the cluster back once they have ended",
  async () => {
    const lab = await bootHosts(4);
    const controllers = lab.hosts.slice(0, 3);
    const outlines: Outline[] = lab.hosts.map((host) => ({
      role: controllers.includes(host) ? "controller" : "worker",
    }));
    const { slipway, readyNodes } = await startOperator(lab, outlines, {
      config: { api: { ca }, storage: { etcd: { ca } } },
    });
    await slipway("apply -f k0sctl.yaml --yes");
    const ends = () => Promise.all(controllers.map(servedUntil));
    const first = await ends();
    const { status } = JSON.parse(await slipway("describe lab -o json"));
    expect(Math.abs(Date.parse(status.outputs.certificatesExpireAt) - Math.min(...first))).toBeLessThanOrEqual(60_000);

    const kubeconfig = await slipway("kubeconfig lab");
    await sleep(Math.min(...first) - 95_000 - Date.now());
    const probe = startProbe(lab, controllers, kubeconfig);
    while ((await ends()).some((end, index) => end === first[index])) {
      await slipway("reconcile");
      await sleep(5000);
    }
    expect(Date.now()).toBeLessThan(Math.max(...first));
    const report = await probe.stop();
    console.info(`Probe: ${JSON.stringify(report)}`);
    expect.soft(report.outages).toEqual([]);

    await sleep(Math.max(...(await ends())) + 5000 - Date.now());
    await expect(readyNodes(kubeconfig)).rejects.toThrow("certificate has expired");
    expect(await slipway("apply -f k0sctl.yaml --yes")).toContain("to renew its certificates");
    const worker = lab.hosts[3]!.hostname;
    await expect.poll(() => readyNodes(), { interval: 3000, timeout: 60_000 }).toEqual([worker]);
  },
  20 * 60_000,
);
