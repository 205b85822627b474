import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { saying } from "../../values/check.ts";
import { isRecord, listAt, type Path, valueAt } from "../../values/path.ts";
import { isLocalhost } from "./connection.ts";
import { parseInstallFlags } from "./flags.ts";

export const SYSTEMS = ["linux", "windows"] as const;
export type System = (typeof SYSTEMS)[number];

// `k0s reset` empties the data folders, so a typo such as "/var/lib" must not get through.
const SYSTEM_FOLDERS = `bin boot dev etc etc/k0s home lib lib64 media mnt opt proc root run sbin srv sys tmp usr usr/bin
  usr/lib usr/local usr/sbin usr/share var var/cache var/lib var/log var/run var/tmp`.split(/\s+/);
const SYSTEM_FOLDER = new RegExp(`^(/(${SYSTEM_FOLDERS.join("|")}))?/?$`);
const WINDOWS_FOLDER =
  /^(\/(windows(\/.*)?|users(\/[^/]+)?|programdata|program files( \(x86\))?|etc\/k0s\/slipway))?\/?$/;

export const isWindowsPath = (path: string): boolean => /^[A-Za-z]:[\\/]/.test(path);

/** Windows drops a dot or a space that ends a name, and PROGRA~1 is Program Files: either would hide a system folder. */
function hasWindowsNames(path: string): boolean {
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

// What follows takes unchecked input, so that its problems are reported together with the others of a host.

const FOLDER_FLAGS = ["--data-dir", "--kubelet-root-dir"];
export const PATH_FLAGS = [...FOLDER_FLAGS, "--config", "--token-file"];

/** `k0s reset` puts its folders unquoted after PowerShell's `Remove-Item -Recurse`, where D:\$k0s is all of D:. */
const UNSAFE_IN_RESET = /[^\p{L}\p{M}\p{N}_.:\\/ -]| -/u;

/** Undefined if only the host can tell. */
export function namedSystem(host: unknown): System | undefined {
  const os = valueAt(host, ["os"]);
  if (os === "windows" || valueAt(host, ["winRM"])) return "windows";
  return os !== undefined || isLocalhost(host) ? "linux" : undefined;
}

/** Whether an octal mode keeps other users from reading. That is all that Windows can take from one. */
export const isPrivateMode = (mode: string): boolean => Number(mode.at(-1)) < 4;

type Rule = [applies: unknown, path: Path, message: string, remedy: string];

/** The fields that a host with this system cannot honour. */
export function systemProblems(host: unknown, system: System): FieldProblem[] {
  const rules = system === "windows" ? windowsRules(host) : linuxRules(host);
  return rules.filter(([applies]) => applies).map(([, path, message, remedy]) => ({ path, message, remedy }));
}

function linuxRules(host: unknown): Rule[] {
  return [...k0sPaths(host), ...filePaths(host)].map(([path, text]) => [
    isWindowsPath(text),
    path,
    "has a Windows path, and the host is Linux",
    'Start it with "/".',
  ]);
}

function windowsRules(host: unknown): Rule[] {
  const { role = "worker", os = "windows", k0sInstallPath, environment, hooks } = isRecord(host) ? host : {};
  const names = Object.keys(isRecord(environment) ? environment : {});
  const withDrive = String.raw`Start it with a drive, as in C:\k0s.`;
  return [
    [role !== "worker", ["role"], `is ${role}, and a Windows host can only be a worker`, "Use Linux for controllers."],
    [os !== "windows", ["os"], `is ${os}, and winRM reaches only Windows`, "Remove it."],
    [isLocalhost(host), ["localhost"], "cannot be a Windows host", "Reach it with ssh or winRM."],
    [
      typeof k0sInstallPath === "string" && !/\.exe$/i.test(k0sInstallPath),
      ["k0sInstallPath"],
      "does not end in .exe, as a program on Windows must",
      "Add that.",
    ],
    ...k0sPaths(host).map(([path, text]): Rule => [!isWindowsPath(text), path, "is not a Windows path", withDrive]),
    ...k0sFolders(host).map<Rule>(([path, text]) => [
      UNSAFE_IN_RESET.test(text),
      path,
      "has a character that would make k0s reset delete another folder",
      'Use only letters, digits, spaces, ".", "_" and "-", and no "-" after a space.',
    ]),
    ...filePaths(host).map<Rule>(([path, text]) => [
      !hasWindowsNames(text.replace(/^\.([\\/]|$)/, "")),
      path,
      "is not a Windows path",
      withDrive,
    ]),
    ...listAt(host, ["files"]).flatMap((file, index) => fileRules(file, ["files", index])),
    ...names.map<Rule>((name, index) => [
      names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < index,
      ["environment", name],
      "differs from another only in case, which Windows ignores",
      "Keep only one of the two.",
    ]),
    ...Object.entries(isRecord(hooks) ? hooks : {}).flatMap(([action, hook]) => hookRules(action, hook)),
  ];
}

function fileRules(file: unknown, at: Path): Rule[] {
  const { perm, data } = isRecord(file) ? file : {};
  return [
    ...["user", "group", "dirPerm"].map<Rule>((field) => [
      valueAt(file, [field]) !== undefined,
      [...at, field],
      "has no meaning on Windows",
      "Remove it, and run icacls in a hook if you need to.",
    ]),
    [
      isRecord(data) && typeof perm === "string" && !isPrivateMode(perm),
      [...at, "perm"],
      "would let every user of a Windows host read a secret",
      "Remove it.",
    ],
  ];
}

function hookRules(action: string, hook: unknown): Rule[] {
  return ["before", "after"].flatMap((when) =>
    listAt(hook, [when]).map<Rule>((command, index) => [
      /[\r\n]/.test(String(command).trim()),
      ["hooks", action, when, index],
      "has several lines, and cmd would run only the first",
      "Join them with &&, or put them in a script among the host's files.",
    ]),
  );
}

function textsAt(host: unknown, paths: Path[]): [Path, string][] {
  return paths.flatMap((path): [Path, string][] => {
    const text = valueAt(host, path);
    return typeof text === "string" ? [[path, text]] : [];
  });
}

function pathsIn(host: unknown, fields: Path[], flagNames: string[]): [Path, string][] {
  const { flags } = parseInstallFlags(listAt(host, ["installFlags"]).map(String));
  return [
    ...textsAt(host, fields),
    ...flags
      .filter(({ name }) => flagNames.includes(name))
      .map(({ value }): [Path, string] => [["installFlags"], value]),
  ];
}

function k0sFolders(host: unknown): [Path, string][] {
  return pathsIn(host, [["dataDir"], ["kubeletRootDir"]], FOLDER_FLAGS);
}

function k0sPaths(host: unknown): [Path, string][] {
  return pathsIn(host, [["dataDir"], ["kubeletRootDir"], ["k0sInstallPath"]], PATH_FLAGS);
}

function filePaths(host: unknown): [Path, string][] {
  const fields = listAt(host, ["files"]).flatMap((_, index) => ["dst", "dstDir"].map((name) => ["files", index, name]));
  return textsAt(host, fields);
}
