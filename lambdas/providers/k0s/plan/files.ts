import { posix } from "node:path";
import type { Change } from "../../../../schemas/api/plan.ts";
import { digestOf } from "../../../engine/ids.ts";
import type { Binary } from "../host/facts.ts";
import { DROP_INS, FILES } from "../host/linux/layout.ts";
import type { BinarySource } from "../input.ts";
import { architectureOf, binaryUrl, fillTokens, type Platform } from "../releases.ts";
import { action, type HostAction } from "./actions.ts";
import type { WantedHost } from "./settings.ts";
import type { Topology } from "./topology.ts";

// What has to be on a host before k0s starts there.

function uploadOf({ spec }: WantedHost): string | undefined {
  return typeof spec.k0sBinaryPath === "object" ? spec.k0sBinaryPath.upload : undefined;
}

export function isRightBinary(binary: Binary | undefined, host: WantedHost, version: string | undefined): boolean {
  if (binary === undefined) return false;
  if (host.spec.useExistingK0s) return true;
  const digest = host.spec.k0sSha256 ?? uploadOf(host);
  // An adopted host has no digest on record until it has the mark.
  const isUnknown = host.facts.foreign !== undefined;
  return (
    (digest === undefined || isUnknown || digest === binary.digest) &&
    (version === undefined || binary.version === version)
  );
}

function platformOf({ facts: { machine, executableSuffix } }: WantedHost): Platform {
  return { architecture: architectureOf(machine) ?? machine, executableSuffix };
}

function sourceOf(host: WantedHost, { version = "", releases }: Topology): BinarySource {
  const { uploadBinary, k0sDownloadURL, useExistingK0s } = host.spec;
  const digest = uploadOf(host);
  if (useExistingK0s) return { from: "existing" };
  if (digest) return { from: "upload", digest };
  // The service fetches only from its own release URL, never from one that a spec names.
  if (uploadBinary) return { from: "service-download", url: binaryUrl(releases, undefined, version, platformOf(host)) };
  return { from: "host-download", url: binaryUrl(releases, k0sDownloadURL, version, platformOf(host)) };
}

export function binaryActions(topology: Topology): HostAction[] {
  const { hosts, members, version } = topology;
  return hosts.flatMap((host) => {
    const { facts, record } = host;
    const stages = members.includes(host);
    if (isRightBinary(facts.binary, host, version) || (stages && isRightBinary(facts.staged, host, version))) return [];
    const source = sourceOf(host, topology);
    const name = version ? `k0s ${version}` : "k0s";
    const summary = {
      existing: `Use the k0s that ${record.id} has`,
      "host-download": `Download ${name} on ${record.id}`,
      "service-download": `Upload ${name} to ${record.id}`,
      upload: `Upload ${name} to ${record.id}`,
    }[source.from];
    const input = {
      do: "prepare",
      host: record.id,
      source,
      version,
      sha256: host.spec.k0sSha256 ?? uploadOf(host),
      stages,
    } as const;
    const changes =
      stages || source.from === "existing"
        ? []
        : [{ field: "k0s", from: facts.binary?.version, to: version ?? "the uploaded binary" }];
    return [action(input, summary, changes)];
  });
}

export function fileActions(topology: Topology): HostAction[] {
  return topology.hosts.flatMap((host) => placementsOn(host, topology).map(({ step }) => step));
}

export function stagedDropIns(host: WantedHost, topology: Topology): string[] {
  return placementsOn(host, topology).flatMap(({ dropIn }) => dropIn ?? []);
}

export interface Placement {
  step: HostAction;
  /** Its name, if it is one of containerd's drop-ins and is staged. */
  dropIn: string | undefined;
}

/**
 * A running k0s restarts containerd with a new drop-in at once, and one that is written for the next release may break
 * this one. So in an upgrade, they wait beside the binary.
 */
export function placementsOn(host: WantedHost, { members, version = "" }: Topology): Placement[] {
  const { id } = host.record;
  return host.files.flatMap(({ digest, ...listed }, index) => {
    const url = "url" in listed.source ? fillTokens(listed.source.url, version, platformOf(host)) : undefined;
    const file = url ? { ...listed, source: { url } } : listed;
    const seen = host.facts.files[index];
    const writes = url ? seen?.origin !== digestOf(url) : seen?.digest !== digest;
    const differing = (field: string, live: string[], to: string | undefined): Change[] =>
      to === undefined || live.includes(to) ? [] : [{ field, from: live[0], to }];
    const changes = [
      ...(seen && writes ? [{ field: "content" }] : []),
      ...differing("mode", seen ? [seen.mode] : [], file.mode),
      ...differing("user", seen?.users ?? [], file.user),
      ...differing("group", seen?.groups ?? [], file.group),
    ];
    if (changes.length === 0) return [];

    const { dir, base } = posix.parse(posix.normalize(file.path));
    const isUpgrade = members.includes(host) && !isRightBinary(host.facts.binary, host, version || undefined);
    const dropIn = writes && dir === DROP_INS && isUpgrade ? base : undefined;
    const input = {
      do: "place",
      host: id,
      file: dropIn ? { ...file, path: `${FILES.dropIns}/${base}` } : file,
      writes,
    } as const;
    return { step: action(input, `Put ${file.path} on ${id}${dropIn ? ", for its upgrade" : ""}`, changes), dropIn };
  });
}
