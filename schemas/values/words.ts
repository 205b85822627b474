// How the CLI and the console both put things. It imports nothing, so that the page can have it.

/** Every control but tab and line feed, and the characters that reorder text. */
export const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out what cannot be printed, as JSON and YAML do inside double quotes. */
export function escaped(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function number(amount: number): string {
  return amount.toLocaleString("en-US");
}

export function count(amount: number, noun: string): string {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** `a, b and 3 more` */
export function listSome(items: readonly string[], most: number): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function toCents(amount: number): number {
  return Math.round(amount * 100) / 100;
}

const CURRENCY_SIGNS = new Map([
  ["USD", "$"],
  ["EUR", "€"],
]);

/** `$72`, `€1,204.50` or `CHF 9`, with no minus. */
export function money(amount: number, currency = "USD"): string {
  const rounded = toCents(Math.abs(amount));
  const sign = CURRENCY_SIGNS.get(currency) ?? `${escaped(currency)} `;
  return sign + rounded.toLocaleString("en-US", { minimumFractionDigits: Number.isInteger(rounded) ? 0 : 2 });
}

/** The groups that may be added up, in the order of their currencies' codes. */
export function byCurrency<T extends { currency?: string | undefined }>(items: T[]): [currency: string, items: T[]][] {
  const codeOf = ({ currency = "USD" }: T): string => currency;
  return [...new Set(items.map(codeOf))].sort().map((code) => [code, items.filter((item) => codeOf(item) === code)]);
}

interface Priced {
  monthlyCost?: number | undefined;
  currency?: string | undefined;
}

/** `€40 and $120`, of resources' outputs. It is empty if none has a cost. */
export function totalCost(outputs: Priced[], round = toCents): string {
  const sum = (priced: Priced[]): number => priced.reduce((total, { monthlyCost = 0 }) => total + monthlyCost, 0);
  return byCurrency(outputs.filter(({ monthlyCost }) => monthlyCost !== undefined))
    .map(([currency, priced]) => money(round(sum(priced)), currency))
    .join(" and ");
}

export function range(least = 0, most = 0): string {
  return least === most ? String(most) : `${least} to ${most}`;
}

/** Quotes text so that it can be pasted into a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** `Add a pool (3f2a9c1, dirty)` */
export function describeReason(reason: { message?: string; commit?: string; isDirty?: boolean } = {}): string {
  const { message, commit, isDirty } = reason;
  return [message, commit && `(${commit.slice(0, 7)}${isDirty ? ", dirty" : ""})`].filter(Boolean).join(" ");
}

/** `env=prod, up to 25%` */
export function titleOfWave({ selector, step }: { selector: string; step?: string | undefined }): string {
  return escaped(step ? `${selector}, up to ${step}` : selector).replace(/\s+/g, " ");
}

/** `manual gate, soak 30m` */
export function termsOfWave({ gate, soak }: { gate?: string | undefined; soak: string }): string {
  return [gate && `${gate} gate`, soak !== "0s" && `soak ${soak}`].filter(Boolean).join(", ");
}

/** `2 destructive actions`, or `2 actions` if the settings ask for the approval of others. */
export function countToApprove(actions: { risk: string }[]): string {
  return count(actions.length, actions.every(({ risk }) => risk === "destructive") ? "destructive action" : "action");
}
