import { parse } from "yaml";
import { secretRefSchema } from "../../../../schemas/kinds/fields.ts";
import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { translateConfig } from "../../../../schemas/kinds/k0s/config-translation.ts";
import {
  effectiveRole,
  type Flag,
  flagValue,
  formatFlag,
  kubeletFlags,
  parseBoolean,
} from "../../../../schemas/kinds/k0s/flags.ts";
import { isRecord, valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import { canonicalJson } from "../../../engine/ids.ts";
import { INLINE_PREFIX } from "../../../engine/secrets.ts";
import type { HostFacts, Installed } from "../host/facts.ts";
import { DEFAULT_PATHS } from "../host/paths.ts";
import { isController } from "../memo.ts";
import { type ChartValues, withValuesAsText } from "../secrets.ts";
import { nodeAddresses } from "./addresses.ts";
import { KUBELET_NODE_FLAGS, NODE_FLAGS } from "./node-flags.ts";
import { fixedSettings, OWN_ADDRESS_FIELDS, parseArguments, settingsOf, type WantedHost } from "./settings.ts";

const INLINE_NAME = new RegExp(`${INLINE_PREFIX}[0-9a-f]{32}`, "g");

/**
 * Describes a host that another tool set up as if Slipway had. Flags and config that already mean what the spec asks
 * count as equal, so that a difference in spelling restarts nothing.
 */
export function asAdopted(found: WantedHost, cluster: K0sSpec, chartValues: ChartValues[]): WantedHost {
  const { record, facts, spec } = found;
  const { args = [], config: configText = "", variables = "" } = facts.foreign ?? {};
  const liveFlags = parseArguments(args);
  const liveConfig = isController(record) ? parseConfig(configText) : undefined;
  const inUse = isController(record)
    ? (facts.members.get(facts.hostname) ?? valueAt(liveConfig, ["spec", "storage", "etcd", "peerAddress"])?.toString())
    : nodeAddresses(args)[0];
  const host = { ...found, address: (spec.privateAddress ? undefined : inUse) ?? found.address };

  const wanted = settingsOf(host, cluster);
  const [role = "", ...wantedArgs] = wanted.args;
  const asked = OWN_ADDRESS_FIELDS.reduce<unknown>(
    (config, field) => (valueAt(config, field) ? withValueAt(config, field, undefined) : config),
    withValuesAsText(translateConfig(cluster.k0s.config, cluster.k0s.version).config, chartValues),
  );
  const hasVariables = Object.entries(spec.environment ?? {}).every(
    ([name, value]) => variables.includes(`${name}=`) && (typeof value !== "string" || variables.includes(value)),
  );
  const liveRole = effectiveRole(isController(record) ? "controller" : "worker", liveFlags);
  const installed: Installed = {
    ...wanted,
    args:
      meaningOf(liveFlags, facts) === meaningOf(parseArguments(wantedArgs), facts)
        ? wanted.args
        : [role, ...liveFlags.map(formatFlag)],
    // The live config may hold secrets, so one that differs is noted only as differing.
    config:
      !isController(record) || includes(valueAt(liveConfig, ["spec"]), valueAt(asked, ["spec"])) ? wanted.config : {},
    environment: hasVariables ? wanted.environment : undefined,
    fixed: fixedSettings(liveRole, liveConfig, inUse ?? host.address),
  };
  const defaults = DEFAULT_PATHS[record.system];
  const paths = {
    ...record.paths,
    data: flagValue(liveFlags, "--data-dir") ?? defaults.data,
    kubelet: flagValue(liveFlags, "--kubelet-root-dir"),
    config: isController(record) ? (flagValue(liveFlags, "--config") ?? defaults.config) : record.paths.config,
  };
  return {
    ...host,
    needsSettingsFile: true,
    known: { ...record, paths },
    facts: { ...facts, installed: { ...installed, secrets: host.secrets } },
  };
}

/** Each service has its own names for inline secrets, which are no reason to restart where the values are the same. */
export function asTakenOver(host: WantedHost, cluster: K0sSpec): WantedHost {
  const { installed, edited, startedVersion, binary } = host.facts;
  const { config } = settingsOf(host, cluster);
  const [noted, wanted] = [canonicalJson(installed?.config ?? null), canonicalJson(config ?? null)];
  const isRenamed = noted !== wanted && noted.replace(INLINE_NAME, "") === wanted.replace(INLINE_NAME, "");
  // Rewriting the settings file would hide an edit or a pending restart.
  const isSettled = edited.length === 0 && startedVersion === binary?.version;
  if (!installed || !isRenamed || !isSettled || installed.secrets !== host.secrets) return host;
  return { ...host, needsSettingsFile: true, facts: { ...host.facts, installed: { ...installed, config } } };
}

/** The sections of an adopted controller's config that its spec does not mention. */
export function unmentionedSections({ facts }: WantedHost, { k0s }: K0sSpec): string[] {
  const live = valueAt(parseConfig(facts.foreign?.config ?? ""), ["spec"]);
  return Object.keys(isRecord(live) ? live : {}).filter(
    (name) => name !== "api" && name !== "storage" && valueAt(k0s.config, ["spec", name]) === undefined,
  );
}

function parseConfig(text: string): unknown {
  try {
    return parse(text, { version: "1.1", logLevel: "silent" });
  } catch {
    return undefined;
  }
}

/**
 * Paths, labels and taints are compared apart, and the node's address is the one in use, as is a name that Slipway
 * would add.
 */
function meaningOf(flags: Flag[], { needsNodeName }: HostFacts): string {
  const ignored = [
    "--token-file",
    "--data-dir",
    "--config",
    "--kubelet-root-dir",
    "--kubelet-extra-args",
    ...NODE_FLAGS,
  ];
  const plain = flags
    .map(({ name, value }) => ({ name, value: String(parseBoolean(value) ?? value) }))
    .filter(({ name, value }) => !ignored.includes(name) && value !== "false");
  const forKubelet = kubeletFlags(flags).filter(
    ({ name }) =>
      !["--node-ip", ...KUBELET_NODE_FLAGS].includes(name) && !(needsNodeName && name === "--hostname-override"),
  );
  const words = [
    ...plain.flatMap(({ name, value }) => value.split(",").map((item) => `${name}=${item}`)),
    ...forKubelet.map(formatFlag),
  ];
  return [...new Set(words)].sort().join(" ");
}

/** Whether `live` has all that `asked` says. A list may have more items, as `sans` does, and a secret any value. */
function includes(live: unknown, asked: unknown): boolean {
  if (asked === undefined || asked === null) return true;
  if (secretRefSchema.safeParse(asked).success) return Boolean(live);
  if (Array.isArray(asked))
    return asked.every((item) => Array.isArray(live) && live.some((other) => includes(other, item)));
  if (isRecord(asked)) return Object.entries(asked).every(([key, child]) => includes(valueAt(live, [key]), child));
  return asked === live;
}
