import * as z from "zod";
import { LIMITS } from "../../api/limits.ts";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, duplicatesIn, rule, saying } from "../../values/check.ts";
import { secondsIn } from "../../values/duration.ts";
import { type Path, valueAt } from "../../values/path.ts";
import type { KindDefinition, Starter } from "../definition.ts";
import { matching, secretSchema, secretTextSchema } from "../fields.ts";
import { chartValuesIn, configSchema, configSecretFields, hideChartValues } from "./config.ts";
import { addressFieldOf, connectionFiles, connectionRecipient, connectionSecrets, idOf } from "./connection.ts";
import { effectiveRole, parseInstallFlags } from "./flags.ts";
import { hostOutlineSchema, hostSchema } from "./host.ts";
import { isUrl } from "./host-extras.ts";
import { durationSchema, optionsSchema } from "./options.ts";

export const K0S_VERSION = /^v?\d+\.\d+\.\d+(-[\w.]+)?(\+k0s\.\d+)?$/;

function checkHosts(input: unknown): FieldProblem[] {
  if (!Array.isArray(input) || input.length === 0 || input.length > LIMITS.hosts) return [];
  const hosts = input.map((host) => ({ ...hostOutlineSchema.parse(host), id: idOf(host) }));
  const roles = hosts.map(
    ({ role, installFlags }) => role && effectiveRole(role, parseInstallFlags(installFlags).flags),
  );
  const repeated = (
    fieldOf: (host: unknown) => Path,
    keyOf: (host: (typeof hosts)[number]) => string | undefined,
  ): FieldProblem[] =>
    duplicatesIn(hosts, keyOf, (key, index, first) => ({
      path: [index, ...fieldOf(input[index])],
      message: `${key} is also used by hosts[${first}]`,
      remedy: "List each machine once, with values of its own.",
    }));

  const problems = [
    ...repeated(addressFieldOf, ({ id }) => id),
    ...repeated(
      () => ["hostname"],
      ({ hostname }) => hostname?.toLowerCase(),
    ),
    ...repeated(
      () => ["privateAddress"],
      ({ privateAddress }) => privateAddress,
    ),
  ];
  if (roles.every((role, index) => role === "worker" || hosts[index]?.reset)) {
    problems.push({ path: [], message: "has no controller", remedy: "Give at least one host a controller role." });
  }
  if (roles.includes("single") && hosts.length > 1) {
    problems.push({
      path: [roles.indexOf("single"), "role"],
      message: "is single, which no other host can join",
      remedy: "Use controller+worker, or remove the other hosts.",
    });
  }
  return problems;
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

const specSchema = closed({
  hosts: z.array(hostSchema).min(1).max(LIMITS.hosts).check(rule(checkHosts)),
  k0s: closed({
    version: matching(K0S_VERSION, "is not a k0s version", "Use a release such as v1.34.3+k0s.0.").optional(),
    versionChannel: z.enum(["stable", "latest"]).default("stable"),
    dynamicConfig: z.boolean().optional(),
    config: configSchema.optional(),
  }).prefault({}),
  options: optionsSchema.prefault({}),
  /** Kubernetes objects. One that is given as text is a secret. */
  manifests: z.array(z.union([secretTextSchema, objectSchema])).optional(),
  /** Scheduled backups. Those that people ask for are kept until they are deleted. */
  backups: closed({
    every: durationSchema
      .refine((every) => secondsIn(every) >= 15 * 60, saying("is too often", "Use 15m or more."))
      .default("24h"),
    keep: z.int().min(1).max(500).default(7),
  }).optional(),
  /** The names inside the kubeconfig. The cluster's defaults to the resource's name. */
  kubeconfig: closed({
    cluster: z.string().min(1).optional(),
    user: z.string().min(1).default("admin"),
  }).prefault({}),
});
export type K0sSpec = z.infer<typeof specSchema>;

const starter: Starter = {
  summary: "A k0s cluster on Linux hosts that SSH reaches.",
  spec: () => `
  hosts:
    # Put in your own addresses. One controller will do, and three survive the loss of one.
    - role: controller
      ssh:
        address: 192.0.2.10
        # This is root, or a user with sudo and no password.
        user: root
        # Or store the key with "slipway secret set NAME", and write key: { secretRef: NAME }.
        keyPath: ~/.ssh/id_ed25519
    - role: worker
      ssh:
        address: 192.0.2.11
        user: root
        keyPath: ~/.ssh/id_ed25519
      # installFlags: [--labels=zone=a]
  k0s:
    # Raising it upgrades the controllers one at a time, then the workers.
    version: v1.34.3+k0s.0
    # The rest of k0s's own ClusterConfig goes here too.
    # config:
    #   spec:
    #     telemetry: { enabled: false }
  # Scheduled backups of the cluster's state.
  # backups: { every: 24h, keep: 7 }`,
};

export const k0sCluster: KindDefinition<K0sSpec> = {
  starter,
  versionField: ["k0s", "version"],
  shortName: "k0s",
  worker: "ssh",
  spec: specSchema,
  hasBackups: true,
  handlingFields: ["options", "backups"],

  secretFields: (spec) => [
    ...spec.hosts.flatMap((host, index) => [
      ...connectionSecrets(host, ["hosts", index]),
      // Variables and inline files are secret only where they name a secret.
      ...[
        ...Object.keys(host.environment ?? {}).map((name) => ["hosts", index, "environment", name]),
        ...(host.files ?? []).map((_file, at) => ["hosts", index, "files", at, "data"]),
      ].filter((field) => typeof valueAt(spec, field) === "object"),
    ]),
    ...[...configSecretFields(spec.k0s.config), ...chartValuesIn(spec.k0s.config).map(({ field }) => field)].map(
      (field) => ["k0s", "config", ...field],
    ),
    ...(spec.manifests ?? []).flatMap((manifest, index) =>
      secretSchema.safeParse(manifest).success ? [["manifests", index]] : [],
    ),
  ],

  hideInChange: hideChartValues,
  withSecretsAsText: (spec) => ({
    ...spec,
    manifests: spec.manifests?.map((manifest) => (holdsSecret(manifest) ? JSON.stringify(manifest) : manifest)),
  }),

  secretRecipient({ hosts }, [section, index, ...field]) {
    const host = section === "hosts" ? hosts[Number(index)] : undefined;
    return host && connectionRecipient(host, field);
  },

  uploadFields: ({ hosts }) =>
    hosts.flatMap(({ files = [] }, index) => [
      ["hosts", index, "k0sBinaryPath"],
      ...files.map((_file, at) => ["hosts", index, "files", at, "src"]),
    ]),

  localFiles: ({ hosts }) =>
    hosts.flatMap((host, index) => {
      const { k0sBinaryPath: path, files = [] } = host;
      const local = connectionFiles(host, ["hosts", index]);
      if (typeof path === "string") local.push({ use: "upload", field: ["hosts", index, "k0sBinaryPath"], path });
      for (const [at, { src }] of files.entries()) {
        if (typeof src === "string" && !isUrl(src))
          local.push({ use: "upload", field: ["hosts", index, "files", at, "src"], path: src });
      }
      return local;
    }),

  // Many files keep k0sctl's default name, so two unrelated clusters can easily arrive under one.
  checkUpdate(stored, next) {
    const storedHosts = new Set(stored.hosts.map((host) => idOf(host)));
    if (next.hosts.some((host) => storedHosts.has(idOf(host)))) return [];
    return [
      {
        path: ["hosts"],
        message: "shares no host with the stored cluster of this name, so it looks like another cluster",
        remedy: "Give this one a name of its own in metadata.name, or delete the stored cluster first.",
      },
    ];
  },
};
