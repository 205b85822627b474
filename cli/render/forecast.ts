import { type Forecast, hasHeldApply, type ResourceForecast } from "../../client/forecast.ts";
import type { HeldOperation } from "../../schemas/api/held-work.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { renderActions } from "./plan.ts";
import { renderRollouts } from "./rollouts.ts";
import { bold, duration, indent, lines, oneLine, printable, sections } from "./text.ts";

export function renderForecast({ resources, rollouts }: Forecast, now: number): string {
  const each = (describe: (resource: ResourceForecast) => string | false | undefined): string =>
    lines(
      ...resources.map((resource) => {
        const text = describe(resource);
        return text && lines(bold(formatRef(resource)), indent(text));
      }),
    );
  const text = sections({
    "Operations that would go on": each((resource) =>
      lines(
        ...printable(resource.operations).map(describeOperation),
        hasHeldApply(resource) && indent(renderActions(resource.actions)),
      ),
    ),
    "Drift that would be repaired, and upkeep": each(
      (resource) => !hasHeldApply(resource) && renderActions(resource.actions),
    ),
    "Resources that policy.ttl would delete": each(({ expiresAt }) => {
      const left = expiresAt === undefined ? undefined : Date.parse(expiresAt) - now;
      return left !== undefined && (left > 0 ? `in ${duration(left)}` : `overdue by ${duration(-left)}`);
    }),
    "Rollouts that would go on": rollouts.length > 0 && renderRollouts(rollouts, now),
    "To look into": each(({ failure, repairsTo, operations }) => {
      if (failure) return oneLine(printable(`${failure.message} ${failure.remedy}`));
      const isStopped = repairsTo === "older" && operations.length === 0;
      return isStopped && "Its newest change has stopped. Any drift from the spec before that would be repaired.";
    }),
  });
  return text || "Resuming would change nothing.";
}

function describeOperation({ type, requestedBy, approvedBy, isRetry }: HeldOperation): string {
  const what = isRetry ? `${type}, tried again` : type;
  return `${what}: asked for by ${requestedBy}${approvedBy ? `, approved by ${approvedBy}` : ""}`;
}
