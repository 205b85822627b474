import type { Operation, OperationSummary, ResourceView } from "../../schemas/api/bodies.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";
import { renderFailure } from "./failure.ts";
import { ago, describeOutlook, renderPhase } from "./fleet.ts";
import { hint } from "./hints.ts";
import { renderActions } from "./plan.ts";
import { renderStepList } from "./progress.ts";
import { table } from "./table.ts";
import { bold, dim, indent, lines, oneLine, printable } from "./text.ts";

export interface Description {
  resource: ResourceView;
  operations: OperationSummary[];
  /** The operation that is under way, or that set the phase. */
  current: Operation | undefined;
}

export function renderDescription(description: Description, now: number): string {
  const { resource, operations, current } = printable(description);
  const { metadata, policy, status } = resource;
  const ref = formatRef(refOf(resource));
  const behind = status.generation === metadata.generation ? "" : ` (the phase describes ${status.generation})`;
  const labels = Object.entries(metadata.labels).map(([key, value]) => `${key}=${value}`);
  const outlook = describeOutlook(status, now).join("; ");

  const overview = fields({
    Kind: resource.kind,
    Phase: renderPhase(status.phase),
    Message: oneLine(status.message),
    Generation: `${metadata.generation}${behind}`,
    Labels: labels.join(", ") || "none",
    ...(metadata.set && { Set: metadata.set }),
    Policy: `drift: ${policy.drift}, protect: ${policy.protect}${policy.ttl ? `, ttl: ${policy.ttl}` : ""}`,
    ...(outlook && { Outlook: outlook }),
    Created: ago(metadata.createdAt, now),
    Checked: ago(status.checkedAt, now),
    ...(current?.links && { Execution: oneLine(current.links.execution), Logs: oneLine(current.links.logs) }),
  });
  // Taken from before `printable`: their renderers escape control characters rather than drop them.
  const {
    spec,
    status: { awaiting: actions = [] },
  } = description.resource;
  const awaiting =
    actions.length > 0 ? lines(renderActions(actions), `To approve: ${hint(`approve ${ref}`)}`) : undefined;
  const sections: [title: string, body: string | undefined][] = [
    [ref, overview],
    ["Failure", status.failure && renderFailure(status.failure)],
    ["Awaiting approval", awaiting],
    ["Steps", current && current.state !== "Succeeded" ? renderStepList(current.steps) : undefined],
    ["Outputs", Object.keys(status.outputs).length > 0 ? toYaml(status.outputs).trimEnd() : undefined],
    ["Spec", toYaml(spec).trimEnd()],
    ["Recent operations", renderOperations(operations, now)],
  ];
  return sections.flatMap(([title, body]) => (body ? [lines(bold(title), indent(body))] : [])).join("\n\n");
}

function renderOperations(operations: OperationSummary[], now: number): string {
  return table(
    operations.map(({ createdAt, type, state, requestedBy, message }) => [
      dim(ago(createdAt, now)),
      type,
      state,
      oneLine(requestedBy),
      oneLine(message),
    ]),
  );
}

function fields(values: Record<string, string>): string {
  return table(Object.entries(values).map(([name, value]) => [dim(name), value]));
}
