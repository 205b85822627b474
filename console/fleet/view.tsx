import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import type { ConsoleSession } from "../../schemas/api/console.ts";
import { linkTo, replaceLink } from "../route.ts";
import type { Polled } from "../service/use-polled.ts";
import { Button } from "../ui/inline.tsx";
import { PageTitle } from "../ui/layout.tsx";
import { Empty, LoadingOrError, StaleNotice } from "../ui/states.tsx";
import { Filters } from "./filters.tsx";
import { isInPhase, matching, parseQuery, type Query, type Row, sorted, toRow } from "./query.ts";
import { Summary } from "./summary.tsx";
import { FleetTable } from "./table.tsx";

interface FleetProps {
  fleet: Polled<ResourceSummary[]>;
  params: URLSearchParams;
  session: ConsoleSession;
}

export function FleetView({ fleet, params, session: { kinds, program } }: FleetProps): VNode {
  const rows = useMemo(() => fleet.value?.map((resource) => toRow(resource, kinds)), [fleet.value, kinds]);
  return (
    <>
      <StaleNotice polled={fleet} />
      <PageTitle>Fleet</PageTitle>
      {rows === undefined && <LoadingOrError failure={fleet.failure} retry={fleet.refresh} />}
      {rows?.length === 0 && <NoResources program={program} />}
      {rows?.[0] && <Fleet kinds={kinds} rows={rows} query={parseQuery(params)} />}
    </>
  );
}

function Fleet({ kinds, rows, query }: { kinds: ConsoleSession["kinds"]; rows: Row[]; query: Query }): VNode {
  const change = (part: Partial<Query>): void => replaceLink(linkTo("", { ...query, ...part }));
  const found = matching(rows, query);
  const shown = found.filter((row) => isInPhase(row, query.phase));
  return (
    <>
      <Summary rows={found} phase={query.phase} onPhase={(phase) => change({ phase })} />
      <section class="card" aria-label="Resources" onKeyDown={moveThroughRows}>
        <Filters kinds={kinds} rows={rows} shown={shown.length} query={query} onChange={change} />
        {shown.length > 0 ? (
          <FleetTable rows={sorted(shown, query)} query={query} onSort={(sort) => change({ sort })} />
        ) : (
          <Empty icon="search" title="Nothing matches">
            <p class="muted">Search covers names, labels, versions, regions and messages.</p>
            <Button onClick={() => change({ q: "", kind: "", phase: "" })}>Clear the filters</Button>
          </Empty>
        )}
      </section>
    </>
  );
}

function NoResources({ program }: { program: string }): VNode {
  return (
    <div class="card">
      <Empty icon="fleet" title="No resources yet">
        <p class="muted">Apply a spec or a k0sctl file, and watch it come up here.</p>
        <pre>{program} apply -f cluster.yaml</pre>
      </Empty>
    </div>
  );
}

const ARROW_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The arrow keys move the focus between the search field and the rows. */
function moveThroughRows(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input[type=search], tbody a")];
  const [step, index] = [ARROW_STEPS[event.key], stops.indexOf(event.target as HTMLElement)];
  if (step === undefined || index === -1) return;
  event.preventDefault();
  stops[index + step]?.focus();
}
