import { posix, win32 } from "node:path";
import type { Secret } from "../../../../schemas/kinds/fields.ts";
import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { translateConfig } from "../../../../schemas/kinds/k0s/config-translation.ts";
import type { HostSpec } from "../../../../schemas/kinds/k0s/host.ts";
import type { HostFile } from "../../../../schemas/kinds/k0s/host-extras.ts";
import { isWindowsPath } from "../../../../schemas/kinds/k0s/host-system.ts";

export interface WantedFile {
  /** A relative one starts at the home folder of the user who logs in. */
  path: string;
  source: { upload: string } | { url: string } | { content: Secret };
  mode: string;
  folderMode: string;
  user?: string | undefined;
  group?: string | undefined;
}

export interface SeenFile {
  digest: string;
  /** What a downloaded file was fetched from, if it has not changed since. */
  origin: string;
  mode: string;
  /** Each as a name and as a number. */
  users: string[];
  groups: string[];
}

export function filesOf({ files = [], role }: HostSpec, { k0s }: K0sSpec): WantedFile[] {
  const certificates = role === "worker" ? [] : translateConfig(k0s.config, k0s.version).files;
  const listed: WantedFile[] = [
    ...files.map(wantedFile),
    // k0s runs the API server under an account that exists only once k0s is installed, but always with group 0.
    ...certificates.map(({ path, content }) => ({
      path,
      source: { content },
      mode: "640",
      folderMode: "755",
      group: "0",
    })),
  ];
  // Of several for one path the last wins, as in k0sctl. Otherwise each check would find one of them missing.
  return [...new Map(listed.map((file) => [placeOf(file), file])).values()];
}

function placeOf({ path }: WantedFile): string {
  return isWindowsPath(path) ? win32.normalize(path).toLowerCase() : posix.normalize(path);
}

function wantedFile({ name, src, data = "", dst, dstDir = "", perm, dirPerm, user, group }: HostFile): WantedFile {
  const source = typeof src === "string" ? { url: src } : (src ?? { content: data });
  const fileName = typeof src === "string" ? posix.basename(src.replace(/[?#].*/, "")) : (name ?? "");
  const octal = (mode: string): string => mode.replace(/^0o?0*(?=.)/, "");
  return {
    path: (dst ?? posix.join(dstDir, fileName)).replace(/^~\//, ""),
    source,
    mode: octal(perm ?? (typeof data === "string" ? "0644" : "0600")),
    folderMode: octal(dirPerm ?? "0755"),
    user,
    group,
  };
}
