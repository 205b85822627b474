import type { Action } from "../../../schemas/api/plan.ts";
import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { digestOf, randomId } from "../ids.ts";
import type { Ports } from "../ports.ts";
import { type Desired, isSubmission, type OperationRecord } from "../records.ts";
import { noticesIn, type Report } from "./records.ts";
import { isRouted, readRoutes } from "./routes.ts";
import { wakeNotifier } from "./wake.ts";

// A notice is stored before the deed that it reports, so that no crash leaves the deed untold.

export function noteBreakGlass(
  ports: Ports,
  cluster: Ref & { desired: Pick<Desired, "labels"> },
  person: string,
  message: string,
): Promise<void> {
  const subject = formatRef(cluster);
  return note(ports, randomId(), {
    event: "BreakGlass",
    cause: person,
    subject,
    labels: cluster.desired.labels,
    message,
    remedy: "Check that this was meant. Slipway cannot revoke that credential.",
    command: `slipway access list ${subject}`,
  });
}

/** The operations that carry on one submission, after an approval or a fault, share its notice. */
export async function noteOverride(ports: Ports, operation: OperationRecord): Promise<void> {
  if (!operation.desired.skipsWindow || !isSubmission(operation.type)) return;
  const { id: operationId, resource, requestedBy, reason, desired } = operation;
  if (requestedBy === "schedule") return;
  // An approver's operation is still the submitter's override.
  const { submittedBy = [] } = desired;
  const person = submittedBy.includes(requestedBy) ? requestedBy : (submittedBy.at(-1) ?? requestedBy);
  const subject = formatRef(resource);
  await note(ports, digestOf([resource, desired.plannedAt]), {
    event: "WindowOverridden",
    cause: person,
    subject,
    labels: desired.labels,
    message: `${person} has let a change run outside its window: ${reason?.message ?? "no reason was given"}`,
    remedy: `If that was not meant, stop it with: slipway cancel ${subject}`,
    command: `slipway history ${subject} ${operationId}`,
  });
}

/** An action that is tried again makes no second notice. */
export function noteHealing(
  ports: Ports,
  { id, resource, desired }: OperationRecord,
  { key, summary }: Action,
): Promise<void> {
  const subject = formatRef(resource);
  return note(ports, digestOf([resource.uid, key]), {
    event: "Healing",
    cause: key,
    subject,
    labels: desired.labels,
    message: summary,
    remedy: `Nothing needs doing. To stop it: slipway pause ${subject}`,
    command: `slipway history ${subject} ${id}`,
  });
}

async function note(ports: Ports, id: string, report: Report): Promise<void> {
  const routed = (await readRoutes(ports)).filter((each) => isRouted(each, report.event, [report.labels ?? {}]));
  if (routed.length === 0) return;
  const notice = { id, at: ports.clock.now(), report, receivers: routed.map(({ receiver }) => receiver.id) };
  await noticesIn(ports.store).update(id, (stored) => stored ?? notice);
  await wakeNotifier(ports);
}
