import { type ChildProcess, spawn } from "node:child_process";
import { generateKeyPairSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as z from "zod";
import { renderKubeconfig } from "../../../lambdas/engine/toolkit/kubeconfig.ts";
import { Kubernetes } from "../../../lambdas/vendors/kubernetes/client.ts";
import { closeNow, listenOnLoopback } from "../../../local/listen.ts";

export interface RealServer {
  server: string;
  /** Base64, as in a kubeconfig. */
  certificateAuthority: string;
  /** Of the user "admin", in `system:masters`. */
  token: string;
  /** A file that kubectl and Helm can use. */
  kubeconfig: string;
  /** A JSON event on each line, for every request but those of Kubernetes' own components. */
  auditLog: string;
  etcd: string;
}

const PATIENCE = 180_000;

const AUDIT_POLICY = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  omitStages: ["RequestReceived"],
  rules: [{ level: "None", users: ["system:apiserver", "controller-manager"] }, { level: "Metadata" }],
};

/** etcd, the API server and the controller manager from `KUBERNETES_BIN`, on loopback. No scheduler and no kubelet. */
export async function startRealKubernetes(): Promise<RealServer & { stop(): Promise<void> }> {
  const bin = process.env.KUBERNETES_BIN;
  if (!bin) throw new Error("Set KUBERNETES_BIN to a folder with etcd, kube-apiserver and kube-controller-manager.");
  const folder = mkdtempSync(join(tmpdir(), "slipway-kubernetes-"));
  const file = (name: string, content: string) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const programs = new Map<string, ChildProcess>();
  const run = (program: string, flags: Record<string, string | number>) => {
    const log = openSync(join(folder, `${program}.log`), "w");
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    const child = spawn(join(bin, program), args, { stdio: ["ignore", log, log], env: {} });
    child.on("error", () => undefined);
    programs.set(program, child);
    closeSync(log);
  };
  const kill = () => [...programs.values()].filter((child) => child.kill("SIGKILL"));
  process.once("exit", kill);
  const stop = async () => {
    process.off("exit", kill);
    await Promise.all(kill().map((child) => once(child, "exit")));
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };

  async function until<T>(attempt: () => Promise<T>): Promise<T> {
    for (const deadline = Date.now() + PATIENCE; ; await setTimeout(200)) {
      for (const [program, { exitCode }] of programs) {
        if (exitCode === null) continue;
        throw new Error(`${program} ended:\n${readFileSync(join(folder, `${program}.log`), "utf8").slice(-2000)}`);
      }
      try {
        return await attempt();
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
    }
  }

  const [etcd, peers, port] = await freePorts(3);
  const [token, managerToken] = [randomBytes(24).toString("hex"), randomBytes(24).toString("hex")];
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const signingKey = file("accounts.key", privateKey.export({ type: "sec1", format: "pem" }) as string);
  const users = `${token},admin,1,system:masters\n${managerToken},controller-manager,2,system:masters\n`;
  const [server, auditLog] = [`https://127.0.0.1:${port}`, join(folder, "audit.log")];

  try {
    run("etcd", {
      "data-dir": join(folder, "etcd"),
      "listen-client-urls": `http://127.0.0.1:${etcd}`,
      "advertise-client-urls": `http://127.0.0.1:${etcd}`,
      "listen-peer-urls": `http://127.0.0.1:${peers}`,
    });
    run("kube-apiserver", {
      "etcd-servers": `http://127.0.0.1:${etcd}`,
      "cert-dir": folder,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "secure-port": port!,
      "endpoint-reconciler-type": "none",
      // A webhook's Service is then looked up among its endpoints, so nothing dials a cluster IP.
      "enable-aggregator-routing": "true",
      "authorization-mode": "RBAC",
      "allow-privileged": "true",
      "token-auth-file": file("tokens.csv", users),
      "service-account-issuer": server,
      "service-account-key-file": signingKey,
      "service-account-signing-key-file": signingKey,
      "service-cluster-ip-range": "10.96.0.0/16",
      "audit-policy-file": file("audit-policy.json", JSON.stringify(AUDIT_POLICY)),
      "audit-log-path": auditLog,
    });
    const certificateAuthority = await until(async () => {
      const authority = readFileSync(join(folder, "apiserver.crt"), "base64");
      await read({ server, certificateAuthority: authority, user: { token } }, "/readyz");
      return authority;
    });
    const access = { server, certificateAuthority, user: { token } };
    const kubeconfigOf = (user: string, token: string) =>
      file(`${user}.yaml`, renderKubeconfig({ ...access, names: { cluster: "real", user }, user: { token } }));
    run("kube-controller-manager", {
      kubeconfig: kubeconfigOf("controller-manager", managerToken),
      "leader-elect": "false",
      "secure-port": 0,
      "kube-api-qps": 200,
      "kube-api-burst": 400,
      // No kubelet renews a Node's lease, so this controller would soon call every Node unreachable.
      controllers: "*,-node-lifecycle-controller",
      "service-account-private-key-file": signingKey,
    });
    await until(() => read(access, "/api/v1/namespaces/default/serviceaccounts/default"));
    return {
      server,
      certificateAuthority,
      token,
      kubeconfig: kubeconfigOf("admin", token),
      auditLog,
      etcd: `http://127.0.0.1:${etcd}`,
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function read(access: Kubernetes["access"], path: string) {
  const api = new Kubernetes(access);
  await api.send("GET", path, z.unknown()).finally(() => api.close());
}

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer());
  const urls = await Promise.all(servers.map((server) => listenOnLoopback(server)));
  await Promise.all(servers.map(closeNow));
  return urls.map((url) => new URL(url).port);
}
