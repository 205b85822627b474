import { request } from "node:https";
import { parse } from "yaml";
import type { Lab, LabHost } from "./hosts.ts";

const INTERVAL_MS = 500;
const PATIENCE_MS = 5000;

export interface ProbeReport {
  rounds: number;
  /** Rounds in which some controller did not answer, which shows that the probe saw the restarts. */
  partial: number;
  slowestMs: number;
  /** Each controller's answer, for every round in which the cluster did not serve. */
  outages: string[];
}

/**
 * Asks all controllers at once, round after round, with no retries. On real k0s a round is a write, which any one
 * controller can commit only with a quorum. On the stand-in, a majority has to be ready.
 */
export function startProbe(
  lab: Pick<Lab, "isReal">,
  controllers: Pick<LabHost, "address">[],
  kubeconfig: string,
): { stop(): Promise<ProbeReport> } {
  const { clusters, users } = parse(kubeconfig);
  const tls = { ca: Buffer.from(clusters[0].cluster["certificate-authority-data"], "base64") };
  const [method, path] = lab.isReal ? ["POST", "/api/v1/namespaces/default/configmaps"] : ["GET", "/readyz"];
  const body = lab.isReal ? JSON.stringify({ metadata: { generateName: "probe-" } }) : undefined;
  const needed = lab.isReal ? 1 : Math.floor(controllers.length / 2) + 1;
  const ask = ({ address }: Pick<LabHost, "address">) =>
    new Promise<string>((resolve) => {
      const headers = { "content-type": "application/json", authorization: `Bearer ${users[0].user.token}` };
      const signal = AbortSignal.timeout(PATIENCE_MS);
      request({ ...tls, host: address, port: 6443, method, path, headers, signal, agent: false }, (response) => {
        response.resume();
        resolve(response.statusCode! < 300 ? "ok" : `HTTP ${response.statusCode}`);
      })
        .on("error", (error) => resolve(error.message))
        .end(body);
    });

  const report: ProbeReport = { rounds: 0, partial: 0, slowestMs: 0, outages: [] };
  const round = async () => {
    const started = performance.now();
    let served = 0;
    const answers = await Promise.all(
      controllers.map(async (host) => {
        const answer = await ask(host);
        if (answer === "ok" && ++served === needed)
          report.slowestMs = Math.max(report.slowestMs, Math.round(performance.now() - started));
        return answer;
      }),
    );
    report.rounds++;
    if (served < controllers.length) report.partial++;
    if (served < needed) report.outages.push(`${new Date().toISOString()}: ${answers.join(", ")}`);
  };
  // Rounds overlap, so that a controller that hangs does not blind the probe.
  const rounds: Promise<void>[] = [];
  const timer = setInterval(() => rounds.push(round()), INTERVAL_MS);
  return {
    async stop() {
      clearInterval(timer);
      await Promise.all(rounds);
      return report;
    },
  };
}
