import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import type { ConsoleSession } from "../../schemas/api/console.ts";
import { humanize } from "../format.ts";
import { driftOf, PHASE_TONES } from "../vocabulary.ts";

export interface Row extends ResourceSummary {
  /** `doks/staging` */
  ref: string;
  labels: string[];
  searchable: string;
}

/** The list's filters and order, as the URL has them. `sort` is a column, with a leading minus for descending. */
export type Query = Record<"q" | "kind" | "phase" | "sort", string>;

const PHASES = Object.keys(PHASE_TONES);
const toneOf = ({ status }: Row): string => PHASE_TONES[status.phase];

/** Groups of resources that the phase filter offers beside the phases themselves. */
export const GROUPS = {
  attention: { title: "Needs attention", has: (row: Row) => ["bad", "warning"].includes(toneOf(row)) },
  busy: { title: "In progress", has: (row: Row) => toneOf(row) === "busy" },
  paused: { title: "Paused", has: (row: Row) => row.status.paused !== undefined },
};

const SORT_KEYS = {
  name: ({ ref }) => ref,
  phase: ({ status }) => PHASES.indexOf(status.phase),
  version: ({ status }) => status.outputs.version?.replace(/^v/, ""),
  drift: driftOf,
  cost: ({ status }) => status.outputs.monthlyCost,
  checked: ({ status }) => status.checkedAt,
} satisfies Record<string, (row: Row) => string | number | undefined>;
export type Column = keyof typeof SORT_KEYS;

/** Puts 1.9 before 1.10. */
const { compare } = new Intl.Collator("en", { numeric: true });

export function parseQuery(params: URLSearchParams): Query {
  const read = (name: keyof Query): string => params.get(name) ?? "";
  return { q: read("q"), kind: read("kind"), phase: read("phase"), sort: read("sort") };
}

export function toRow(resource: ResourceSummary, kinds: ConsoleSession["kinds"]): Row {
  const { kind, metadata, status } = resource;
  const ref = `${kinds[kind]?.shortName}/${metadata.name}`;
  const labels = Object.entries(metadata.labels).map(([name, value]) => `${name}=${value}`);
  const { version, region } = status.outputs;
  const texts = [
    ref,
    kinds[kind]?.title,
    ...labels,
    metadata.set,
    humanize(status.phase),
    status.paused && "paused",
    status.message,
    version,
    region,
  ];
  return { ...resource, ref, labels, searchable: texts.join("\n").toLowerCase() };
}

export function isInPhase(row: Row, phase: string): boolean {
  const group = Object.entries(GROUPS).find(([name]) => name === phase)?.[1];
  return group ? group.has(row) : phase === "" || row.status.phase === phase;
}

/** Every word has to match. One like `env=prod` has to be a whole label, so it does not find `env=production`. */
export function matching(rows: Row[], { q, kind }: Query): Row[] {
  const terms = q.toLowerCase().split(/\s+/);
  const has = ({ labels, searchable }: Row, term: string): boolean =>
    /.=./.test(term) ? labels.some((label) => label.toLowerCase() === term) : searchable.includes(term);
  return rows.filter((row) => (kind === "" || row.kind === kind) && terms.every((term) => has(row, term)));
}

export function sortOrder({ sort }: Query): { column: Column; isReversed: boolean } {
  const name = sort.replace(/^-/, "");
  return { column: Object.hasOwn(SORT_KEYS, name) ? (name as Column) : "phase", isReversed: sort.startsWith("-") };
}

/** Rows that lack the value come last in either direction. */
export function sorted(rows: Row[], query: Query): Row[] {
  const { column, isReversed } = sortOrder(query);
  const byColumn = (one: Row, other: Row): number => {
    const [a, b] = [SORT_KEYS[column](one), SORT_KEYS[column](other)];
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    const order = typeof a === "number" && typeof b === "number" ? a - b : compare(String(a), String(b));
    return isReversed ? -order : order;
  };
  return rows.toSorted((one, other) => byColumn(one, other) || compare(one.ref, other.ref));
}
