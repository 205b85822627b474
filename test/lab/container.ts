import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createCgroup } from "./cgroups.ts";
import { BRIDGE, BRIDGE_ADDRESS, fromRunner, SCRATCH, SUBNET } from "./layout.ts";
import { sh } from "./processes.ts";

/** What a host has beyond the base image. */
export interface Furnishing {
  /** Contents, by absolute path. */
  files: Record<string, string>;
  /** More arguments for systemd-nspawn, such as bind mounts. */
  nspawnArguments: string[];
  /** Files of the base image that it lacks. */
  without?: string[];
}

const FIRST_HOST = 11;
const LAST_HOST = 254;

/** A systemd that boots on an overlay of the base image, with a network namespace on the bridge. */
export class Container {
  readonly hostname: string;
  readonly address: string;
  private readonly folder: string;
  private nspawn?: ChildProcess;
  private nspawnArguments: string[] = [];

  constructor() {
    const number = claimNumber();
    this.hostname = `lab-${number}`;
    this.address = `${SUBNET}.${number}`;
    this.folder = join(SCRATCH, this.hostname);
  }

  get hasExited(): boolean {
    return !this.nspawn || this.nspawn.exitCode !== null || this.nspawn.signalCode !== null;
  }

  get consoleLog(): string {
    return readFileSync(join(this.folder, "console.log"), "utf8");
  }

  async boot({ files, nspawnArguments, without = [] }: Furnishing): Promise<void> {
    const { folder, hostname } = this;
    await sh(`cd ${folder}; mkdir upper work root
      mount -t overlay -o lowerdir=${fromRunner("SLIPWAY_LAB_IMAGE")},upperdir=upper,workdir=work overlay root
      ip netns add ${hostname}
      ip link add ${hostname} master ${BRIDGE} up type veth peer name eth0 netns ${hostname}
      ip -n ${hostname} address add ${this.address}/24 dev eth0
      ip -n ${hostname} link set lo up
      ip -n ${hostname} link set eth0 up
      ip -n ${hostname} route add default via ${BRIDGE_ADDRESS}`);
    this.write({
      "/etc/hostname": `${hostname}\n`,
      "/etc/hosts": `127.0.0.1 localhost\n${this.address} ${hostname}\n`,
    });
    this.write(files);
    for (const path of without) rmSync(join(folder, "root", path));
    this.nspawnArguments = nspawnArguments;
    this.powerOn();
  }

  powerOn(): void {
    if (!this.hasExited) return;
    const { folder, hostname, nspawnArguments } = this;
    const enterCgroup = createCgroup(join(fromRunner("SLIPWAY_LAB_CGROUP"), hostname)).map(
      (file) => `echo $$ >'${file}'`,
    );
    const command = [
      "systemd-nspawn",
      "--boot",
      `--directory=${folder}/root`,
      `--machine=${hostname}`,
      `--network-namespace-path=/run/netns/${hostname}`,
      "--register=no",
      "--keep-unit",
      "--console=passive",
      "--resolv-conf=off",
      "--link-journal=no",
      // A power cut: nothing on the host is worth an orderly shutdown.
      "--kill-signal=SIGKILL",
      ...nspawnArguments,
    ];
    const log = openSync(join(folder, "console.log"), "w");
    this.nspawn = spawn("sh", ["-ec", [...enterCgroup, 'exec "$@"'].join("\n"), "sh", ...command], {
      stdio: ["ignore", log, log],
    });
  }

  async powerOff(): Promise<void> {
    if (!this.nspawn || this.hasExited) return;
    this.nspawn.kill("SIGTERM");
    await once(this.nspawn, "exit");
  }

  async destroy(): Promise<void> {
    await this.powerOff();
    // The empty folder stays, so that no later host has this address under another key.
    await sh(`cd ${this.folder}; umount -l root || true; ip netns delete ${this.hostname} || true; rm -rf upper work`);
  }

  private write(files: Record<string, string>): void {
    for (const [path, content] of Object.entries(files)) {
      const target = join(this.folder, "root", path);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, content);
      // sshd ignores a private key that others can read.
      chmodSync(target, path.endsWith("_key") ? 0o600 : 0o644);
    }
  }
}

/** Test files run in separate processes, so a number is claimed by making its folder. */
function claimNumber(): number {
  for (let number = FIRST_HOST; number <= LAST_HOST; number++) {
    const isNew = mkdirSync(join(SCRATCH, `lab-${number}`), { recursive: true }) !== undefined;
    if (isNew) return number;
  }
  throw new Error(`A run can boot at most ${LAST_HOST - FIRST_HOST + 1} hosts.`);
}
