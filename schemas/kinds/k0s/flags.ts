/** One flag of `k0s install`. A bare flag has the value "true", as k0s itself records it. */
export interface Flag {
  name: string;
  value: string;
}

const FLAG = /^(--?[A-Za-z][\w.-]*)(?:(=|\s+)(.*))?$/s;

/** Reads `installFlags` as people write them: `--a=b`, `--a b`, `--a='b c'`, or the value as the next entry. */
export function parseInstallFlags(entries: readonly string[]): { flags: Flag[]; malformed: number[] } {
  const flags: Flag[] = [];
  const malformed: number[] = [];
  let bare: Flag | undefined;

  const read = (text: string): boolean => {
    const [, name, separator, rest] = FLAG.exec(text) ?? [];
    const awaitingValue = bare;
    bare = undefined;
    if (name === undefined) {
      const value = unquote(text);
      if (awaitingValue === undefined || value === undefined) return false;
      awaitingValue.value = value;
      return true;
    }
    const flag = { name: name === "-c" ? "--config" : name, value: "true" };
    flags.push(flag);
    if (rest === undefined) bare = flag;
    else if (separator !== "=" && rest.startsWith("--") && !name.endsWith("-extra-args")) return read(rest);
    else {
      const value = unquote(rest);
      if (value === undefined) return false;
      flag.value = value;
    }
    return true;
  };

  entries.forEach((entry, index) => {
    // A line break would end the line in the service's unit, and begin a setting of its own.
    if (/[\r\n\0]/.test(entry.trim()) || !read(entry.trim())) malformed.push(index);
  });
  return { flags, malformed };
}

/** C:\ or \\.\pipe\. */
const WINDOWS_PATH = /\b[A-Za-z]:\\[^\s"']|\\\\\.\\pipe\\/;

/** Drops quoting as a shell would, but expands nothing. Undefined if a quote is left open. */
function unquote(text: string): string | undefined {
  // In a value with a Windows path, a backslash escapes nothing.
  if (WINDOWS_PATH.test(text)) return unquoteLiterally(text);
  let balanced = true;
  const plain = text.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|['"]/gs, (_match, single, double, escaped) => {
    const content: string | undefined = single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped;
    if (content === undefined) balanced = false;
    return content ?? "";
  });
  return balanced ? plain : undefined;
}

function unquoteLiterally(text: string): string | undefined {
  const quoted = /'([^']*)'|"([^"]*)"/g;
  return /['"]/.test(text.replace(quoted, "")) ? undefined : text.replace(quoted, "$1$2");
}

export function flagValue(flags: readonly Flag[], name: string): string | undefined {
  return flags.findLast((flag) => flag.name === name)?.value;
}

export const BOOLEAN_FLAGS = [
  "--single",
  "--enable-worker",
  "--no-taints",
  "--enable-dynamic-config",
  "--enable-cloud-provider",
  "--ignore-pre-flight-checks",
];

/** Go's spellings, which are the only ones that k0s and the kubelet take. */
export function parseBoolean(text = ""): boolean | undefined {
  if (/^(1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}

/** Undefined if the flag is not given. */
export function booleanFlag(flags: readonly Flag[], name: string): boolean | undefined {
  return parseBoolean(flagValue(flags, name));
}

/** A list adds up over all the times that its flag is given. */
export function listFlag(flags: readonly Flag[], name: string): string[] {
  return flags
    .flatMap((flag) => (flag.name === name ? flag.value.split(",") : []))
    .map((item) => item.trim())
    .filter(Boolean);
}

export function flagsOf({ installFlags = [] }: { installFlags?: readonly string[] | undefined }): Flag[] {
  return parseInstallFlags(installFlags).flags;
}

export const formatFlag = ({ name, value }: Flag): string => `${name}=${value}`;

export const ROLES = ["controller", "controller+worker", "single", "worker"] as const;
export type Role = (typeof ROLES)[number];

/** Flags win over the `role` field, as they do in k0sctl. */
export function effectiveRole(role: Role, flags: readonly Flag[]): Role {
  if (role === "worker") return role;
  if (booleanFlag(flags, "--single")) return "single";
  const runsWorker = booleanFlag(flags, "--enable-worker");
  if (role === "single" || runsWorker === undefined) return role;
  return runsWorker ? "controller+worker" : "controller";
}

/**
 * The flags in every `--kubelet-extra-args`. k0s takes only `--name=value` there, and only the last of several such
 * arguments, so they are read in any form here and given to it as one.
 */
export function kubeletFlags(flags: readonly Flag[]): Flag[] {
  const text = flags.flatMap(({ name, value }) => (name === "--kubelet-extra-args" ? value : [])).join(" ");
  return [...text.matchAll(/([^\s=]+)(?:=(\S*)|\s+([^\s-]\S*))?/g)].map(([, name = "", joined, apart]) => ({
    name,
    value: joined ?? apart ?? "true",
  }));
}

export function hostnameOverride(flags: readonly Flag[]): string | undefined {
  return flagValue(kubeletFlags(flags), "--hostname-override") || undefined;
}
