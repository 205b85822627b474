import type { VNode } from "preact";
import type { ResourceView } from "../../schemas/api/bodies.ts";
import { dollars } from "../../schemas/values/words.ts";
import { words } from "../format.ts";
import { linkTo } from "../route.ts";
import { Card, type Fact, Facts } from "../ui/layout.tsx";
import { Nothing, Time } from "../ui/marks.tsx";
import { driftOf } from "../vocabulary.ts";

type Props = { resource: ResourceView };

export function Figures({ resource }: Props): VNode {
  const { outputs, checkedAt, expiresAt } = resource.status;
  const entries: Fact[] = [
    ["Version", outputs.version],
    ["Drift", driftOf(resource) ?? <Nothing />],
    ["Nodes a month", outputs.monthlyCost !== undefined && dollars(outputs.monthlyCost)],
    ["Last check", checkedAt ? <Time at={checkedAt} /> : <Nothing />],
    ["Will be deleted", expiresAt && <Time at={expiresAt} />],
  ];
  return <Facts look="tiles" entries={entries} />;
}

export function Details({ resource: { metadata, policy, relations, spec } }: Props): VNode {
  const needs = [...new Set([...(relations?.dependsOn ?? []), ...(relations?.links ?? [])])];
  return (
    <Card title="Details">
      <Facts
        look="list"
        entries={[
          ["Revision", metadata.generation],
          ["Created", <Time key="created" at={metadata.createdAt} />],
          ["On drift", words(policy.drift)],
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

/** Those that tell where it is. The rest are a click away. */
const MAIN_OUTPUTS = { region: "Region", org: "Org", endpoint: "Endpoint", serverUrl: "Endpoint", id: "ID" };

export function Outputs({ resource: { status } }: Props): VNode | null {
  if (Object.keys(status.outputs).length === 0) return null;
  const entries = Object.entries(MAIN_OUTPUTS).flatMap(([field, title]): Fact[] => {
    const value = status.outputs[field];
    return typeof value === "string" ? [[title, <code key={field}>{value}</code>]] : [];
  });
  return (
    <Card title="Outputs">
      <Facts look="list" entries={entries} />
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
