import { createHash, randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join, posix } from "node:path";
import { type Owner, ownedFiles } from "../stand-in/owned-files.ts";
import { intoRoot, outOfRoot } from "./paths.ts";
import { USER_IDS } from "./shell.ts";

export type FileStates = Record<string, { sha256: string; mtimeMs: number; mode: number }>;

const FOLDERS = ["root", "run/lock", "tmp", "usr/local/bin", "var/lib"];
const INIT_FOLDERS = {
  systemd: ["etc/systemd/system", "run/systemd/system"],
  openrc: ["etc/conf.d", "etc/init.d", "run/openrc"],
};
const ACCOUNTS = Object.entries({ ...USER_IDS, daemon: 1, "www-data": 33 });
/** Scripts compare its mount points with paths of their own, so it holds them as they really are. */
const MOUNTS = "/proc/mounts";
const OS_RELEASE =
  'PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"\nNAME="Debian GNU/Linux"\nVERSION_ID="12"\nID=debian\n';

/** A host's files, addressed by the absolute paths that its scripts use. */
export class FileSystem {
  private readonly files;

  constructor(
    readonly root: string,
    toolbox: string,
    owner: Owner | undefined,
    { init, osId }: { init: keyof typeof INIT_FOLDERS; osId: string },
  ) {
    this.files = ownedFiles(owner);
    for (const folder of [...FOLDERS, ...INIT_FOLDERS[init]]) this.files.makeFolder(this.locate(folder));
    for (const folder of ["bin", "sbin", "usr/bin", "usr/sbin"]) symlinkSync(toolbox, this.locate(folder));
    this.write("/etc/os-release", osId === "debian" ? OS_RELEASE : `NAME="${osId}"\nID=${osId}\n`);
    this.write("/etc/passwd", ACCOUNTS.map(([name, id]) => `${name}:x:${id}:${id}::/:/bin/sh\n`).join(""));
    this.write("/etc/group", ACCOUNTS.map(([name, id]) => `${name}:x:${id}:\n`).join(""));
    this.write(MOUNTS, "");
    this.write("/proc/net/snmp", "Udp: InDatagrams NoPorts InErrors\n");
    this.write("/etc/machine-id", `${randomBytes(16).toString("hex")}\n`);
  }

  read(path: string): string {
    const content = readFileSync(this.locate(path));
    return (path === MOUNTS ? outOfRoot(this.root, content) : content).toString();
  }

  write(path: string, content: string | Buffer, mode?: number): void {
    this.files.write(this.locate(path), path === MOUNTS ? intoRoot(this.root, content.toString()) : content, mode);
  }

  exists(path: string): boolean {
    return existsSync(this.locate(path));
  }

  states(): FileStates {
    return fileStates(this.root);
  }

  private locate(path: string): string {
    return join(this.root, posix.resolve("/", path));
  }
}

export function fileStates(root: string, folder = "/"): FileStates {
  const states: FileStates = {};
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = posix.join(folder, entry.name);
    if (entry.isDirectory()) Object.assign(states, fileStates(root, path));
    if (!entry.isFile()) continue;
    const { mtimeMs, mode } = statSync(join(root, path));
    const sha256 = createHash("sha256")
      .update(readFileSync(join(root, path)))
      .digest("hex");
    states[path] = { sha256, mtimeMs, mode: mode & 0o7777 };
  }
  return states;
}
