import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { money } from "../../schemas/values/words.ts";
import { linkTo } from "../route.ts";
import { useTruncatedList } from "../ui/hooks.tsx";
import { Icon } from "../ui/icon.tsx";
import { NoValue, PhaseBadges, Time } from "../ui/inline.tsx";
import { driftOf } from "../vocabulary.ts";
import { type Column, type Query, type Row, sortOrder } from "./query.ts";

const INITIAL_ROWS = 50;

const COLUMNS: [Column, string][] = [
  ["name", "Resource"],
  ["phase", "Phase"],
  ["version", "Version"],
  ["drift", "Drift"],
  ["cost", "Cost a month"],
  ["checked", "Last check"],
];

export function FleetTable({ rows, query, onSort }: { rows: Row[]; query: Query; onSort(sort: string): void }): VNode {
  const [shown, showAll] = useTruncatedList(rows, INITIAL_ROWS, {
    scope: query.q,
    startsExpanded: useRestoredPosition(),
  });
  const order = sortOrder(query);
  const direction = order.isReversed ? "descending" : "ascending";
  return (
    <>
      <table class="fleet linked">
        <thead>
          <tr>
            {COLUMNS.map(([column, title]) => {
              const isSorted = column === order.column;
              return (
                <th key={column} scope="col" class={column} aria-sort={isSorted ? direction : undefined}>
                  <button type="button" onClick={() => onSort(isSorted && !order.isReversed ? `-${column}` : column)}>
                    {title}
                    {isSorted && <Icon name="sort" />}
                  </button>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <FleetRow key={row.ref} row={row} onOpen={() => savePosition(row.ref, !showAll)} />
          ))}
        </tbody>
      </table>
      {showAll}
    </>
  );
}

function FleetRow({ row, onOpen }: { row: Row; onOpen(): void }): VNode {
  const { ref, metadata, policy, status, labels } = row;
  const { version, monthlyCost, currency } = status.outputs;
  const trouble = status.conditions?.find((condition) => condition.status === "False");
  return (
    <tr>
      <th scope="row" class="name">
        <a id={ref} href={linkTo(ref)} onClick={onOpen}>
          <span class="muted">{ref.slice(0, -metadata.name.length)}</span>
          {metadata.name}
        </a>
        {policy.protect && (
          <span class="faint" role="img" aria-label="Protected" title="Protected">
            <Icon name="lock" />
          </span>
        )}
        {labels.length > 0 && <p class="aside">{labels.join(" · ")}</p>}
      </th>
      <td class="phase">
        <PhaseBadges status={status} />
        {status.phase !== "Ready" && <p class="aside">{status.message}</p>}
        {status.phase === "Ready" && trouble && <p class="aside">{trouble.message}</p>}
      </td>
      <td class="version">{version ?? <NoValue />}</td>
      <td class={`drift ${status.phase === "Drifted" ? "differs" : "muted"}`}>{driftOf(row) ?? <NoValue />}</td>
      <td class="cost">{monthlyCost === undefined ? <NoValue /> : money(monthlyCost, currency)}</td>
      <td class="checked muted">{status.checkedAt ? <Time at={status.checkedAt} /> : <NoValue />}</td>
    </tr>
  );
}

interface ListPosition {
  /** The list's URL fragment, with its filters. */
  link: string;
  /** The row that was opened. */
  ref: string;
  scrollY: number;
  isExpanded: boolean;
}

let savedPosition: ListPosition | undefined;

function savePosition(ref: string, isExpanded: boolean): void {
  savedPosition = { link: location.hash, ref, scrollY, isExpanded };
}

/** Restores the scroll position and focus after a visit to a resource. Returns whether the list was expanded. */
function useRestoredPosition(): boolean {
  const [position] = useState(savedPosition?.link === location.hash ? savedPosition : undefined);
  useLayoutEffect(() => {
    savedPosition = undefined;
    if (position === undefined) return;
    scrollTo(0, position.scrollY);
    document.getElementById(position.ref)?.focus({ preventScroll: true });
  }, [position]);
  return position?.isExpanded === true;
}
