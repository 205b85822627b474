import * as z from "zod";
import { environmentSchema } from "../../../../schemas/kinds/k0s/host-extras.ts";
import { parseJson } from "../../../../schemas/values/json.ts";
import { SECOND } from "../../../engine/clock.ts";
import type { Login } from "../../../vendors/ssh/login.ts";
import type { Remote } from "../../../vendors/ssh/remote.ts";
import type { HostRecord } from "../memo.ts";
import { type Certificate, hasExpired } from "./certificates.ts";
import type { SeenFile, WantedFile } from "./files.ts";
import type { Host } from "./host.ts";
import { type NodeFacts, readNodes } from "./nodes.ts";

export const settingsSchema = z.object({
  format: z.literal(1),
  args: z.array(z.string()),
  config: z.unknown().optional(),
  environment: environmentSchema.optional(),
  /** A digest of the host's files, which k0s or containerd may read only when they start. */
  files: z.string().optional(),
  /** What cannot change while the host is in the cluster, by the name of its field. */
  fixed: z.record(z.string(), z.string()),
  /** Digests of what a kubelet takes from the cluster when it starts, by the name of each part. */
  workerConfig: z.record(z.string(), z.string()).optional(),
});
/** What decides how k0s runs on a host. */
export type HostSettings = z.infer<typeof settingsSchema>;

/** Only the host has the digest of the secrets' values. */
const installedSchema = settingsSchema.extend({ secrets: z.string().optional() });
export type Installed = z.infer<typeof installedSchema>;

export interface Binary {
  version: string;
  digest: string | undefined;
}

/** The facts that Linux and Windows report in different formats. */
export interface MachineFacts {
  system: string;
  /** As `uname -m` names it. */
  machine: string;
  os: string;
  /** Who made the machine, as its firmware says. */
  vendor: string;
  init: string;
  /** What the name of a program ends in. */
  executableSuffix: string;
  /** Whether k0s might name the node other than after the host, as on Windows on EC2. */
  needsNodeName: boolean;
  lacksContainers: boolean;
  /** firewalld runs, and would keep pods from reaching the outside. It is asked only before an install. */
  lacksMasquerading: boolean;
  certificates: Certificate[];
  /** Each device's primary one first. Other hosts cannot reach a virtual one. */
  addresses: { device: string; ip: string; isVirtual: boolean }[];
  /** The device of the default route. */
  defaultDevice: string | undefined;
  files: (SeenFile | undefined)[];
  isRunning: boolean;
  /** How another tool has set it up, if it may be adopted. The config may hold secrets. */
  foreign: { args: string[]; config: string; variables: string } | undefined;
}

export interface HostFacts extends MachineFacts {
  /** With the host keys that were presented. */
  login: Login;
  hostname: string;
  /** The host's own time, by which it issues certificates and judges them. */
  now: number;
  owner: string | undefined;
  identity: string | undefined;
  binary: Binary | undefined;
  staged: Binary | undefined;
  startedVersion: string | undefined;
  installed: Installed | undefined;
  manifestSecrets: string | undefined;
  /** The files of the service that someone has changed. */
  edited: string[];
  /** The names of the service's variables that any user of the host can read. */
  exposed: string[];
  hasService: boolean;
  hasData: boolean;
  /** Whether it holds the cluster's credentials or database, and so has no more use for a token. */
  hasJoined: boolean;
  isJoining: boolean;
  /** As when the host was off for months. The kubelet then cannot renew it. */
  hasKubeletCertExpired: boolean;
  /** The steps of an interrupted restart, such as uncordoning the node. */
  restarting: string[] | undefined;
  isLeaving: boolean;
  /** The host at which a worker looks for the API. */
  server: string | undefined;
  caDigest: string | undefined;
  /** From a running controller, if health was asked for. */
  isApiReady: boolean;
  nodes: Map<string, NodeFacts>;
  /** The addresses of etcd's members, by name. */
  members: Map<string, string>;
}

export interface FactOptions {
  health?: boolean;
  adopting?: boolean;
  files?: WantedFile[];
}

export async function gatherFacts(
  remote: Remote,
  record: HostRecord,
  host: Host,
  options: FactOptions = {},
): Promise<HostFacts> {
  const sections = await remote.run(record, { purpose: "gather facts", ...host.facts(options), seconds: 120 });
  const text = (name: string): string => sections.get(name) ?? "";
  const binary = (name: string): Binary | undefined =>
    text(`${name}-version`)
      ? { version: text(`${name}-version`), digest: text(name).split("\n")[0] || undefined }
      : undefined;
  const isApiReady = text("ready") === "ok";
  const now = Number(text("time")) * SECOND;
  return {
    ...host.parseFacts(sections, options),
    login: await remote.pinnedLogin(record),
    hostname: text("hostname"),
    now,
    owner: text("owner") || undefined,
    identity: text("identity") || undefined,
    binary: binary("binary"),
    staged: binary("staged"),
    startedVersion: text("started") || undefined,
    installed: installedSchema.safeParse(parseJson(text("installed"))).data,
    manifestSecrets: text("manifests") || undefined,
    edited: text("edited").split("\n").filter(Boolean),
    exposed: text("exposed").split("\n").filter(Boolean),
    hasService: text("service") !== "",
    hasData: text("data") !== "",
    hasJoined: text("joined") !== "",
    isJoining: text("joining") !== "",
    hasKubeletCertExpired: hasExpired(text("kubelet"), now),
    restarting: text("restarting") ? text("restarting").split(" ") : undefined,
    isLeaving: text("leaving") !== "",
    server: hostOfUrl(text("server")),
    caDigest: text("ca").split(" ")[0] || undefined,
    isApiReady,
    nodes: readNodes(isApiReady ? text("nodes") : ""),
    members: pairsIn(isApiReady ? text("members") : "", MEMBER),
  };
}

export function pairsIn(text: string, pattern: RegExp): Map<string, string> {
  return new Map([...text.matchAll(pattern)].map(([, key = "", value = ""]) => [key, value]));
}

/** An entry of `k0s etcd member-list`: the name, then the address. */
export const MEMBER = /"([^"]*)": ?"https:\/\/\[?([^"\]]+?)\]?:\d+"/g;

export function hostOfUrl(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$/g, "") : undefined;
}

/** Installed, and confirmed in the cluster. */
export function isMember({ hasService, isJoining }: HostFacts): boolean {
  return hasService && !isJoining;
}
