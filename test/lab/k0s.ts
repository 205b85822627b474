/** The two kinds of k0s that a lab can run, and what each needs on its hosts. */
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { StandInApis } from "../support/stand-in/api.ts";
import { STAND_IN_VERSION, STAND_IN_VERSIONS, standInBinary } from "../support/stand-in/binary.ts";
import { Network } from "../support/stand-in/network.ts";
import { standInSettings } from "../support/stand-in/settings.ts";
import type { Container, Furnishing } from "./container.ts";

export interface Release {
  binaryPath: string;
  version: string;
}

export interface LabK0s extends Release {
  isReal: boolean;
  next: Release | undefined;
  furnish(host: Container, hostname?: string): Furnishing;
  /** The stand-in learns only this way that a host has lost its power. */
  notePowerCut?(host: Container): void;
}

export function prepareK0s(folder: string): LabK0s {
  const { K0S_BINARY, K0S_NEXT_BINARY, K0S_COMPONENTS } = process.env;
  return K0S_BINARY ? realK0s(K0S_BINARY, K0S_NEXT_BINARY, K0S_COMPONENTS) : standInK0s(folder);
}

/**
 * The kubelet insists on the kernel's log and on three kernel settings, which belong to the machine.
 * Before sshd starts, the host covers them with plain files that say what the kubelet wants to hear.
 */
const KUBELET_PROPS = {
  "/etc/lab/overcommit_memory": "1\n",
  "/etc/lab/panic": "10\n",
  "/etc/lab/panic_on_oops": "1\n",
  "/etc/systemd/system/ssh.service.d/props.conf": "[Unit]\nRequires=props.service\nAfter=props.service\n",
  "/etc/systemd/system/props.service": `[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=ln -sf /dev/null /dev/kmsg
ExecStart=mount --bind /etc/lab/overcommit_memory /proc/sys/vm/overcommit_memory
ExecStart=mount --bind /etc/lab/panic /proc/sys/kernel/panic
ExecStart=mount --bind /etc/lab/panic_on_oops /proc/sys/kernel/panic_on_oops
`,
};

function releaseAt(path: string): Release {
  const binaryPath = resolve(path);
  return { binaryPath, version: execFileSync(binaryPath, ["version"], { encoding: "utf8" }).trim() };
}

function realK0s(binary: string, nextBinary: string | undefined, components: string | undefined): LabK0s {
  // What k0s does not embed, it looks for on PATH.
  const mounts = components
    ? readdirSync(components).map((name) => `--bind-ro=${resolve(components, name)}:/usr/local/sbin/${name}`)
    : [];
  return {
    isReal: true,
    ...releaseAt(binary),
    next: nextBinary ? releaseAt(nextBinary) : undefined,
    furnish: () => ({ files: KUBELET_PROPS, nspawnArguments: mounts }),
  };
}

const STAND_IN_HOME = "/usr/lib/k0s-stand-in";
const SPARE_CLUSTERS = 32;

function standInK0s(folder: string): LabK0s {
  const binaryPath = join(folder, "k0s");
  writeFileSync(binaryPath, standInBinary(), { mode: 0o755 });
  const next = {
    binaryPath: join(folder, "k0s-next"),
    version: STAND_IN_VERSIONS[STAND_IN_VERSIONS.indexOf(STAND_IN_VERSION) + 1]!,
  };
  writeFileSync(next.binaryPath, standInBinary(next.version), { mode: 0o755 });
  const network = new Network(join(folder, "network"));
  network.stockSpareClusters(SPARE_CLUSTERS);
  const [apiServer] = buildSync({
    entryPoints: [fileURLToPath(new URL("../support/stand-in/api-server.ts", import.meta.url))],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
  }).outputFiles;

  const apis = new StandInApis(network);
  const serveApi = (address: string) =>
    createServer((socket) => {
      socket.on("error", () => undefined).unref();
      (apis.listenerAt(address) ?? (() => socket.destroy()))(socket);
    })
      .listen(join(network.folder, `api-${address}`))
      .unref();

  const furnishing = ({ address }: Container, hostname: string): Furnishing => ({
    files: {
      [`${STAND_IN_HOME}/api-server.mjs`]: apiServer!.text,
      "/etc/k0s-stand-in.sh": standInSettings({
        root: "",
        network: `${STAND_IN_HOME}/network`,
        hostname,
        address,
        architecture: process.arch === "x64" ? "amd64" : process.arch,
        readyAfter: { seconds: 2 },
        apiServer: `${STAND_IN_HOME}/node ${STAND_IN_HOME}/api-server.mjs`,
      }),
    },
    nspawnArguments: [
      `--bind=${network.folder}:${STAND_IN_HOME}/network`,
      `--bind-ro=${process.execPath}:${STAND_IN_HOME}/node`,
    ],
  });
  const furnish = (host: Container, hostname = host.hostname): Furnishing => {
    serveApi(host.address);
    return furnishing(host, hostname);
  };
  const notePowerCut = ({ address }: Container) => rmSync(join(network.folder, "running", address), { force: true });
  return { isReal: false, binaryPath, version: STAND_IN_VERSION, next, furnish, notePowerCut };
}
