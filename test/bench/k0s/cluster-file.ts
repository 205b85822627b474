import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { stringify } from "yaml";
import type { Lab } from "../../lab/hosts.ts";
import type { ReleaseServer } from "../../support/hosts/release-server.ts";
import { RELAY_PORT } from "./relay.ts";

export interface Download {
  url: string;
  digest: string;
}

/** Puts the lab's k0s on the server from which every tool's hosts download it. */
export function publish(lab: Lab, releases: ReleaseServer): Download {
  // Hashed beforehand: the server shares its thread with the relays.
  const binary = readFileSync(lab.k0sBinaryPath);
  const digest = createHash("sha256").update(binary).digest("hex");
  releases.put("/bench/sha256sums.txt", `${digest} *k0s\n`);
  return { url: releases.put("/bench/k0s", binary), digest };
}

/** The k0sctl.yaml that Slipway and k0sctl read. */
export function clusterFile(lab: Lab, controllers: number, { url: k0sDownloadURL }: Download): string {
  const hosts = lab.hosts.map(({ address }, index) => {
    const role = index < controllers ? "controller" : "worker";
    const ssh = { address, port: RELAY_PORT, user: "root", keyPath: lab.keyPath };
    return { role, ssh, k0sDownloadURL, installFlags: lab.installFlags[role] };
  });
  const spec = { hosts, k0s: { version: lab.k0sVersion, config: lab.k0sConfig } };
  return stringify(
    { apiVersion: "k0sctl.k0sproject.io/v1beta1", kind: "Cluster", metadata: { name: "bench" }, spec },
    { aliasDuplicateObjects: false },
  );
}
