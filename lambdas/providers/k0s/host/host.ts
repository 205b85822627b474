import type { Readable } from "node:stream";
import type { Mark } from "../../../engine/provider.ts";
import type { Command } from "../../../vendors/ssh/remote.ts";
import type { HostRecord } from "../memo.ts";
import type { FactOptions, MachineFacts } from "./facts.ts";
import type { WantedFile } from "./files.ts";
import { linuxHost } from "./linux/host.ts";
import type { Port } from "./probe.ts";
import { windowsHost } from "./windows/host.ts";

/** One round trip. The action that runs it gives it a purpose, a deadline and a remedy. */
export type Job = Pick<Command, "script" | "stdin" | "asLogin">;

/** With their secrets revealed. */
export type Variables = [name: string, value: string][];

export interface Upload {
  stream: Readable;
  digest: string;
}

export interface Download {
  url: string;
  /** They may name a proxy. */
  variables: Variables;
}

export type Content = Upload | Download | { text: string };

export interface Delivery {
  /** A download without a digest is checked against the list beside it. */
  content: Upload | (Download & { digest: string | undefined });
  version: string | undefined;
  /** Leaves the running binary in place until the host's restart. */
  stages: boolean;
}

/** What is asked before k0s is started. */
export interface Preflight {
  args: string[];
  /** k0s's own checks, unless it is told to ignore them. */
  runsSysinfo: boolean;
  /** The kubelet's refusal of cgroup v1, unless it is told to go ahead. */
  needsCgroupV2: boolean;
  /** The names of containerd's staged drop-ins, which are judged in place of those that are in use. */
  dropIns?: string[] | undefined;
}

export interface Joining {
  /** A founder has none, and an empty one keeps what is there. */
  token: string | undefined;
  /** It is a member whose credentials have run out, and is to get new ones. */
  rejoins: boolean;
  preflight: Preflight | undefined;
}

/** How the service is to run. */
export interface Setup {
  args: string[];
  /** Empty for a worker. */
  config: string;
  variables: Variables;
  /** These settings as JSON, which the host keeps in a file. */
  installed: string;
}

export interface RestartChanges {
  /** Puts the staged binary in place. */
  swaps: boolean;
  /** Where a worker is to look for the API from now on. */
  server: string | undefined;
  /** The names of containerd's staged drop-ins, to put in place while k0s is stopped. */
  dropIns?: string[] | undefined;
}

/**
 * What actions ask of a host, whatever its system. A job that changes the host holds its lock, and checks its mark.
 * What only a controller does is not here: a controller is always Linux.
 */
export interface Host {
  /**
   * Reads everything at once. It runs no binary but those verified for this cluster, or the one that the service runs.
   */
  facts(options: FactOptions): Job;
  /** Parses the sections of `facts` whose format depends on the system. */
  parseFacts(sections: Map<string, string>, options: FactOptions): MachineFacts;

  /** Marks the host, and puts a verified binary on it. Without a delivery, it uses the host's own. */
  prepare(delivery: Delivery | undefined): Job;
  /**
   * Replaces the mark that was `seen`. With `installed`, it first writes the state files that an install would have.
   */
  adopt(seen: string, installed: string | undefined): Job;
  /** Without content, it only corrects the file's mode and owner. */
  place(file: WantedFile, content: Content | undefined): Job;
  hook(command: string, variables: Variables): Job;

  /** The section "unfit" says why k0s would not start. */
  preflight(checks: Preflight, options: { staged: boolean }): Job;
  probe(targets: Port[]): Job;

  /** Does nothing on a host that is a "member" already, or is "unfit". Else the section "since" has the host's time. */
  install(setup: Setup, joining: Joining): Job;
  finishInstall(): Job;
  start(): Job;
  beginRestart(duties: string[]): Job;
  /** The section "since" has the host's time when k0s had stopped. */
  restart(setup: Setup, changes: RestartChanges): Job;
  finishRestart(): Job;
  /** Prints the end of k0s's log. */
  logTail(): Job;

  // These do nothing on a host without this cluster's mark: it has been dealt with, or was never the cluster's.
  beginRemoval(): Job;
  stop(): Job;
  wipe(options: { keepsMark: boolean }): Job;
  /** After a wipe, k0s's folder goes too if it is empty. */
  unmark(options: { isWiped: boolean }): Job;
}

const HOSTS = { linux: linuxHost, windows: windowsHost };

export function hostOf(record: HostRecord, mark: Mark): Host {
  return HOSTS[record.system](record, mark);
}
