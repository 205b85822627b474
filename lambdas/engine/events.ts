import type { Action } from "../../schemas/api/plan.ts";
import type { Failure } from "../../schemas/api/problem.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { messageOf } from "./errors.ts";
import { failing, healthOf, viewConditions } from "./health/conditions.ts";
import { noteHealing } from "./notifications/notices.ts";
import { wakeNotifier } from "./notifications/wake.ts";
import type { LogFields, Ports, RolloutEvent, ServiceEvent } from "./ports.ts";
import type { OperationRecord, ResourceRecord, Status } from "./records.ts";
import type { RolloutRecord } from "./rollouts/records.ts";

/** Even if the phase is the same, a new error code is a change, and so is a loss of health or its return. */
export function hasStatusChanged(status: Status, before: Status | undefined): boolean {
  const gist = (each: Status | undefined): string =>
    [each?.phase, each?.failure?.code, ...failing(healthOf(each)).map(({ type }) => type)].join();
  return gist(status) !== gist(before);
}

/** Publishes an event with a resource's stored phase, or with the time at which it expires. */
export function announce(ports: Ports, resource: ResourceRecord, expiresAt?: string): Promise<boolean> {
  const { kind, name, desired, status } = resource;
  const { phase, generation, message, operationId, failure } = status;
  const fields = { resource: formatRef(resource), operationId, phase, code: failure?.code };
  ports.log.info(expiresAt ? "Resource expiring" : "Phase reached", { ...fields, expiresAt });
  const news = { phase, generation, message, operationId, code: failure?.code, remedy: failure?.remedy, expiresAt };
  return publish(ports, { kind, name, labels: desired.labels, ...news, conditions: viewConditions(resource) }, fields);
}

export async function announceHealing(ports: Ports, operation: OperationRecord, action: Action): Promise<void> {
  const { id: operationId, resource, desired } = operation;
  const { kind, name } = resource;
  await noteHealing(ports, operation, action);
  const event = {
    kind,
    name,
    labels: desired.labels,
    operationId,
    machine: action.host ?? "",
    message: action.summary,
  };
  await publish(ports, event, { resource: formatRef(resource), operationId });
}

export async function publishRollout(
  ports: Ports,
  { id: rolloutId, wavesDone, waves, requestedBy }: RolloutRecord,
  state: RolloutEvent["state"],
  { code, message, remedy }: Partial<Failure> = {},
): Promise<boolean> {
  const event = { rolloutId, state, wavesDone, waves: waves.length, requestedBy, code, message, remedy };
  await wakeNotifier(ports);
  return publish(ports, event, { rolloutId });
}

/** Events are hints, so one that cannot be sent fails nothing. It is logged with `fields`, and returns false. */
export async function publish({ telemetry, log }: Ports, event: ServiceEvent, fields: LogFields): Promise<boolean> {
  try {
    await telemetry?.publish(event);
    return true;
  } catch (error) {
    log.error("An event was not sent", { ...fields, error: messageOf(error) });
    return false;
  }
}
