import { valueAt } from "../../values/path.ts";
import type { KindDefinition } from "../definition.ts";
import { secretSchema } from "../fields.ts";
import { cannotIgnore } from "../ignore.ts";
import { holdsSecret, type K0sSpec, specSchema } from "./cluster.ts";
import { chartValuesIn, configSecretFields, hideChartValues } from "./config.ts";
import { connectionFiles, connectionRecipient, connectionSecrets, idOf } from "./connection.ts";
import { isUrl } from "./host-extras.ts";
import { inventory } from "./inventory.ts";
import { MACHINE_VENDORS } from "./machine-vendors.ts";
import { starter } from "./starters.ts";
import { hostTemplatesOf } from "./templates.ts";

export const k0sCluster = {
  shortName: "k0s",
  title: "k0s cluster",
  worker: "ssh",
  isCluster: true,
  spec: specSchema,
  specFrom: "A k0sctl file to take the spec from, relative to this file.",
  starter,
  inventory,
  // A controller that is also a worker counts twice.
  hostCount: ({ controllers, workers }) => Number(controllers) + Number(workers) || Number.POSITIVE_INFINITY,
  versionField: ["k0s", "version"],
  hasBackups: true,
  vendorChoice: { vendors: MACHINE_VENDORS, section: "machines" },
  whyNotIgnore: (path) =>
    path.join(".") === "k0s.version" ? undefined : cannotIgnore("of a k0s cluster, only spec.k0s.version can be"),
  scaling: { instead: "Change a pool's count or spec.hosts in its file, and apply that." },
  handlingFields: ["options", "backups"],

  secretFields: (spec) => [
    ...hostTemplatesOf(spec).flatMap(([field, host]) => [
      ...connectionSecrets(host, field),
      // Variables and inline files are secret only where they name a secret.
      ...[
        ...Object.keys(host.environment ?? {}).map((name) => [...field, "environment", name]),
        ...(host.files ?? []).map((_file, at) => [...field, "files", at, "data"]),
      ].filter((each) => typeof valueAt(spec, each) === "object"),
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

  uploadFields: (spec) =>
    hostTemplatesOf(spec).flatMap(([field, { files = [] }]) => [
      [...field, "k0sBinaryPath"],
      ...files.map((_file, at) => [...field, "files", at, "src"]),
    ]),

  localFiles: (spec) =>
    hostTemplatesOf(spec).flatMap(([field, host]) => {
      const { k0sBinaryPath: path, files = [] } = host;
      const local = connectionFiles(host, field);
      if (typeof path === "string") local.push({ use: "upload", field: [...field, "k0sBinaryPath"], path });
      for (const [at, { src }] of files.entries()) {
        if (typeof src === "string" && !isUrl(src))
          local.push({ use: "upload", field: [...field, "files", at, "src"], path: src });
      }
      return local;
    }),

  // Many files keep k0sctl's default name, so two unrelated clusters can easily arrive under one.
  checkUpdate(stored, next) {
    const storedHosts = new Set(stored.hosts.map((host) => idOf(host)));
    if ((stored.machines && next.machines) || next.hosts.some((host) => storedHosts.has(idOf(host)))) return [];
    const message = "shares no host with the stored cluster of this name, so it looks like another cluster";
    const remedy = "Give this one a name of its own in metadata.name, or delete the stored cluster first.";
    return [{ path: ["hosts"], message, remedy }];
  },
} satisfies KindDefinition<K0sSpec>;
