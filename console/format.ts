import { escaped } from "../schemas/values/words.ts";

const UNITS = [
  { name: "d", seconds: 86_400 },
  { name: "h", seconds: 3600 },
  { name: "min", seconds: 60 },
  { name: "s", seconds: 1 },
];

/** Rounds to the largest unit that fits: `3 min`. */
export function formatDuration(milliseconds: number): string {
  const unit = UNITS.find(({ seconds }) => milliseconds >= seconds * 1000);
  return unit ? `${Math.round(milliseconds / 1000 / unit.seconds)} ${unit.name}` : "<1 s";
}

/** Without `end`, measures up to now. */
export function elapsed(start: string, end?: string): string {
  return formatDuration((end ? Date.parse(end) : Date.now()) - Date.parse(start));
}

/** Turns `AwaitingApproval` into `Awaiting approval`. */
export function humanize(name: string): string {
  const spaced = name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

export function formatValue(value: unknown): string {
  return escaped(typeof value === "string" && value !== "" ? value : JSON.stringify(value));
}
