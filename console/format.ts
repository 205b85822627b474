import { escaped } from "../schemas/values/words.ts";

const UNITS = [
  { name: "d", seconds: 86_400 },
  { name: "h", seconds: 3600 },
  { name: "min", seconds: 60 },
  { name: "s", seconds: 1 },
];

/** In its largest unit: `3 min`. */
export function span(milliseconds: number): string {
  const unit = UNITS.find(({ seconds }) => milliseconds >= seconds * 1000);
  return unit ? `${Math.round(milliseconds / 1000 / unit.seconds)} ${unit.name}` : "<1 s";
}

/** Up to now, if it has not ended. */
export function elapsed(start: string, end?: string): string {
  return span((end ? Date.parse(end) : Date.now()) - Date.parse(start));
}

/** `AwaitingApproval` as `Awaiting approval`. */
export function words(name: string): string {
  const spaced = name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

export function text(value: unknown): string {
  return escaped(typeof value === "string" && value !== "" ? value : JSON.stringify(value));
}
