import type { OperationResult } from "../../client/track.ts";
import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import { destructiveActionsOf } from "../../schemas/api/plan.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import { renderFailure } from "./failure.ts";
import { hint } from "./hints.ts";
import { renderActions } from "./plan.ts";
import { bold, indent, lines, MARKS, printable } from "./text.ts";

export function renderUnhealthy(resource: ResourceSummary): string {
  const ref = formatRef(refOf(resource));
  const { phase, message, failure } = resource.status;
  return failure ? renderFailure(failure, ref) : `${MARKS.attention} ${bold(ref)}: ${phase}. ${printable(message)}`;
}

export function renderResult(result: OperationResult): string {
  const ref = formatRef(result.resource);
  const message = printable(result.message);
  const say = (mark: string, text: string, ...details: (string | undefined)[]): string =>
    lines(`${mark} ${bold(ref)}: ${text}`, indent(lines(...details)));

  switch (result.state) {
    case "Succeeded":
      return result.phase === "Degraded" || result.phase === "Drifted"
        ? say(MARKS.attention, `${result.phase}. ${message}`)
        : say(MARKS.done, message);
    case "Queued":
    case "Running":
      return say(MARKS.done, "Accepted.", `To follow it: ${hint(`reconcile ${ref}`)}`);
    case "AwaitingApproval":
      return say(
        MARKS.attention,
        "These actions need approval:",
        result.plan && renderActions(destructiveActionsOf(result.plan)),
        `To approve them: ${hint(`approve ${ref}`)}`,
      );
    case "Superseded":
      return say(
        MARKS.attention,
        "A newer submission replaced this one.",
        `To see what it asks for: ${hint(`describe ${ref}`)}`,
      );
    case "Paused":
      return say(MARKS.attention, `${message}. It is accepted, and waits.`, `To carry on: ${hint(`resume ${ref}`)}`);
    case "Cancelled":
    case "Failed":
      return renderFailure(result.failure ?? { code: "Failed", message, remedy: "" }, ref);
  }
}
