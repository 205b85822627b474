import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { runCli } from "../support/cli.ts";
import { startReleaseServer } from "../support/hosts/index.ts";
import type { Role } from "./cluster-settings.ts";
import type { Lab, LabHost } from "./hosts.ts";

export interface Outline {
  role: Role;
  user?: string;
  address?: string;
  bastion?: LabHost;
  /** An index into the lab's hosts. Default: the outline's own. */
  on?: number;
  installFlags?: string[];
  /** In place of those that the lab gives its role. */
  labFlags?: string[];
  [field: string]: unknown;
}

interface Extras {
  version?: string;
  manifests?: object[];
  /** Sections that take the place of the lab's own in the k0s config. */
  config?: object;
  dynamicConfig?: boolean;
  options?: object;
}

export const secondsSince = (started: number) => `${((performance.now() - started) / 1000).toFixed(1)} s`;

/** An operator's folder with a k0sctl.yaml. Each command is shown with its output, as a record of the run. */
export async function startOperator(lab: Lab, firstOutlines: Outline[], firstExtras: Extras = {}) {
  const folder = mkdtempSync(join(tmpdir(), "slipway-lab-"));
  const serve = (version: string, binaryPath: string) =>
    startReleaseServer([version], { host: lab.bridgeAddress, binaryPath });
  const releases = new Map([[lab.k0sVersion, await serve(lab.k0sVersion, lab.k0sBinaryPath)]]);
  if (lab.nextK0s) releases.set(lab.nextK0s.version, await serve(lab.nextK0s.version, lab.nextK0s.binaryPath));
  onTestFinished(async () => {
    await Promise.all([lab.stop(), ...[...releases.values()].map((server) => server.stop())]);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  const env: Record<string, string | undefined> = { SLIPWAY_HOME: join(folder, "home") };
  const writeSpec = (
    outlines: Outline[],
    { version = lab.k0sVersion, manifests = [], config, dynamicConfig, options }: Extras = {},
  ) => {
    const hosts = outlines.map(({ user, on, installFlags = [], labFlags, address, bastion, ...host }, index) => ({
      ...host,
      installFlags: [...(labFlags ?? lab.installFlags[host.role]), ...installFlags],
      ssh: {
        address: address ?? lab.hosts[on ?? index]!.address,
        user,
        keyPath: lab.keyPath,
        bastion: bastion && { address: bastion.address, user: "deploy", keyPath: lab.keyPath },
      },
    }));
    const spec = {
      hosts,
      options,
      k0s: { version, dynamicConfig, config: { ...lab.k0sConfig, spec: { ...lab.k0sConfig.spec, ...config } } },
    };
    const k0sctl = { apiVersion: "k0sctl.k0sproject.io/v1beta1", kind: "Cluster", metadata: { name: "lab" }, spec };
    writeFileSync(join(folder, "k0sctl.yaml"), [k0sctl, ...manifests].map((item) => stringify(item)).join("---\n"));
    env.K0S_RELEASES_URL = releases.get(version)?.url;
  };
  writeSpec(firstOutlines, firstExtras);

  /** Returns all that a command prints if it is expected to fail. */
  const slipway = async (command: string, expectedCode = 0) => {
    const started = performance.now();
    const { code, stdout, stderr } = await runCli(command.split(" "), { env, cwd: folder });
    const shown = command.startsWith("kubeconfig") ? "" : stdout;
    console.info(`$ slipway ${command}\n${stderr}${shown}(${secondsSince(started)})`);
    expect(code).toBe(expectedCode);
    return expectedCode === 0 ? stdout : stderr + stdout;
  };
  /** Leaves out a node that is cordoned. */
  const readyNodes = async (kubeconfig?: string) => {
    const stdout = await lab.kubectl(kubeconfig ?? (await slipway("kubeconfig lab")), ["get", "nodes"]);
    console.info(`$ kubectl get nodes\n${stdout}`);
    return [...stdout.matchAll(/^(\S+)\s+Ready\s/gm)].map(([, name]) => name);
  };
  return { folder, writeSpec, slipway, readyNodes };
}

export const onEach = (lab: Lab, script: string) =>
  Promise.all(lab.hosts.map(async (host) => (await host.run(script)).stdout));

/** Prints nothing on a host that has been wiped. */
export const LEFTOVERS =
  "ls -d /etc/k0s/slipway* /etc/k0s/k0s* /var/lib/k0s/* /usr/local/bin/k0s* /etc/systemd/system/k0s*; pgrep -l 'k0s|kube|etcd'";
