import { isIP } from "node:net";
import * as z from "zod";
import { LIMITS } from "../../api/limits.ts";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, rule, saying } from "../../values/check.ts";
import { isRecord } from "../../values/path.ts";
import { fileSchema, matching, sha256Schema } from "../fields.ts";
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
import { hostPathSchema } from "./host-paths.ts";
import { namedSystem, PATH_FLAGS, systemProblems } from "./host-system.ts";
import { HOST_NAME } from "./ssh.ts";

/** `privateAddress` is one address or, for dual stack, one of each family. */
export const addressesIn = (text: string | undefined): string[] => text?.split(",").map((ip) => ip.trim()) ?? [];

export const hostSchema = closed({
  role: z.enum(ROLES),
  ...connectionShape,
  /** Takes it out of the cluster, as leaving it out of the spec does. */
  reset: z.boolean().optional(),
  os: matching(/^[a-z0-9._-]+$/, "is not the ID of a system", "Use windows, or the ID in /etc/os-release.").optional(),
  environment: environmentSchema.optional(),
  files: z.array(hostFileSchema).max(LIMITS.filesPerHost).optional(),
  hooks: hooksSchema.optional(),
  useExistingK0s: z.boolean().optional(),
  hostname: matching(HOST_NAME, "is not a host name", "Use letters, digits, dots and hyphens.").optional(),
  noTaints: z.boolean().optional(),
  privateInterface: z.string().min(1).optional(),
  privateAddress: z
    .string()
    .refine(
      (text) => /^(4|6|46|64)$/.test(addressesIn(text).map(isIP).join("")),
      saying("is not an IP address", "Give an address such as 10.0.0.5, or one of each family with a comma between."),
    )
    .optional(),
  dataDir: hostPathSchema.optional(),
  kubeletRootDir: hostPathSchema.optional(),
  installFlags: z.array(z.string()).optional(),
  k0sInstallPath: hostPathSchema.optional(),
  k0sBinaryPath: fileSchema.optional(),
  uploadBinary: z.boolean().optional(),
  k0sDownloadURL: matching(
    /^https?:\/\/[^\s@/]+\/\S+$/,
    "is not a plain HTTP URL",
    "Give an https:// URL with no password in it.",
  ).optional(),
  k0sSha256: sha256Schema.optional(),
}).check(rule(checkHost), rule(checkConnection));
export type HostSpec = z.infer<typeof hostSchema>;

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

function checkHost(host: unknown): FieldProblem[] {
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
