import { refString } from "../../client/refs.ts";
import type { Operation, OperationSummary, ResourceView } from "../../schemas/api/bodies.ts";
import type { Inventory } from "../../schemas/kinds/definition.ts";
import { KINDS } from "../../schemas/kinds/registry.ts";
import { describeReason } from "../../schemas/values/words.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";
import { renderConditions } from "./conditions.ts";
import { renderFailure } from "./failure.ts";
import { ago, describeOutlook, NONE, renderPhase } from "./fleet.ts";
import { hint } from "./hints.ts";
import { describeHolds } from "./holds.ts";
import { renderActions } from "./plan.ts";
import { renderStepList } from "./progress.ts";
import { headings, table } from "./table.ts";
import { dim, lines, oneLine, printable, sections } from "./text.ts";

export interface Description {
  resource: ResourceView;
  operations: OperationSummary[];
  /** The operation that is under way, or that set the phase. */
  current: Operation | undefined;
}

export function renderDescription(description: Description, now: number): string {
  const { resource, operations, current } = printable(description);
  const { metadata, policy, status } = resource;
  const ref = refString(resource);
  const behind = status.generation === metadata.generation ? "" : ` (the phase describes ${status.generation})`;
  const labels = Object.entries(metadata.labels).map(([key, value]) => `${key}=${value}`);
  const outlook = describeOutlook({ ...status, holds: undefined }, now).join("; ");

  const overview = fields({
    Kind: resource.kind,
    Phase: renderPhase(status.phase),
    Message: oneLine(status.message),
    Generation: `${metadata.generation}${behind}`,
    Labels: labels.join(", ") || "none",
    ...(metadata.set && { Set: metadata.set }),
    Policy: `drift: ${policy.drift}, protect: ${policy.protect}${policy.ttl ? `, ttl: ${policy.ttl}` : ""}`,
    ...(policy.ignore?.length && { Ignored: oneLine(policy.ignore.join(", ")) }),
    ...(outlook && { Outlook: outlook }),
    Created: ago(metadata.createdAt, now),
    Checked: ago(status.checkedAt, now),
    ...(current?.links && { Execution: oneLine(current.links.execution), Logs: oneLine(current.links.logs) }),
  });
  // Taken from before `printable`: their renderers escape control characters rather than drop them.
  const { spec } = description.resource;
  const { awaiting = [] } = description.resource.status;
  // Machines are a table. Other inventories would only repeat the spec.
  const { machines, ...outputs } = status.outputs;
  const inventory = machines ? KINDS[resource.kind].inventory?.(resource.spec, status.outputs) : undefined;
  return sections({
    [ref]: overview,
    Conditions: status.conditions && renderConditions(status.conditions, now),
    Holds: lines(...describeHolds(status.holds, now, { inFull: true })),
    Failure: status.failure && renderFailure(status.failure),
    "Awaiting approval": awaiting.length > 0 && lines(renderActions(awaiting), `To approve: ${hint(`approve ${ref}`)}`),
    Steps: current && current.state !== "Succeeded" && renderStepList(current.steps),
    ...(inventory?.rows.length && { [inventory.title]: renderInventory(inventory) }),
    Outputs: Object.keys(outputs).length > 0 && toYaml(outputs).trimEnd(),
    Spec: toYaml(spec).trimEnd(),
    "Recent operations": renderOperations(operations, now),
  });
}

function renderInventory({ columns, rows }: Inventory): string {
  return table([headings(...columns), ...rows.map((row) => row.map((cell) => oneLine(cell ?? NONE)))]);
}

function renderOperations(operations: OperationSummary[], now: number): string {
  return table(
    operations.map(({ createdAt, type, state, requestedBy, message, reason }) => [
      dim(ago(createdAt, now)),
      type,
      state,
      oneLine(requestedBy),
      oneLine(message),
      oneLine(describeReason(reason)),
    ]),
  );
}

function fields(values: Record<string, string>): string {
  return table(Object.entries(values).map(([name, value]) => [dim(name), value]));
}
