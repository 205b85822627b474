import { stripVTControlCharacters } from "node:util";
import picocolors from "picocolors";
import { isRecord } from "../../schemas/values/path.ts";
import { escaped, UNPRINTABLE } from "../../schemas/values/words.ts";

export { shellWord } from "../../schemas/values/words.ts";

export const { bold, cyan, dim, green, red, yellow } = picocolors.createColors(true);

export const MARKS = { done: green("✔"), failed: red("✖"), attention: yellow("!") } as const;

/**
 * Specs, hosts and providers must not steer the terminal: every renderer passes its prose through this first. Values
 * that someone reviews or saves are escaped instead, since what is dropped here would go unseen.
 */
export function printable<T>(value: T): T {
  if (typeof value === "string") return stripVTControlCharacters(value).replace(UNPRINTABLE, "") as T;
  if (Array.isArray(value)) return value.map(printable) as T;
  return isRecord(value) ? (Object.fromEntries(printable(Object.entries(value))) as T) : value;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function indent(text: string, spaces = 2): string {
  return text.replace(/^(?=.)/gm, " ".repeat(spaces));
}

/** Joins the parts that are there. */
export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}

/** The titled parts that have a body. */
export function sections(bodies: Record<string, string | false | undefined>): string {
  return Object.entries(bodies)
    .flatMap(([title, body]) => (body ? [lines(bold(title), indent(body))] : []))
    .join("\n\n");
}

/** How something turned out, with what to know or do under it. */
export function outcome(mark: string, subject: string, text: string, ...details: (string | undefined)[]): string {
  return lines(`${mark} ${bold(subject)}: ${text}`, indent(lines(...details)));
}

/** To the second and in UTC, as the logs are. */
export function time(iso: string): string {
  return iso.replace(/\.\d+/, "");
}

export function mebibytes(bytes: number): string {
  return `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

/** `45s`, `3m 20s`, `2h 5m`, `4d 1h` */
export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const [minutes, hours, days] = [Math.floor(seconds / 60), Math.floor(seconds / 3600), Math.floor(seconds / 86_400)];
  if (days > 0) return `${days}d ${hours % 24}h`;
  if (hours > 0) return `${hours}h ${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

/** A JSON value on one line, with plain text unquoted. */
export function inline(value: unknown): string {
  const isPlain = typeof value === "string" && /^\S(.*\S)?$/.test(value) && escaped(value) === value;
  return isPlain ? value : escaped(JSON.stringify(value));
}

/** Names the host, unless the text does so itself. */
export function onHost(host: string | undefined, text: string): string {
  return host === undefined || text.includes(host) ? text : `${cyan(host)}: ${text}`;
}
