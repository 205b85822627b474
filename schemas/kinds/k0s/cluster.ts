import * as z from "zod";
import { LIMITS } from "../../api/limits.ts";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, duplicatesIn, problemAt, rule, saying } from "../../values/check.ts";
import { secondsIn } from "../../values/duration.ts";
import { isRecord, listAt, valueAt } from "../../values/path.ts";
import { overlap } from "../../values/ranges.ts";
import { flag, matching, secretTextSchema, section, settings } from "../fields.ts";
import { configSchema, settingOf } from "./config.ts";
import { addressFieldOf, idOf } from "./connection.ts";
import { effectiveRole, parseInstallFlags } from "./flags.ts";
import { hostOutlineSchema, hostSchema } from "./host.ts";
import { machinesSchema } from "./machines.ts";
import { durationSchema, optionsSchema } from "./options.ts";

export const K0S_VERSION = /^v?\d+\.\d+\.\d+(-[\w.]+)?(\+k0s\.\d+)?$/;

function checkHosts(input: unknown): FieldProblem[] {
  if (!Array.isArray(input) || input.length === 0 || input.length > LIMITS.hosts) return [];
  const hosts = input.map((host) => ({ ...hostOutlineSchema.parse(host), id: idOf(host) }));
  const roles = hosts.map(
    ({ role, installFlags }) => role && effectiveRole(role, parseInstallFlags(installFlags).flags),
  );
  const repeated = (keyOf: (host: (typeof hosts)[number]) => string | undefined, field?: string): FieldProblem[] =>
    duplicatesIn(hosts, keyOf, (key, index, first) => ({
      path: [index, ...(field ? [field] : addressFieldOf(input[index]))],
      message: `${key} is also used by hosts[${first}]`,
      remedy: "List each machine once, with values of its own.",
    }));

  const problems = [
    ...repeated(({ id }) => id),
    ...repeated(({ hostname }) => hostname?.toLowerCase(), "hostname"),
    ...repeated(({ privateAddress }) => privateAddress, "privateAddress"),
  ];
  if (roles.includes("single") && hosts.length > 1) {
    problems.push({
      path: [roles.indexOf("single"), "role"],
      message: "is single, which no other host can join",
      remedy: "Use controller+worker, or remove the other hosts.",
    });
  }
  return problems;
}

/** The controllers are either all hosts or all machines, since a balancer takes only machines. */
function checkControllers(spec: unknown): FieldProblem[] {
  if (!isRecord(spec) || !Array.isArray(spec.hosts ?? [])) return [];
  const hosts = listAt(spec, ["hosts"]).map((host) => hostOutlineSchema.parse(host));
  const hasOwn = hosts.some(({ role, reset }) => role !== "worker" && !reset);
  if (spec.machines === undefined) {
    if (hosts.length === 0)
      return [problemAt(["hosts"], "is required", "List the hosts, or have Slipway make machines.")];
    return hasOwn ? [] : [problemAt(["hosts"], "has no controller", "Give at least one host a controller role.")];
  }
  const path = ["machines", "controllers"];
  const provider = ["k0s", "config", "spec", "network", "provider"];
  return [
    !hasOwn && !valueAt(spec, path) && problemAt(path, "is required", "Add it, or give a host a controller role."),
    hasOwn &&
      Boolean(valueAt(spec, path)) &&
      problemAt(path, "cannot be used beside hosts that are controllers", "Keep only one of the two."),
    hosts.some(({ role }) => role === "single") &&
      problemAt(["machines"], "cannot join a single host", "Use controller+worker."),
    !hasOwn &&
      valueAt(spec, provider) === "kuberouter" &&
      problemAt(provider, "needs routes that the vendors' networks do not carry", "Remove it, for Calico."),
  ].filter((problem) => problem !== false);
}

/** Neither range can change later. */
function checkNetwork(spec: unknown): FieldProblem[] {
  const rangeIn = (value: unknown): string | undefined => z.cidrv4().safeParse(value).data;
  const network = rangeIn(valueAt(spec, ["machines", "network"]));
  return Object.entries({ podCIDR: "10.244.0.0/16", serviceCIDR: "10.96.0.0/12" }).flatMap(([name, usual]) => {
    const range = rangeIn(settingOf(valueAt(spec, ["k0s", "config"]), `network.${name}`) ?? usual);
    if (!network || !range || !overlap(network, range)) return [];
    return problemAt(["machines", "network"], `overlaps k0s's ${name}, ${range}`, "Choose another range.");
  });
}

/** Whether a Kubernetes object is a Secret, a chart with values or a password, or a list with one of those. */
export function holdsSecret(manifest: unknown): boolean {
  const [kind, items] = [valueAt(manifest, ["kind"]), valueAt(manifest, ["items"])];
  const hasValues = [["values"], ["repository", "password"]].some((field) => valueAt(manifest, ["spec", ...field]));
  return (
    (kind === "Chart" && hasValues) ||
    kind === "Secret" ||
    kind === "SecretList" ||
    (Array.isArray(items) && items.some(holdsSecret))
  );
}

const objectSchema = z
  .record(z.string(), z.unknown())
  .refine(
    (manifest) => !holdsSecret(manifest),
    saying("holds secrets, which every viewer could read", 'Give it as text, after "- |".'),
  );

const hostsSchema = z.array(hostSchema).max(LIMITS.hosts).check(rule(checkHosts));
const version = matching(K0S_VERSION, "is not a k0s version", "Use a release such as v1.34.3+k0s.0.");
const channel = z.enum(["stable", "latest"]).default("stable");
const interval = durationSchema.refine(
  (every) => secondsIn(every) >= 15 * 60,
  saying("is too often", "Use 15m or more."),
);

export const specSchema = closed({
  hosts: hostsSchema.default([]).describe("Machines of your own. Removing one wipes it, after approval."),
  machines: machinesSchema.optional().describe("Machines that Slipway makes, in place of hosts or beside them."),
  k0s: settings("The release and its configuration.", {
    version: version.optional().describe("A release, such as v1.34.3+k0s.0. Default: the channel's, resolved once."),
    versionChannel: channel.describe("Where the version comes from, if none is given."),
    dynamicConfig: flag.describe("Applies changes of the cluster-wide config with no restart."),
    config: configSchema
      .optional()
      .describe("k0s's own ClusterConfig. Fields that are not listed here are passed on, and k0s judges them."),
  }),
  options: optionsSchema.prefault({}).describe("How changes are carried out."),
  manifests: z
    .array(z.union([secretTextSchema, objectSchema]))
    .optional()
    .describe(
      "Kubernetes objects to apply. One that is given as text is kept as a secret. One that is removed is pruned.",
    ),
  backups: section("Scheduled backups.", {
    every: interval.default("24h").describe("How often to take one: 15m or more."),
    keep: z.int().min(1).max(500).default(7).describe("How many scheduled backups to keep."),
  }),
  kubeconfig: settings("The names inside the kubeconfig.", {
    cluster: z.string().min(1).optional().describe("The cluster's name. Default: metadata.name."),
    user: z.string().min(1).default("admin").describe("The user's name."),
  }),
}).check(rule(checkControllers), rule(checkNetwork));
export type K0sSpec = z.infer<typeof specSchema>;
