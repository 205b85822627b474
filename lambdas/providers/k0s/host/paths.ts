import { win32 } from "node:path";
import { flagsOf, flagValue } from "../../../../schemas/kinds/k0s/flags.ts";
import type { HostSpec } from "../../../../schemas/kinds/k0s/host.ts";
import { isWindowsPath, type System } from "../../../../schemas/kinds/k0s/host-system.ts";

export interface Paths {
  binary: string;
  config: string;
  token: string;
  data: string;
  kubelet?: string | undefined;
}

/** Where k0sctl puts them. */
export const DEFAULT_PATHS: Record<System, Paths> = {
  linux: {
    binary: "/usr/local/bin/k0s",
    config: "/etc/k0s/k0s.yaml",
    token: "/etc/k0s/k0stoken",
    data: "/var/lib/k0s",
  },
  windows: {
    binary: String.raw`C:\Program Files\k0s\k0s.exe`,
    config: String.raw`C:\etc\k0s\k0s.yaml`,
    token: String.raw`C:\etc\k0s\k0stoken`,
    data: String.raw`C:\var\lib\k0s`,
  },
};

export function pathsOf(host: HostSpec, system: System): Paths {
  const flags = flagsOf(host);
  const defaults = DEFAULT_PATHS[system];
  const kubelet = flagValue(flags, "--kubelet-root-dir") ?? host.kubeletRootDir;
  return {
    binary: spelled(host.k0sInstallPath ?? (host.os === "flatcar" ? "/opt/bin/k0s" : defaults.binary)),
    config: spelled(flagValue(flags, "--config") ?? defaults.config),
    token: spelled(flagValue(flags, "--token-file") ?? defaults.token),
    data: spelled(flagValue(flags, "--data-dir") ?? host.dataDir ?? defaults.data),
    kubelet: kubelet && spelled(kubelet),
  };
}

/** As k0s writes it in its service, so that the two can be compared. */
function spelled(path: string): string {
  return isWindowsPath(path) ? win32.resolve(path) : path;
}
