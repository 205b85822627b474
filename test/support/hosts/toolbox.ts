import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { standInBinary } from "../stand-in/binary.ts";
import { quote } from "../stand-in/shell.ts";

/** The only programs of this machine that a host's scripts find. None of them manages services or networks. */
const BORROWED = `[ awk base64 basename cat chmod cmp cp cut date dd df diff dirname du echo env expr false find flock
  grep gunzip gzip head install ln ls mkdir mktemp mv od paste perl printf pwd readlink rm rmdir sed seq setsid sh
  sha256sum sleep sort tail tar tee test timeout touch tr true uniq wc xargs`.split(/\s+/);

/** What sets one kind of host apart from another. */
export interface Flavour {
  init: "systemd" | "openrc";
  elevation: "sudo" | "doas";
}

const ONLY_WITH = {
  systemd: ["journalctl", "systemctl"],
  openrc: ["openrc-run", "rc-service", "rc-update"],
  sudo: ["sudo"],
  doas: ["doas"],
};

const SHIMS = fileURLToPath(new URL("shims", import.meta.url));
const SEARCH_PATH = ["/usr/bin", "/bin", ...(process.env.PATH ?? "").split(delimiter)];

export const findProgram = (program: string) => SEARCH_PATH.map((folder) => join(folder, program)).find(existsSync);

/** Fills the folder that is /usr/bin on every host of that flavour. */
export function createToolbox(folder: string, flavour: Flavour): void {
  mkdirSync(folder);
  for (const program of BORROWED) {
    const path = findProgram(program);
    if (path) symlinkSync(path, join(folder, program));
  }
  symlinkSync(findProgram("stat")!, join(folder, "real-stat"));
  const curl = findProgram("curl");
  if (curl) install(folder, "fetch-url", `#!/bin/sh\nexec ${quote(curl)} -q -fsS --noproxy '*' -o "$1" --url "$2"\n`);
  else symlinkSync(process.execPath, join(folder, "node"));
  // Ends a service even if the host's own k0s has been deleted.
  install(folder, "k0s-stand-in", standInBinary());
  installMissing(folder, SHIMS);
  installMissing(folder, join(SHIMS, "fallbacks"));
  for (const [choice, programs] of Object.entries(ONLY_WITH)) {
    if (choice !== flavour.init && choice !== flavour.elevation)
      for (const name of programs) rmSync(join(folder, name));
  }
}

/** A line of shell that adds the running script, under `name` and with its arguments, to its host's process list. */
export const recordProcess = (name: string) => `printf '%s\\n' ${quote(name)}" $*" >>"$HOST_PROCESSES"`;

/** A toolbox whose programs record their arguments. Sampling the real process list would miss the short-lived ones. */
export function createRecordingToolbox(folder: string, flavour: Flavour): void {
  const plain = `${folder}-plain`;
  createToolbox(plain, flavour);
  mkdirSync(folder);
  for (const name of readdirSync(plain)) {
    install(folder, name, `#!/bin/sh\n${recordProcess(name)}\nexec ${quote(join(plain, name))} "$@"\n`);
  }
}

function installMissing(folder: string, sources: string): void {
  for (const entry of readdirSync(sources, { withFileTypes: true })) {
    const { name } = parse(entry.name);
    if (entry.isFile() && !existsSync(join(folder, name)))
      install(folder, name, readFileSync(join(sources, entry.name)));
  }
}

function install(folder: string, name: string, program: string | Buffer): void {
  writeFileSync(join(folder, name), program, { mode: 0o755, flag: "wx" });
}
