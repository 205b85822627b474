import type { VNode } from "preact";
import { dollars } from "../../schemas/values/words.ts";
import { linkTo } from "../route.ts";
import { Icon } from "../ui/icon.tsx";
import { useShortened } from "../ui/layout.tsx";
import { Nothing, PhaseBadges, Time } from "../ui/marks.tsx";
import { driftOf } from "../vocabulary.ts";
import { rememberPlace, usePlace } from "./place.ts";
import { type Column, orderOf, type Query, type Row } from "./query.ts";

const ROWS_AT_FIRST = 50;

const COLUMNS: [Column, string][] = [
  ["name", "Resource"],
  ["phase", "Phase"],
  ["version", "Version"],
  ["drift", "Drift"],
  ["cost", "Cost a month"],
  ["checked", "Last check"],
];

export function FleetTable({ rows, query, onSort }: { rows: Row[]; query: Query; onSort(sort: string): void }): VNode {
  const [shown, showAll] = useShortened(rows, ROWS_AT_FIRST, { scope: query.q, startsWhole: usePlace() });
  const order = orderOf(query);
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
            <FleetRow key={row.ref} row={row} onOpen={() => rememberPlace(row.ref, !showAll)} />
          ))}
        </tbody>
      </table>
      {showAll}
    </>
  );
}

function FleetRow({ row, onOpen }: { row: Row; onOpen(): void }): VNode {
  const { ref, metadata, policy, status, labels } = row;
  const { version, monthlyCost } = status.outputs;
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
      </td>
      <td class="version">{version ?? <Nothing />}</td>
      <td class={`drift ${status.phase === "Drifted" ? "differs" : "muted"}`}>{driftOf(row) ?? <Nothing />}</td>
      <td class="cost">{monthlyCost === undefined ? <Nothing /> : dollars(monthlyCost)}</td>
      <td class="checked muted">{status.checkedAt ? <Time at={status.checkedAt} /> : <Nothing />}</td>
    </tr>
  );
}
