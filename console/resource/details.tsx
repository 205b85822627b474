import type { VNode } from "preact";
import type { ResourceView } from "../../schemas/api/bodies.ts";
import type { ConsoleResource } from "../../schemas/api/console.ts";
import { money } from "../../schemas/values/words.ts";
import { humanize } from "../format.ts";
import { linkTo } from "../route.ts";
import { useTruncatedList } from "../ui/hooks.tsx";
import { NoValue, Time } from "../ui/inline.tsx";
import { Card, type Property, PropertyList } from "../ui/layout.tsx";
import { driftOf } from "../vocabulary.ts";

type Props = { resource: ResourceView };

export function KeyFigures({ resource }: Props): VNode {
  const { outputs, checkedAt, expiresAt } = resource.status;
  const entries: Property[] = [
    ["Version", outputs.version],
    ["Drift", driftOf(resource) ?? <NoValue />],
    ["Nodes a month", outputs.monthlyCost !== undefined && money(outputs.monthlyCost, outputs.currency)],
    ["Last check", checkedAt ? <Time at={checkedAt} /> : <NoValue />],
    ["Will be deleted", expiresAt && <Time at={expiresAt} />],
  ];
  return <PropertyList look="tiles" entries={entries} />;
}

export function Details({ resource: { metadata, policy, relations, spec } }: Props): VNode {
  const needs = [...new Set([...(relations?.dependsOn ?? []), ...(relations?.links ?? [])])];
  return (
    <Card title="Details">
      <PropertyList
        look="list"
        entries={[
          ["Revision", metadata.generation],
          ["Created", <Time key="created" at={metadata.createdAt} />],
          ["On drift", humanize(policy.drift)],
          ["Ignored fields", policy.ignore?.join(", ")],
          ["Protected", policy.protect ? "Yes" : "No"],
          ["Set", metadata.set],
          ["Needs", linksTo(needs)],
          ["Serves", linksTo(relations?.serves ?? [])],
        ]}
      />
      <Json title="Spec" value={spec} />
    </Card>
  );
}

/** The outputs that locate the resource. The others are under "All outputs". */
const MAIN_OUTPUTS = { region: "Region", org: "Org", endpoint: "Endpoint", serverUrl: "Endpoint", id: "ID" };

export function Outputs({ resource: { status } }: Props): VNode | null {
  if (Object.keys(status.outputs).length === 0) return null;
  const entries = Object.entries(MAIN_OUTPUTS).flatMap(([field, title]): Property[] => {
    const value = status.outputs[field];
    return typeof value === "string" ? [[title, <code key={field}>{value}</code>]] : [];
  });
  return (
    <Card title="Outputs">
      <PropertyList look="list" entries={entries} />
      <Json title="All outputs" value={status.outputs} />
    </Card>
  );
}

function linksTo(refs: string[]): VNode[] | undefined {
  const links = refs.map((ref) => (
    <a key={ref} href={linkTo(ref)}>
      {ref}
    </a>
  ));
  return links.length > 0 ? links : undefined;
}

function Json({ title, value }: { title: string; value: unknown }): VNode {
  return (
    <details>
      <summary>{title}</summary>
      <pre>{JSON.stringify(value, null, 2)}</pre>
    </details>
  );
}

const INITIAL_ROWS = 12;

export function Inventory({ resource: { inventory } }: { resource: ConsoleResource }): VNode | null {
  const [shown, showAll] = useTruncatedList(inventory?.rows ?? [], INITIAL_ROWS);
  if (inventory === undefined || shown.length === 0) return null;
  return (
    <Card title={inventory.title}>
      <div class="scrolling">
        <table>
          <thead>
            <tr>
              {inventory.columns.map((column) => (
                <th key={column} scope="col">
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(([name, ...cells], row) => (
              <tr key={row}>
                <th scope="row">{name}</th>
                {cells.map((cell, column) => (
                  <td key={column}>{cell ?? <NoValue />}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {showAll}
    </Card>
  );
}
