import * as z from "zod";
import { saying } from "../../values/check.ts";

export const SYSTEMS = ["linux", "windows"] as const;
export type System = (typeof SYSTEMS)[number];

// `k0s reset` empties the data folders, so a slip such as "/var/lib" must not get through.
const SYSTEM_FOLDERS = `bin boot dev etc etc/k0s home lib lib64 media mnt opt proc root run sbin srv sys tmp usr usr/bin
  usr/lib usr/local usr/sbin usr/share var var/cache var/lib var/log var/run var/tmp`.split(/\s+/);
const SYSTEM_FOLDER = new RegExp(`^(/(${SYSTEM_FOLDERS.join("|")}))?/?$`);
const WINDOWS_FOLDER =
  /^(\/(windows(\/.*)?|users(\/[^/]+)?|programdata|program files( \(x86\))?|etc\/k0s\/slipway))?\/?$/;

export const isWindowsPath = (path: string): boolean => /^[A-Za-z]:[\\/]/.test(path);

/** Windows drops a dot or a space that ends a name, and PROGRA~1 is Program Files: either would hide a system folder. */
export function hasWindowsNames(path: string): boolean {
  const below = path.replace(/^[A-Za-z]:[\\/]/, "");
  const names = below === "" ? [] : below.replace(/[\\/]$/, "").split(/[\\/]/);
  return names.every((name) => name !== "" && !/[<>:"|?*\p{Cc}]|[. ]$|~\d/u.test(name));
}

function isAbsolute(path: string): boolean {
  if (isWindowsPath(path)) return hasWindowsNames(path);
  return /^(\/[^/\p{Cc}]+)+\/?$/u.test(path) && !/\/\.\.?(\/|$)/.test(path);
}

function isSystemFolder(path: string): boolean {
  if (!isWindowsPath(path)) return SYSTEM_FOLDER.test(path);
  const plain = path.slice(2).replaceAll("\\", "/").toLowerCase();
  return WINDOWS_FOLDER.test(plain) || (/^c/i.test(path) && SYSTEM_FOLDER.test(plain));
}

/** Of either system, since a spec need not say which a host has. */
export const hostPathSchema = z
  .string()
  .refine(isAbsolute, {
    ...saying("is not an absolute path", 'Start it with "/", or on Windows a drive, and leave out "." and "..".'),
    abort: true,
  })
  .refine((path) => !isSystemFolder(path), saying("is a system folder", "Use a path that only k0s uses."));
