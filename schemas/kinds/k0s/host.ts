import { isIP } from "node:net";
import * as z from "zod";
import { LIMITS } from "../../api/limits.ts";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, rule, saying } from "../../values/check.ts";
import { isRecord } from "../../values/path.ts";
import { fileSchema, flag, matching, sha256Schema } from "../fields.ts";
import { checkConnection, connectionShape } from "./connection.ts";
import {
  BOOLEAN_FLAGS,
  booleanFlag,
  effectiveRole,
  hostnameOverride,
  parseBoolean,
  parseInstallFlags,
  ROLES,
} from "./flags.ts";
import { environmentSchema, hooksSchema, hostFileSchema } from "./host-extras.ts";
import { hostPathSchema, namedSystem, PATH_FLAGS, systemProblems } from "./host-system.ts";
import { HOST_NAME } from "./ssh.ts";

/** `privateAddress` is one address or, for dual stack, one of each family. */
export const addressesIn = (text: string | undefined): string[] => text?.split(",").map((ip) => ip.trim()) ?? [];

const systemId = matching(/^[a-z0-9._-]+$/, "is not the ID of a system", "Use windows, or the ID in /etc/os-release.");
const files = z.array(hostFileSchema).max(LIMITS.filesPerHost);
const hostname = matching(HOST_NAME, "is not a host name", "Use letters, digits, dots and hyphens.");
const url = matching(
  /^https?:\/\/[^\s@/]+\/\S+$/,
  "is not a plain HTTP URL",
  "Give an https:// URL with no password in it.",
);

export const hostSchema = closed({
  role: z.enum(ROLES).describe("What the host runs. A single host cannot be joined by others."),
  ...connectionShape,
  reset: flag.describe("Takes the host out of the cluster and wipes it, as removing it from the list does."),
  os: systemId.optional().describe("The ID of its Linux, in place of that in /etc/os-release."),
  environment: environmentSchema
    .optional()
    .describe("Variables for k0s, hooks and downloads. A value may be { secretRef: NAME }."),
  files: files.optional().describe("Files to put on the host, and keep there."),
  hooks: hooksSchema
    .optional()
    .describe("Commands to run on the host, as the user who logs in. Make them safe to repeat."),
  useExistingK0s: flag.describe("Uses the k0s binary that the host has."),
  hostname: hostname.optional().describe("The node's name. Default: the host's own."),
  noTaints: flag.describe("Lets any pod run on a controller+worker."),
  privateInterface: z.string().min(1).optional().describe("The network interface whose address the other hosts use."),
  privateAddress: z
    .string()
    .refine(
      (text) => /^(4|6|46|64)$/.test(addressesIn(text).map(isIP).join("")),
      saying("is not an IP address", "Give an address such as 10.0.0.5, or one of each family with a comma between."),
    )
    .optional()
    .describe(
      "Where the other hosts reach this one. For dual stack, it may be one address of each family, with a comma.",
    ),
  dataDir: hostPathSchema.optional().describe("Where k0s keeps its data, which a wipe empties. Default: /var/lib/k0s."),
  kubeletRootDir: hostPathSchema.optional().describe("Where the kubelet keeps its data, which a wipe empties."),
  installFlags: z.array(z.string()).optional().describe("Flags of k0s install, such as --labels=zone=a."),
  k0sInstallPath: hostPathSchema.optional().describe("Where the binary goes. Default: /usr/local/bin/k0s."),
  k0sBinaryPath: fileSchema.optional().describe("A k0s binary on your machine, to upload."),
  uploadBinary: flag.describe("Has the service download k0s and pass it on, for a host with no way to the internet."),
  k0sDownloadURL: url.optional().describe("Where the host downloads k0s. %v is the version and %p the architecture."),
  k0sSha256: sha256Schema.optional().describe("The binary's checksum, for a mirror that has no sha256sums.txt."),
}).check(rule(checkHost), rule(checkConnection));
/** `machine` names one that Slipway has made, and is then its identity. No file has it. */
export type HostSpec = z.infer<typeof hostSchema> & { machine?: string };

/** The fields that rules across fields need, read from a host that may be wrong in other ways. */
export const hostOutlineSchema = z
  .object({
    role: z.enum(ROLES).optional().catch(undefined),
    reset: z.boolean().optional().catch(undefined),
    hostname: z.string().optional().catch(undefined),
    privateAddress: z.string().optional().catch(undefined),
    installFlags: z.array(z.string()).catch([]),
  })
  .catch({ installFlags: [] });

const CONTROLLER_FLAGS = ["--single", "--enable-worker", "--config"];

export function checkHost(host: unknown): FieldProblem[] {
  if (!isRecord(host)) return [];
  const { role, hostname, installFlags } = hostOutlineSchema.parse(host);
  const { flags, malformed } = parseInstallFlags(installFlags);
  const problems: FieldProblem[] = malformed.map((index) => ({
    path: ["installFlags", index],
    message: "is not a flag on one line, or leaves a quote open",
    remedy: "Write it as --name or --name=value.",
  }));
  const refuse = (field: string, message: string, remedy: string): void => {
    problems.push({ path: field.split("."), message, remedy });
  };

  const actualRole = role && effectiveRole(role, flags);
  const noTaints = host.noTaints === true || booleanFlag(flags, "--no-taints");
  if (noTaints && actualRole !== undefined && actualRole !== "controller+worker") {
    const field = host.noTaints === true ? "noTaints" : "installFlags";
    refuse(field, `noTaints applies only to the role controller+worker, not ${actualRole}`, "Remove it.");
  }
  const override = hostnameOverride(flags);
  if (hostname !== undefined && override !== undefined && override.toLowerCase() !== hostname.toLowerCase()) {
    refuse("hostname", "differs from --hostname-override in installFlags", "Keep only one of the two.");
  }
  for (const source of host.useExistingK0s ? ["k0sBinaryPath", "uploadBinary", "k0sDownloadURL", "k0sSha256"] : []) {
    if (host[source]) refuse(source, "cannot be used together with useExistingK0s", "Keep only one of the two.");
  }
  for (const { name, value } of flags) {
    if (role === "worker" && CONTROLLER_FLAGS.includes(name))
      refuse("installFlags", `${name} is not for a worker`, "Remove it.");
    if (BOOLEAN_FLAGS.includes(name) && parseBoolean(value) === undefined)
      refuse("installFlags", `${name} takes true or false, not ${JSON.stringify(value)}`, "Use one of those.");
    if (PATH_FLAGS.includes(name) && !hostPathSchema.safeParse(value).success) {
      refuse("installFlags", `${name} is not an absolute path of k0s's own`, "Use a path that only k0s uses.");
    }
  }
  const system = namedSystem(host);
  return [...problems, ...(system ? systemProblems(host, system) : [])];
}
