import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { ConsoleSession } from "../../schemas/api/console.ts";
import { count, number } from "../../schemas/values/words.ts";
import { humanize } from "../format.ts";
import { useKey } from "../ui/hooks.tsx";
import { Icon } from "../ui/icon.tsx";
import { PHASE_TONES } from "../vocabulary.ts";
import { GROUPS, type Query, type Row } from "./query.ts";

interface FiltersProps {
  kinds: ConsoleSession["kinds"];
  rows: Row[];
  shown: number;
  query: Query;
  onChange(part: Partial<Query>): void;
}

type Choice = [value: string, title: string];

const PHASE_CHOICES: Choice[] = [
  ["", "Any phase"],
  ...Object.entries(GROUPS).map(([name, { title }]): Choice => [name, title]),
  ...Object.keys(PHASE_TONES).map((phase): Choice => [phase, humanize(phase)]),
];

export function Filters({ kinds, rows, shown, query, onChange }: FiltersProps): VNode {
  const kindChoices = Object.entries(kinds).map(([kind, { title }]): Choice => [kind, title]);
  const search = useRef<HTMLInputElement>(null);
  useKey("/", () => search.current?.focus());
  return (
    <search class="filters">
      <label class="search">
        <Icon name="search" />
        <input
          ref={search}
          type="search"
          aria-label="Search"
          aria-keyshortcuts="/"
          placeholder="Name, version or label=value"
          autocomplete="off"
          spellcheck={false}
          value={query.q}
          onInput={({ currentTarget }) => onChange({ q: currentTarget.value })}
        />
        <kbd>/</kbd>
      </label>
      <Select
        label="Kind"
        choices={[["", "Any kind"], ...kindChoices]}
        value={query.kind}
        onChange={(kind) => onChange({ kind })}
      />
      <Select label="Phase" choices={PHASE_CHOICES} value={query.phase} onChange={(phase) => onChange({ phase })} />
      <p class="muted small" role="status">
        {shown < rows.length && `${number(shown)} of `}
        {count(rows.length, "resource")}
      </p>
    </search>
  );
}

function Select(props: { label: string; choices: Choice[]; value: string; onChange(value: string): void }): VNode {
  const { label, choices, value, onChange } = props;
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
      {choices.map(([choice, title]) => (
        <option key={choice} value={choice}>
          {title}
        </option>
      ))}
    </select>
  );
}
